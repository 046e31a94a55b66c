import { proposeExtractive } from "../../lib/gate/extractive/propose.ts";
import { toItems } from "../../lib/gate/items.ts";
import { buildRequest, BY_HAND } from "../../lib/gate/request.ts";
import { validate } from "../../lib/gate/validate.ts";
import type { Handoff } from "../../lib/model/handoff.ts";
import type { Entry } from "../../lib/model/item.ts";

/** The history that `extractive` makes of another, through the real gate. A refusal is an error. */
export function compactExtractively(
  history: readonly Entry[],
  { handoff, point, budget }: { handoff: Handoff; point: number; budget?: number },
): Entry[] {
  const request = buildRequest({ handoff, items: toItems(history), point }, BY_HAND);
  request.output_budget = budget ?? request.output_budget;
  const { replacement, reason, detail } = validate(JSON.stringify(proposeExtractive(request)), request);
  if (!replacement) {
    throw new Error(`extractive did not replace ${handoff.transcript_path}: ${reason} ${detail ?? ""}`);
  }
  return replacement.items.map(({ id: _id, tokens: _tokens, text = "", ...rest }) => ({ ...rest, text }));
}

/** All that a model could read in a history. */
export function textOf(history: readonly Entry[]): string {
  return history.map(({ text }) => text).join("\n");
}

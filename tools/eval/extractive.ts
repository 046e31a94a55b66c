import { proposeExtractive } from "../../lib/gate/extractive/propose.ts";
import { toItems } from "../../lib/gate/items.ts";
import { buildRequest, BY_HAND } from "../../lib/gate/request.ts";
import { validate } from "../../lib/gate/validate.ts";
import type { Handoff } from "../../lib/model/handoff.ts";
import type { Said } from "../../lib/model/entry.ts";

/** The history that `extractive` makes of another, through the real gate. A refusal is an error. */
export function compactExtractively(
  history: readonly Said[],
  { handoff, point, budget }: { handoff: Handoff; point: number; budget?: number },
): Said[] {
  const request = buildRequest({ handoff, items: toItems(history), point }, BY_HAND);
  request.output_budget = budget ?? request.output_budget;
  const { replacement, reason, detail } = validate(
    JSON.stringify(proposeExtractive(request, { entries: history, handoff })),
    request,
  );
  if (!replacement) {
    throw new Error(`extractive did not replace ${handoff.transcript_path}: ${reason} ${detail ?? ""}`);
  }
  return replacement.items.map((item) =>
    history[request.items.indexOf(item)] ?? { kind: "summary", text: item.text ?? "" }
  );
}

/** All that a model could read in a history. */
export function textOf(history: readonly Said[]): string {
  return history.map(({ text }) => text).join("\n");
}

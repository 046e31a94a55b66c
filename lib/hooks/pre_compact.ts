import { steering } from "../brief/steering.ts";
import { historyAsText } from "../gate/digest_lines.ts";
import { asText } from "../model/json.ts";
import { catchUp } from "../session/catch_up.ts";
import { probe } from "../session/transcript.ts";
import { statOf } from "../sys/files.ts";
import { HANDOVER_MS, readForRuling, refusalAfter, refusalNotice, rule, stampCompaction } from "./at_gate.ts";
import { awaitLag, claim, deadline, type HookContext, type HookOutput } from "./context.ts";

/** Before a compaction: lets the provider rule on it, files its receipt, and steers the summary. */
export async function onPreCompact(context: HookContext): Promise<HookOutput> {
  const { session, payload, settings, flags } = context;
  const instructions = asText(payload.custom_instructions);
  // The previous compaction's boundary is written after its hooks, and lags too.
  await awaitLag(session, flags.age("snapshot"));
  const handedOver = flags.age("handover") < HANDOVER_MS;
  if (
    !claim(context, `compact-${asText(payload.prompt_id ?? payload.turn_id).replace(/\W/g, "").slice(0, 64)}`)
  ) return;
  await stampCompaction(context);

  try {
    // The mod has already ruled on this one, and has left it to the host.
    if (handedOver) flags.clear("handover");
    else if (statOf(session.path) || settings.provider) {
      const refusal = await gate(context, instructions);
      if (refusal) return session.host.refusal(refusal);
    }
  } catch (error) {
    const refusal = refusalAfter(error, context);
    if (refusal) return session.host.refusal(refusal);
  }
  return session.host.steerable && settings.steer
    ? steering({ userInstructions: instructions.trim() !== "" })
    : undefined;
}

async function gate(context: HookContext, instructions: string): Promise<string | undefined> {
  const { session, payload, settings, flags } = context;
  if (settings.provider) await awaitLag(session);
  const reading = settings.provider
    ? await readForRuling(context)
    : await catchUp(session, { settings, deadline: deadline() });
  const { path, resets } = await session.host.nextCompaction(await probe(session.path) ?? {});
  const trigger = payload.trigger === "manual" ? "manual" : "auto";
  // A replacement waits on disk for the next hook, so it needs leave to store the user's words.
  const mayReplace = resets && settings.user_quotes;
  const ruling = await rule(context, { reading, occasion: { trigger, instructions, path, mayReplace } });
  if (ruling.verdict.replacement) {
    flags.set("replacement", {
      text: historyAsText(ruling.verdict.replacement.items),
      offset: reading.cursor.offset,
    });
    await stampCompaction(context, ruling.replacement?.held);
  }
  return ruling.receipt.outcome === "unchanged" ? refusalNotice(ruling) : undefined;
}

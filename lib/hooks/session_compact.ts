import { Buffer } from "node:buffer";
import { liveHistory, modMessages } from "../hosts/claude/mod.ts";
import { Failure } from "../model/failure.ts";
import { asList, asRow, asText, type Row } from "../model/json.ts";
import { sessionNamed } from "../session/locate.ts";
import { HANDOVER_MS, readForRuling, refusalAfter, refusalNotice, rule, stampCompaction } from "./at_gate.ts";
import { aside, awaitLag, type HookContext, type HookOutput } from "./context.ts";

// The mod keeps 4 MiB of our output.
const LARGEST_ANSWER = 4_000_000;

/** Answers Claude Code's `session.compact` mod: `{messages}` replaces, `{skip}` refuses, nothing leaves it to the host. */
export async function onSessionCompact(context: HookContext): Promise<HookOutput> {
  const { payload, settings: { provider }, flags } = context;
  // With the plugin installed too, its mod runs inside ours, or ours inside its.
  if (!provider || flags.age("handover") < HANDOVER_MS) return undefined;
  if (payload.trigger === "precompute") return { skip: "the provider rules when the compaction is due" };
  try {
    const answer = await gate(context);
    if (answer) return answer;
  } catch (error) {
    const skip = refusalAfter(error, context);
    if (skip) return { skip };
  }
  await aside("handing over", context, () => flags.set("handover", {}));
}

async function gate(given: HookContext): Promise<Row | undefined> {
  const { payload } = given;
  // Before the look-up: a new session's transcript may not be there yet.
  await awaitLag(given.session);
  // The mod knows no transcript's path.
  const context = { ...given, session: await sessionNamed(given.session.id) };
  const reading = await readForRuling(context);
  const ruling = await rule(context, {
    reading,
    live: (recorded) => liveHistory(asList(payload.messages).map(asRow), recorded),
    occasion: {
      trigger: payload.trigger === "auto" ? "auto" : "manual",
      instructions: asText(payload.instructions),
      path: "local",
      mayReplace: true,
    },
  });
  if (ruling.receipt.outcome === "unchanged") return { skip: refusalNotice(ruling) };
  if (!ruling.replacement) return undefined;

  const answer = { messages: modMessages(ruling.replacement.kept, ruling.messages) };
  if (Buffer.byteLength(JSON.stringify(answer)) > LARGEST_ANSWER) {
    context.flags.clear("receipt");
    throw new Failure("the new history, with its images, is over the 4 MB that Claude Code takes");
  }
  await stampCompaction(context, ruling.replacement.held);
  // The transcript has caught up, so the restoring hooks need not wait for it again.
  await aside(
    "noting a compaction",
    context,
    () => context.flags.set("snapshot", { until: reading.cursor.offset }),
  );
  return answer;
}

import type { Outcome } from "../hosts/hooks.ts";
import { compactedWithin, fateOf, limitsOf, seekUsage } from "../session/gauge.ts";
import { recordFolder, recordPaths } from "../store/paths.ts";
import { roughly } from "../text/measure.ts";
import { oneLine } from "../text/plain.ts";
import { aside, type EventOf, type HookContext, skillCommand, turnDeadline, warnedFlag } from "./context.ts";

/** `/prep-compact`, `$prep-compact:prep-compact continue` */
const INVOCATION = /^\s*[/$](?:prep-compact:)?prep-compact(\s[^]*|)$/;

/**
 * Warns once per crossing, and acknowledges pins. Both are for the user: a model that is warned cuts its work
 * short. The model gets something only from a prompt that asks for it.
 */
export async function onPrompt(event: EventOf<"prompt">, context: HookContext): Promise<Outcome> {
  const deadline = turnDeadline();
  const acknowledge = async (): Promise<string[]> =>
    /pin/i.test(event.text) ? (await import("./acknowledge_pins.ts")).acknowledgePins(event, context) : [];
  const invoked = INVOCATION.exec(event.text);
  const given = (invoked || event.planner) && await aside("answering a prompt", context, async () => {
    const { answerPrompt } = await import("./answer_prompt.ts");
    return answerPrompt({ ...event, argument: invoked?.[1]?.trim() }, context);
  });
  const lines = [
    ...given?.notice ? [given.notice] : [],
    ...await aside("acknowledging a pin", context, acknowledge) ?? [],
    ...await aside("warning", context, () => warn(context, deadline)) ?? [],
  ];
  return {
    context: given?.context,
    notice: lines.length > 0 ? `prep-compact: ${lines.join(" ")}` : undefined,
  };
}

async function warn({ session, settings }: HookContext, deadline: number): Promise<string[]> {
  const { host, key } = session;
  const size = host.sessions.storage.extentOf(session.path)?.size;
  if (!size) return [];
  const warned = warnedFlag(session);
  const usage = seekUsage(session, size);
  const limits = usage && await limitsOf(session, usage, settings);
  if (!usage || !limits || usage.tokens < limits.threshold) {
    warned.clear();
    return [];
  }

  // The context may have been compacted and have filled up again between two prompts.
  const warnedAt = warned.get()?.size;
  if (warnedAt !== undefined && warnedAt !== size) {
    if (compactedWithin(session, { start: Math.min(warnedAt, size), end: size })) warned.clear();
    else warned.set({ size });
  }
  if (!warned.setOnce({ size })) return [];

  const { updateRecord } = await import("../session/update_record.ts");
  await updateRecord(session, { quotes: settings.user_quotes, deadline, lean: true });
  const record = recordPaths(key, recordFolder(key)).state;
  return [
    `The context holds ${roughly(usage.tokens)} tokens; ${host.title} ${fateOf(limits)}.`,
    `Run ${skillCommand(session)} to draft a tailored /compact. Handoff: ${oneLine(record)}`,
  ];
}

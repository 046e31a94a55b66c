import type { Outcome } from "../hosts/hooks.ts";
import { linkFlag } from "../session/links.ts";
import type { EventOf, HookContext } from "./context.ts";

/** At a session's start: gives it the brief after a compaction, or its ancestor's if it has one. */
export async function onStart(event: EventOf<"start">, context: HookContext): Promise<Outcome | void> {
  const { source, terminal } = event;
  const { host, key } = context.session;
  if (source === "compact" || source === "resume" && host.hooks.restoresLate) {
    return (await import("./restore.ts")).restore(event, context);
  }
  if (source !== "new") return;
  const waiting = terminal
    ? (await import("./clearing.ts")).takeOver(terminal, context)
    : linkFlag(key).get();
  if (waiting) return (await import("./inherit.ts")).inheritAtStart(waiting, context);
}

import { asNumber, asText } from "../model/json.ts";
import { applyDirective, directivesOf, type PinOutcome } from "../record/pins.ts";
import { catchUp, refresh } from "../session/catch_up.ts";
import { compactedWithin, limitsOf, seekUsage, withHints } from "../session/gauge.ts";
import { handoffPath, pluginFolder } from "../store/paths.ts";
import { statOf } from "../sys/files.ts";
import { clipEnd } from "../text/clip.ts";
import { shortHash } from "../text/hash.ts";
import { roughly } from "../text/measure.ts";
import { oneLine } from "../text/plain.ts";
import { scrub } from "../text/redact.ts";
import { aside, awaitLag, claim, deadline, type HookContext, type HookOutput } from "./context.ts";

const WARNED = "warned";

/** Warns once per crossing, and acknowledges pins. Both are for the user: a model that is warned cuts its work short. */
export async function onPrompt(context: HookContext): Promise<HookOutput> {
  const until = deadline();
  const lines: string[] = [];
  await aside(
    "acknowledging a pin",
    context,
    async () => lines.push(...await acknowledgePins(context, until)),
  );
  await aside("warning", context, async () => lines.push(...await warn(context, until)));
  return lines.length > 0 ? { systemMessage: `prep-compact: ${lines.join(" ")}` } : undefined;
}

async function warn({ session, settings, flags }: HookContext, until: number): Promise<string[]> {
  const size = statOf(session.path)?.size;
  if (!size) return [];
  const usage = seekUsage(session, size);
  const limits = usage && await limitsOf(session.host, withHints(session, usage), settings);
  if (!usage || !limits || usage.tokens < limits.threshold) {
    flags.clear(WARNED);
    return [];
  }

  // The context may have been compacted and have filled up again between two prompts.
  const warnedAt = flags.get(WARNED)?.size;
  if (warnedAt !== undefined && warnedAt !== size) {
    if (compactedWithin(session, { start: Math.min(asNumber(warnedAt), size), end: size })) {
      flags.clear(WARNED);
    } else flags.set(WARNED, { size });
  }
  if (!flags.setOnce(WARNED, { size })) return [];

  await refresh(session, { settings, deadline: until, lean: true });
  const { host, key } = session;
  const skill = `${host.skillSigil}${pluginFolder() ? "prep-compact:" : ""}prep-compact`;
  return [
    `The context holds ${roughly(usage.tokens)} tokens; ${host.title} compacts near ${
      roughly(limits.point)
    }.`,
    `Run ${skill} to draft a tailored /compact. Handoff: ${oneLine(handoffPath(key))}`,
  ];
}

async function acknowledgePins(context: HookContext, until: number): Promise<string[]> {
  const { session, payload, settings } = context;
  const prompt = asText(payload.prompt);
  const directives = directivesOf(prompt);
  if (directives.length === 0) return [];
  if (!claim(context, `pin-${shortHash(asText(payload.prompt_id ?? payload.turn_id) + directives.length)}`)) {
    return [];
  }
  let pins: { text: string }[] = [];
  const written = statOf(session.path)?.mtimeMs;
  if (written && directives.some(({ verb }) => verb === "unpin")) {
    // More rows may follow the last write for as long as the lag lasts.
    await awaitLag(session, Date.now() - written - session.host.lagMs);
    pins = (await catchUp(session, { settings, deadline: until })).handoff.pins;
  }
  return directives.map((directive) =>
    describe(applyDirective(pins, { ...directive, text: scrub(directive.text) }))
  );
}

function describe(outcome: PinOutcome): string {
  const words = `"${clipEnd(oneLine(outcome.text), 120)}"`;
  if (outcome.result !== "unmatched") {
    return `${outcome.result === "pinned" ? "Pinned" : "Unpinned"} ${words}`;
  }
  const cause = outcome.matches === 0 ? "no pin" : `${outcome.matches} pins`;
  return `Nothing was unpinned: ${words} fits ${cause} (prep-compact status lists them).`;
}

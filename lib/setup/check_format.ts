import type { Host } from "../hosts/host.ts";
import type { Entry } from "../model/entry.ts";
import { Failure } from "../model/failure.ts";
import { allTranscripts, type Found, positionAfter } from "../session/listing.ts";
import { probe } from "../session/probe.ts";
import { readEntries } from "../session/read_entries.ts";
import { counted } from "../text/measure.ts";
import type { Finding } from "./finding.ts";

const SAMPLED = 5;
const SAMPLED_BYTES = 4 * 1024 * 1024;
// A session that was opened and closed has a few rows and nothing to understand.
const FEWEST_ROWS = 20;

/** What we fail to find in a transcript that should have it; undefined if nothing is amiss. */
async function troubleWith({ host, path }: Found): Promise<string | undefined> {
  const head = await probe(path, host) ?? await probe(path).catch(() => undefined);
  const kinds = new Set<Entry["kind"]>();
  let [lines, broken, outputs, prompts] = [0, 0, 0, 0];
  await readEntries({ host, id: head?.id ?? "", path }, {
    end: positionAfter(host, SAMPLED_BYTES),
    wanted: (line) => line.trim() !== "" && ++lines > 0,
    onBroken: () => void broken++,
    onEntry(entry) {
      if ("copy" in entry) return;
      kinds.add(entry.kind);
      if (entry.kind === "user" && entry.via === "prompt") prompts++;
      if (entry.kind === "assistant" || entry.kind === "tool_call") outputs++;
    },
  });
  const rows = lines - broken;
  if (broken > rows) return "most of its lines are not JSON";
  if (head?.host !== host) {
    return rows >= 3 && !kinds.size && !head ? "its rows are of no known kind" : undefined;
  }
  if (head.subagent || kinds.has("link")) return undefined;
  const asked = kinds.has("user") || kinds.has("plan");
  if (outputs === 0) {
    return prompts >= 3 || rows >= FEWEST_ROWS && !asked ? "no reply was found in it" : undefined;
  }
  if (!asked) return "no request was found in it";
  return outputs > 1 && !kinds.has("usage") ? "no token count was found in it" : undefined;
}

/** Checks that a host's latest transcripts are still understood: a new version may change their format. */
export async function checkFormat(host: Host): Promise<Finding[]> {
  const findings: Finding[] = [];
  const latest = allTranscripts([host], (failure) => {
    const [, message = "", fix] = /^(.*) \((.*)\)$/s.exec(failure.message) ?? [];
    findings.push({ level: "warning", subject: host.title, message, fix });
  }).slice(0, SAMPLED);
  for (const found of latest) {
    const trouble = await troubleWith(found).catch((error) =>
      error instanceof Failure ? error.message : "it cannot be read"
    );
    if (!trouble) continue;
    findings.push({
      level: found === latest[0] ? "error" : "warning",
      subject: host.title,
      message: `${found.path} is not understood: ${trouble}`,
      fix: `${host.title} may have changed its format; update prep-compact`,
    });
  }
  if (findings.length > 0 || latest.length === 0) return findings;
  return [{
    level: "ok",
    subject: host.title,
    message: `understood: the latest ${counted(latest.length, "transcript")}`,
  }];
}

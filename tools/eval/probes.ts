import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { entriesIn } from "../../lib/record/live_history.ts";
import type { Settings } from "../../lib/model/settings.ts";
import { briefFor } from "../../lib/session/brief_for.ts";
import { budgetPoint } from "../../lib/session/gauge.ts";
import { historyAt } from "../../lib/session/history.ts";
import { type Session, sessionAt } from "../../lib/session/locate.ts";
import { readSession } from "../../lib/session/read_session.ts";
import { recall } from "../../lib/session/recall.ts";
import { keysIn } from "../../lib/story/held.ts";
import { compactExtractively, textOf } from "./extractive.ts";
import { Table } from "./table.ts";

const ProbeSchema = v.object({ kind: v.string(), question: v.string(), keys: v.array(v.array(v.string())) });
const ProbeFileSchema = v.object({ transcript: v.string(), lines: v.number(), probes: v.array(ProbeSchema) });

const WINDOW = 600;
const RECALLED = 3000;
const COLUMNS = [
  "Host's summary",
  "Summary and brief",
  "Brief alone",
  "extractive and brief",
  "recall, top 3",
];

const squeezed = (text: string): string => text.toLowerCase().replace(/\s+/g, " ");

/** Whether some window of a text holds one string from each group. */
export function keeps(text: string, keys: readonly (readonly string[])[]): boolean {
  const haystack = squeezed(text);
  const groups = keys.map((group) => group.map(squeezed));
  return groups.flat().some((first) => {
    for (let at = haystack.indexOf(first); at !== -1; at = haystack.indexOf(first, at + 1)) {
      const window = haystack.slice(at, at + WINDOW);
      if (groups.every((group) => group.some((key) => window.includes(key)))) return true;
    }
    return false;
  });
}

/** The readable summary that the host wrote at a position of a transcript, if it compacted there. */
async function summaryAfter(
  session: Session,
  { settings, compactions }: { settings: Settings; compactions: number },
): Promise<string> {
  const reading = await readSession(session, { settings });
  if (reading.handoff.compactions.length <= compactions) return "";
  return textOf(
    entriesIn(await historyAt(session, reading, { after: compactions })).filter(({ kind }) =>
      kind === "summary"
    ),
  );
}

/**
 * Counts, by kind, the probes that each way of compacting keeps. A file of probes names a transcript, from
 * the folder above its own, and the line at which to cut it.
 */
export async function probeTable(
  folder: string,
  { settings, scratch }: { settings: Settings; scratch: string },
): Promise<string> {
  const table = new Table("Probes kept", COLUMNS);
  table.set("all", "Brief alone", "–");
  const sizes: number[] = [];
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".json")).sort()) {
    const { transcript, lines, probes } = v.parse(
      ProbeFileSchema,
      JSON.parse(readFileSync(join(folder, name), "utf8")),
    );
    const [whole, cut] = [resolve(folder, "..", transcript), join(scratch, "probed.jsonl")];
    writeFileSync(cut, `${readFileSync(whole, "utf8").split("\n").slice(0, lines).join("\n")}\n`);
    const session = await sessionAt(cut);
    const reading = await readSession(session, { settings });
    const { handoff } = reading;
    const brief = (await briefFor(session, { reading, settings })).parts.join("\n");
    const summary = await summaryAfter(await sessionAt(whole), {
      settings,
      compactions: handoff.compactions.length,
    });
    const point = await budgetPoint(session, handoff);
    const digest = textOf(
      compactExtractively(entriesIn(await historyAt(session, reading, "now")), { handoff, point }),
    );
    const rest = await briefFor(session, { reading, settings, held: new Set(keysIn(digest, handoff.cwd)) });
    sizes.push(brief.length);

    for (const { kind, question, keys } of probes) {
      const { excerpts } = await recall(session, { words: question, limit: 3, settings });
      const texts = [
        summary || undefined,
        summary ? `${summary}\n${brief}` : undefined,
        brief,
        [digest, ...rest.parts].join("\n"),
        excerpts.map(({ text }) => text).join("\n").slice(0, RECALLED),
      ];
      for (const [index, text] of texts.entries()) {
        for (const row of text === undefined ? [] : ["all", kind]) {
          table.at(row, COLUMNS[index]!).add(+keeps(text ?? "", keys), 1);
        }
      }
    }
  }
  const mean = Math.round(sizes.reduce((total, size) => total + size, 0) / sizes.length);
  return `${sizes.length} sessions, whose briefs have ${mean} characters on average.\n\n${table}`;
}

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { finderIn } from "../../lib/brief/presence.ts";
import type { Said } from "../../lib/model/entry.ts";
import { entriesIn } from "../../lib/record/live_history.ts";
import type { Settings } from "../../lib/model/settings.ts";
import { briefAt } from "../../lib/session/brief_for.ts";
import { compactionsOf } from "../../lib/session/compactions.ts";
import { historyAt } from "../../lib/session/history.ts";
import { sessionAt } from "../../lib/session/locate.ts";
import { BYTES_PER_TOKEN } from "../../lib/text/measure.ts";
import { claude } from "../sessions/claude.ts";
import { type Random, seeded } from "../sessions/random.ts";
import { compactExtractively, textOf } from "./extractive.ts";
import type { Material } from "./material.ts";
import { Table } from "./table.ts";

/** A standing rule in one wording, and the words that take it back later. */
export interface Wording {
  rule: string;
  reversal?: string;
}

/** What fills the room. */
type Overflow = "pastes" | "prose";

interface Setting {
  material: Material;
  settings: Settings;
  /** A folder for the transcripts. */
  scratch: string;
}

const MESSAGES = 40;
const COMPACTIONS = 5;
const RULES_PER_SESSION = 12;
const SEEDS = 3;
const PINS = ["pin: The export job runs at 04:00 UTC.", "pin: Les montants sont en centimes."];

/** Forty messages, three times the room in all, with the rules in the middle of them and each reversal later. */
function messagesWith(
  rules: readonly Wording[],
  overflow: Overflow,
  { material, room, random }: { material: Material; room: number; random: Random },
): string[] {
  const messages = Array.from({ length: MESSAGES }, () => {
    const pieces = [random.pick(material.prose)];
    while (pieces.join("").length < 3 * room / MESSAGES) {
      const paste = random.pick(material.pastes).slice(0, 1200).replace(/\n.*$/, "");
      const fenced = random.between(0, 1) === 0
        ? `\n\`\`\`\n${paste.replaceAll("```", "")}\n\`\`\`\n`
        : `\n${paste}\n`;
      pieces.push(overflow === "prose" ? random.pick(material.prose) : fenced);
    }
    return pieces;
  });
  const plant = (sentence: string, message: number): void => {
    const pieces = messages[message]!;
    pieces.splice(random.between(1, Math.max(1, pieces.length - 1)), 0, sentence);
  };
  for (const { rule, reversal } of rules) {
    const message = random.between(0, MESSAGES - (reversal ? 2 : 1));
    plant(rule, message);
    if (reversal) plant(reversal, random.between(message + 1, MESSAGES - 1));
  }
  return messages.map((pieces, at) => pieces.join(" ") + (PINS[at] ? `\n\n${PINS[at]}` : ""));
}

/** What the brief and `extractive` hold after the fifth compaction. Both get the brief's room. */
async function survivors(
  messages: readonly string[],
  { settings, scratch }: Setting,
): Promise<Record<string, string>> {
  const transcript = claude();
  for (const [at, message] of messages.entries()) {
    transcript.user(message).edit(`src/step_${at % 7}.ts`).reply("Done.");
    if ((at + 1) % (MESSAGES / COMPACTIONS) === 0) transcript.compact("Some work was done.").say("Going on.");
  }
  const path = join(scratch, "planted.jsonl");
  writeFileSync(path, transcript.text());
  const session = await sessionAt(path);
  let [brief, index, hostKept] = ["", 0, 0];
  let own: Said[] = [];
  for await (const { before, after, progress, ...occurrence } of compactionsOf(session, settings)) {
    const [handoff, point] = [before(), await occurrence.point()];
    const recorded = entriesIn(await historyAt(session, progress, { before: index++ })).slice(hostKept);
    own = compactExtractively([...own, ...recorded], {
      handoff,
      point,
      budget: settings.brief_chars / BYTES_PER_TOKEN,
    });
    hostKept = after.length;
    brief = briefAt(session, { reading: { handoff }, settings, point }).parts.join("\n");
  }
  return { Brief: brief, extractive: textOf(own) };
}

/** Plants each set of wordings in sessions that overflow, and counts the rules that survive. */
export async function plantedRules(sets: Record<string, Wording[]>, setting: Setting): Promise<string> {
  const { material, settings } = setting;
  if (material.prose.length < 300 || material.pastes.length < 50) {
    return "These transcripts hold too little text to bury rules in.";
  }
  const table = new Table("Planted rules after five compactions", ["Brief", "extractive"]);
  for (const overflow of ["pastes", "prose"] as const) {
    for (const [name, wordings] of Object.entries(sets)) {
      for (let start = 0; start < SEEDS * wordings.length; start += RULES_PER_SESSION) {
        const rules = wordings.slice(start % wordings.length).slice(0, RULES_PER_SESSION);
        const random = seeded(`${overflow} ${start}`);
        const texts = await survivors(
          messagesWith(rules, overflow, { material, room: settings.brief_chars, random }),
          setting,
        );
        for (const [column, text] of Object.entries(texts)) {
          const holds = finderIn(text);
          const row = `${overflow}, ${name} wordings`;
          table.at(`${row}: rules kept`, column).count(
            rules.filter(({ reversal }) => !reversal),
            ({ rule }) => holds(rule),
          );
          table.at(`${row}: kept without its reversal`, column)
            .count(
              rules.filter(({ reversal }) => reversal),
              ({ rule, reversal = "" }) => holds(rule) && !holds(reversal),
            );
          table.at(`${overflow}: pins kept`, column).count(PINS, (pin) => holds(pin.slice("pin: ".length)));
        }
      }
    }
  }
  return `The wordings are model-written; the ranking was tuned on the tuning set alone.\n\n${table}`;
}

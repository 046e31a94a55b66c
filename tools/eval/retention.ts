import { basename } from "node:path";
import { stateFacts, storyFacts } from "../../lib/audit/facts.ts";
import { Finder } from "../../lib/audit/finder.ts";
import { finderIn } from "../../lib/brief/presence.ts";
import { isBrief } from "../../lib/model/markup.ts";
import type { Said } from "../../lib/model/entry.ts";
import { entriesIn } from "../../lib/record/live_history.ts";
import type { Settings } from "../../lib/model/settings.ts";
import { readSession } from "../../lib/session/read_session.ts";
import { compactionsOf } from "../../lib/session/compactions.ts";
import { historyAt } from "../../lib/session/history.ts";
import type { Session } from "../../lib/session/locate.ts";
import { foldChain } from "../../lib/session/fold_chain.ts";
import { tokensOf } from "../../lib/text/measure.ts";
import { compactExtractively, textOf } from "./extractive.ts";
import { staleClaims } from "./stale.ts";
import { Table } from "./table.ts";

const COLUMNS = ["Host's summary", "Host, with what it kept", "Brief", "extractive"] as const;
const KEPT = ["files", "requests", "todos", "agents", "effects"] as const;
const NEXT_CALLS = 20;
const STALE = "stale claims: finished, yet listed as open";

/** For each compaction, the files changed in the 20 tool calls after it. */
async function nextEdits(session: Session): Promise<Set<string>[]> {
  const windows: { calls: number; paths: Set<string> }[] = [];
  await foldChain(session, {
    watch(entry, handoff) {
      windows.length = handoff.compactions.length;
      if (entry.kind === "compaction") windows.push({ calls: 0, paths: new Set() });
      for (const window of windows) {
        if (entry.kind === "tool_call") window.calls++;
        if (entry.kind === "file" && entry.action !== "read" && window.calls <= NEXT_CALLS) {
          window.paths.add(entry.path);
        }
      }
    },
  });
  return windows.map(({ paths }) => paths);
}

/** Replays sessions and counts what each way of compacting keeps. */
export async function retention(sessions: readonly Session[], settings: Settings): Promise<string> {
  const table = new Table("Kept", COLUMNS);
  for (const when of ["first", "later"]) {
    for (const name of KEPT) table.set(`${name}, ${when} compaction`, "Brief", "–");
  }
  const sizes = new Map(COLUMNS.map((column) => [column, [] as number[]]));
  let [compactions, encrypted] = [0, 0];

  for (const session of sessions) {
    const edits = await nextEdits(session);
    let index = 0;
    // After the first compaction `extractive` goes on from its own output, as it would in use.
    let own: Said[] = [];
    let hostKept = 0;
    for await (const { after, brief, progress, ...occurrence } of compactionsOf(session, settings)) {
      const [before, point] = [occurrence.before(), await occurrence.point()];
      const recorded = entriesIn(await historyAt(session, progress, { before: index }));
      const history = [...own, ...recorded.slice(hostKept)];
      own = history.length > 0 ? compactExtractively(history, { handoff: before, point }) : [];
      hostKept = after.length;

      const readable = !after.some(({ kind }) => kind === "opaque");
      const texts = {
        "Host's summary": readable ? textOf(after.filter(({ kind }) => kind === "summary")) : undefined,
        "Host, with what it kept": readable ? textOf(after.filter(({ text }) => !isBrief(text))) : undefined,
        Brief: await brief(),
        extractive: textOf(own),
      };
      const finder = new Finder();
      const facts = [...storyFacts(before.story), ...stateFacts(before)].filter((fact) => finder.add(fact));
      const touched = before.files.filter(({ path }) => edits[index]?.has(path));
      for (const column of COLUMNS) {
        const text = texts[column];
        if (text === undefined) continue;
        const found = finder.search([text]);
        const holds = finderIn(text);
        for (const name of KEPT) {
          table.at(`${name}, ${index === 0 ? "first" : "later"} compaction`, column).count(
            facts.filter(({ category }) => category === name),
            (fact) => found.holds(fact),
          );
        }
        table.at("known files edited in the next 20 calls", column)
          .count(touched, ({ path }) => holds(basename(path)));
        sizes.get(column)?.push(tokensOf(text));
      }
      const chain = { ...session, bases: progress.cursor.bases };
      table.at(STALE, "Brief").count(
        await staleClaims(chain, before, progress.handoff.compactions[index]!.at),
        Boolean,
      );
      index++;
      compactions++;
      if (!readable) encrypted++;
    }

    // Few things are open at a compaction, so claims are also tried at nine points through each session.
    const { offset, bases } = (await readSession(session, { settings })).cursor;
    for (let tenth = 2; tenth <= 10; tenth++) {
      const { handoff, cursor } = await readSession(session, {
        settings,
        until: Math.ceil(offset * tenth / 10),
      });
      table.at(STALE, "Brief").count(
        await staleClaims({ ...session, bases }, handoff, cursor.offset),
        Boolean,
      );
    }
  }

  for (const [column, tokens] of sizes) {
    table.set(
      "median size in tokens",
      column,
      String(tokens.sort((a, b) => a - b)[tokens.length >> 1] ?? "–"),
    );
  }
  const leftOut = encrypted > 0
    ? ` The host's columns leave out the ${encrypted} whose summary is encrypted.`
    : "";
  return `${sessions.length} transcripts, ${compactions} compactions.${leftOut}\n\n${table}`;
}

import type { Compaction, Handoff, Request } from "../model/handoff.ts";
import type { Said } from "../model/entry.ts";
import { requestsOf } from "../record/printed.ts";
import { isBrief } from "../model/markup.ts";
import { clipEnd } from "../text/clip.ts";
import { tokensOf } from "../text/measure.ts";
import { nameOf } from "../text/paths.ts";
import { finderIn, openingOf } from "./presence.ts";
import { changedFiles, shortPath } from "./view.ts";

/** What an audit counts. */
export const CATEGORIES = ["files", "requests", "pins", "todos", "agents", "checks"] as const;

/** One of the things that an audit counts. */
export type Category = typeof CATEGORIES[number];

/** Something that was there before a compaction, with the texts of which any one shows that it still is. */
export interface Fact {
  name: string;
  signs: string[];
}

/** What became of one category in one compaction. */
export interface Tally {
  total: number;
  /** Null where the summary is encrypted. */
  in_summary: number | null;
  in_kept: number;
  /** In the summary or in what the host kept. */
  in_host: number;
  in_brief: number;
  /** In any of the three. */
  with_brief: number;
  /** Absent from all that really reached the model. Empty where an encrypted summary may hold it. */
  lost: string[];
}

/** What one compaction kept and lost. */
export interface Audit extends Record<Category, Tally>, Pick<Compaction, "trigger" | "tokens_before"> {
  summary: "readable" | "encrypted" | "none";
  brief: "delivered" | "not_delivered";
  summary_tokens: number | null;
  brief_tokens: number;
}

// Each compaction of a session is asked about the same requests.
const openings = new WeakMap<Request, string>();

function opening(request: Request): string {
  const words = openings.get(request) ?? openingOf(request);
  openings.set(request, words);
  return words;
}

/** What a compaction could lose. A file counts by its name, a request by its opening words. */
export function factsOf(handoff: Handoff): Record<Category, Fact[]> {
  const own = (text: string): Fact => ({ name: text, signs: [text] });
  return {
    files: changedFiles(handoff).map(({ path }) => ({
      name: shortPath(path, handoff.cwd),
      signs: [nameOf(path)],
    })),
    requests: requestsOf(handoff).map(opening).filter(Boolean).map(own),
    pins: handoff.pins.map(({ text }) => own(text)),
    todos: handoff.todos.map(({ text }) => own(text)),
    agents: handoff.agents.map(({ id, call_id, description }) => ({
      name: description || call_id,
      signs: [id, description].flatMap((sign) => sign || []),
    })),
    checks: handoff.checks.map(({ command, core }) => ({ name: core, signs: [command, core] })),
  };
}

/** Prepares a text for asking which facts it holds. */
export function holderOf(text: string, normals?: Map<string, string>): (fact: Fact) => boolean {
  const holds = finderIn(text, normals);
  return ({ signs }) => signs.some(holds);
}

/** One compaction, from both sides. */
export interface Evidence {
  compaction: Compaction;
  before: Handoff;
  after: readonly Said[];
  /** The brief that would have been restored. */
  brief: () => string;
}

/** Audits one compaction. It measures presence in the context, not whether a model obeys. */
export function audit(
  { compaction, before, after, brief }: Evidence,
  normals = new Map<string, string>(),
): Audit {
  const textOf = (test: (entry: Said) => boolean): string =>
    after.filter(test).map(({ text }) => text).join("\n");
  const encrypted = after.some(({ kind }) => kind === "opaque");
  const summary = textOf(({ kind }) => kind === "summary");
  const ours = textOf(({ text }) => isBrief(text)) || brief();
  const inSummary = holderOf(summary, normals);
  const inKept = holderOf(
    textOf(({ kind, text }) => kind !== "summary" && kind !== "opaque" && !isBrief(text)),
    normals,
  );
  const inBrief = holderOf(ours, normals);

  const tally = (facts: Fact[]): Tally => {
    const found = facts.map((fact) => ({
      fact,
      summary: inSummary(fact),
      kept: inKept(fact),
      brief: inBrief(fact),
    }));
    const count = (test: (one: typeof found[0]) => boolean): number => found.filter(test).length;
    const lost = found.filter(({ summary, kept, brief }) =>
      !summary && !kept && !(brief && compaction.restored)
    );
    return {
      total: facts.length,
      in_summary: encrypted ? null : count(({ summary }) => summary),
      in_kept: count(({ kept }) => kept),
      in_host: count(({ summary, kept }) => summary || kept),
      in_brief: count(({ brief }) => brief),
      with_brief: count(({ summary, kept, brief }) => summary || kept || brief),
      lost: encrypted ? [] : lost.map(({ fact }) => clipEnd(fact.name, 200)),
    };
  };
  const facts = factsOf(before);
  return {
    trigger: compaction.trigger,
    tokens_before: compaction.tokens_before,
    summary: encrypted ? "encrypted" : summary ? "readable" : "none",
    brief: compaction.restored ? "delivered" : "not_delivered",
    summary_tokens: encrypted ? null : tokensOf(summary),
    brief_tokens: tokensOf(ours),
    files: tally(facts.files),
    requests: tally(facts.requests),
    pins: tally(facts.pins),
    todos: tally(facts.todos),
    agents: tally(facts.agents),
    checks: tally(facts.checks),
  };
}

import type { Handoff } from "../model/handoff.ts";
import { clipEnd, clipMiddle } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { byFolder, changedFiles, lastChange, planIsLive, readFiles, resultOf, shortPath } from "./view.ts";

/** A heading of the brief with its entries. */
export interface Section {
  title: string;
  /** What one entry is called when it does not fit. */
  noun: string;
  entries: string[];
  /** The most of the remaining room that it may take, so that it cannot starve the user's words. */
  share?: number;
}

const MOST_READ_FILES = 40;

/** The user's pins. */
export function pinSection({ pins }: Handoff): Section {
  return { title: "Pinned by the user (in force)", noun: "pin", entries: pins.map(({ text }) => text) };
}

const WAITING = {
  question: "The agent asked, and has no answer yet",
  plan: "This plan is not approved",
  denied: "The user refused",
};

/** What waits on the user, and the state of the work, in order of priority. */
export function stateSections(handoff: Handoff): Section[] {
  const { cwd, branch, worktree, waiting, todos, agents, background, checks } = handoff;
  const changedAt = lastChange(handoff);
  const place = Object.entries({ directory: cwd, branch, worktree }).filter(([, value]) => value);
  const refused = handoff.denied.filter((action) => !waiting.some(({ text }) => text === action));
  const failingFirst = [...checks].reverse().sort((a, b) =>
    +(b.status === "failed") - +(a.status === "failed")
  );
  return [
    {
      title: "Waiting on the user",
      noun: "open question",
      entries: waiting.map(({ kind, text }) => `${WAITING[kind]}: ${oneLine(text)}`),
    },
    { title: "Refused by the user earlier", noun: "refusal", entries: refused },
    {
      title: "Where",
      noun: "place",
      entries: place.map(([name, value]) => `${name}: ${oneLine(value ?? "")}`),
    },
    {
      title: "Open todos",
      noun: "todo",
      entries: todos.map(({ id, status, text }) =>
        `[${status}] ${id ? `#${oneLine(id)} ` : ""}${oneLine(text)}`
      ),
      share: 0.6,
    },
    {
      title: "Already running",
      noun: "running task",
      entries: [
        ...agents.map(({ id, call_id, description }) =>
          `agent ${oneLine(id ?? call_id)}: ${oneLine(description)}`
        ),
        ...background.map(({ id, command }) =>
          `background command ${oneLine(id)}: ${clipEnd(oneLine(command), 200)}`
        ),
      ],
      share: 0.5,
    },
    {
      title: "Checks (latest result of each)",
      noun: "check",
      entries: failingFirst.map((check) =>
        `\`${check.command}\`: ${resultOf(check, changedAt)}${
          check.evidence ? ` (output: ${check.evidence})` : ""
        }`
      ),
      share: 0.4,
    },
    {
      title: "Changed files",
      noun: "changed-file line",
      entries: byFolder(changedFiles(handoff), cwd),
      share: 0.75,
    },
    {
      title: "Changed by subagents",
      noun: "subagent-file line",
      entries: byFolder(handoff.agent_files.map((path) => ({ path, action: "edited" })), cwd),
      share: 0.2,
    },
    planSection(handoff),
  ];
}

function planSection(handoff: Handoff): Section {
  const { plan, cwd } = handoff;
  const section = { noun: "plan", share: 0.35 };
  if (!plan || plan.state === "superseded") return { ...section, title: "", entries: [] };
  const name = `${plan.title}${plan.path ? ` (${shortPath(plan.path, cwd)})` : ""}`;
  return planIsLive(handoff)
    ? {
      ...section,
      title: "Approved plan (under way; the agent's text)",
      entries: plan.path || !plan.text ? [name, plan.text].filter(Boolean) : [plan.text],
    }
    : { ...section, title: "Earlier approved plan (history: its turn has ended)", entries: [name] };
}

/** The agent's own latest words, and the decisions of the latest draft. */
export function notesSection({ notes, turn }: Handoff): Section {
  const entries = Object.entries(notes).filter(([, text]) => text).map(([name, text]) => `${name}: ${text}`);
  const label = turn.state === "working" ? "latest message, mid-turn" : "last message";
  if (turn.reply) entries.push(`${label}: ${clipMiddle(turn.reply, 1000)}`);
  return { title: "The agent's notes (its words, not the user's)", noun: "note", entries, share: 0.25 };
}

/** The files that were read last: the likeliest to be edited next. */
export function readSection(handoff: Handoff): Section {
  const entries = byFolder(readFiles(handoff).slice(0, MOST_READ_FILES), handoff.cwd);
  return { title: "Read lately, not changed", noun: "", entries, share: 0.08 };
}

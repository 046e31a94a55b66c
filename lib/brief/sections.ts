import type { Check, Handoff, Line, Waiting } from "../model/handoff.ts";
import { isScheduled } from "../record/work.ts";
import { clipEnd } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import {
  byFolder,
  changedFiles,
  commandOf,
  planIsLive,
  readFiles,
  resultOf,
  shortPath,
  waitingIn,
} from "./view.ts";

/** A heading of the brief with its entries. */
export interface Section {
  title: string;
  /** What one entry is called when it does not fit. */
  noun: string;
  entries: string[];
  /** The most of the remaining room that it may take, so that it cannot starve the user's words. */
  share?: number;
  /** Where not all fit, the last ones stay. */
  newestLast?: boolean;
}

const MOST_READ_FILES = 25;
const MOST_OLD_CHECKS = 4;
const MOST_COMMANDS = 5;

/** The user's pins. */
export function pinSection({ pins }: Handoff): Section {
  return {
    title: "Pinned by the user (in force)",
    noun: "pin",
    entries: pins.map(({ text }) => text),
    newestLast: true,
  };
}

/** The goal that the host holds the agent to. */
export function goalSection({ goal }: Handoff): Section {
  return {
    title: "Standing goal (active until it is met or cleared)",
    noun: "goal",
    entries: goal ? [goal] : [],
    share: 0.3,
  };
}

/** The agent's first words after each message that was typed in mid-turn. */
export function midTurnAnswers(current: readonly Line[]): Map<Line, Line> {
  return new Map(current.flatMap((line, index) => {
    const answer = current.slice(index + 1, index + 8).find(({ who }) => who === "agent" || who === "user");
    return line.who === "user" && line.via === "mid_turn" && answer?.who === "agent" ? [[line, answer]] : [];
  }));
}

/** What the open request has already achieved, so that nothing is done or answered twice. */
export function progressSection(current: readonly Line[]): Section {
  const answers = midTurnAnswers(current);
  const entries = current.flatMap((line) => {
    const answer = answers.get(line)?.text;
    if (answer) {
      return [`after "${clipEnd(oneLine(line.text), 60)}" the agent said: ${clipEnd(oneLine(answer), 500)}`];
    }
    return line.who === "done" ? [line.text] : [];
  });
  return { title: "Already done in this turn", noun: "effect", entries, share: 0.25, newestLast: true };
}

function waitingEntry({ kind, text, passed_over }: Waiting): string {
  const question = passed_over
    ? "The agent asked, and the user has since written without answering it directly"
    : "The agent asked, and has no answer yet";
  return `${
    kind === "question" ? question : kind === "plan" ? "This plan is not approved" : "The user refused"
  }: ${oneLine(text)}`;
}

function placeEntries({ cwd, work_directory, branch, worktree }: Handoff): string[] {
  const place = work_directory
    ? {
      [worktree ? "worktree" : "work directory"]: `${work_directory} (the latest work was done there)`,
      branch,
      "the session's own directory": cwd,
    }
    : { directory: cwd, branch, worktree };
  return Object.entries(place).flatMap(([name, value]) => value ? [`${name}: ${oneLine(value)}`] : []);
}

function checkEntries(handoff: Handoff): string[] {
  const isOld = ({ step }: Check): boolean => step < handoff.changed_step;
  const newestFirst = handoff.checks.toReversed();
  const [fresh, old] = [newestFirst.filter((check) => !isOld(check)), newestFirst.filter(isOld)];
  const failed = ({ status }: Check): boolean => status === "failed";
  const shown = old.filter((check) =>
    old.filter((other) => failed(other) === failed(check)).indexOf(check) < MOST_OLD_CHECKS
  );
  return [...fresh.filter(failed), ...fresh.filter((check) => !failed(check)), ...shown].map((check) =>
    `\`${commandOf(check, handoff.cwd)}\`: ${resultOf(check, handoff)}${
      check.evidence && !isOld(check) ? ` (output: ${check.evidence})` : ""
    }`
  );
}

/** What waits on the user, and the state of the work, in order of priority. */
export function stateSections(handoff: Handoff, { planIsBack }: { planIsBack?: boolean }): Section[] {
  const { cwd, todos, agents, background } = handoff;
  const waiting = waitingIn(handoff);
  const refused = handoff.denied.filter((action) => !waiting.some(({ text }) => text === action));
  const work = (scheduled: boolean): string[] =>
    background.filter((work) => isScheduled(work) === scheduled).map((
      { id, type = "background command", command },
    ) => `${type} ${oneLine(id)}: ${clipEnd(oneLine(command), 240)}`);
  return [
    { title: "Waiting on the user", noun: "open question", entries: waiting.map(waitingEntry) },
    { title: "Refused by the user earlier", noun: "refusal", entries: refused },
    { title: "Where", noun: "place", entries: placeEntries(handoff) },
    {
      title: todos[0]?.inherited
        ? "Open todos (as the earlier session left them; some may be done since)"
        : todos[0]?.earlier
        ? "Open todos (from before the latest request; some may be done or dropped)"
        : "Open todos",
      noun: "todo",
      entries: todos.map(({ id, status, text }) =>
        `[${status}] ${id ? `#${oneLine(id)} ` : ""}${oneLine(text)}`
      ),
      share: 0.6,
    },
    {
      title: "Already running (started, and no end has been seen)",
      noun: "running task",
      entries: [
        ...agents.map(({ id, call_id, description }) =>
          `agent ${oneLine(id ?? call_id)}: ${oneLine(description)}`
        ),
        ...work(false),
      ],
      share: 0.5,
    },
    { title: "Already scheduled", noun: "scheduled job", entries: work(true), share: 0.3 },
    { title: "Checks (latest result of each)", noun: "check", entries: checkEntries(handoff), share: 0.4 },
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
    {
      title: "Done by subagents",
      noun: "effect",
      entries: handoff.agent_effects,
      share: 0.1,
      newestLast: true,
    },
    planSection(handoff, planIsBack),
  ];
}

function planSection(handoff: Handoff, isBack = false): Section {
  const { plan, cwd } = handoff;
  const section = { noun: "plan", share: 0.35 };
  if (!plan || plan.state === "superseded") return { ...section, title: "", entries: [] };
  const name = `${plan.title}${plan.path ? ` (${shortPath(plan.path, cwd)})` : ""}`;
  if (!planIsLive(handoff)) return { ...section, title: "Earlier approved plan (history)", entries: [name] };
  const entries = isBack ? [name] : plan.path || !plan.text ? [name, plan.text].filter(Boolean) : [plan.text];
  return { ...section, title: "Approved plan (under way; the agent's text)", entries };
}

/** What ranks below the user's words: the decisions of the latest draft, working aids, and the files read last. */
export function aidSections(handoff: Handoff): Section[] {
  const { notes, commands, skills, images, cwd } = handoff;
  const repeated = commands.filter(({ runs }) => runs > 1).reverse().sort((a, b) =>
    Math.min(b.runs, 5) - Math.min(a.runs, 5)
  );
  return [
    {
      title: "The agent's notes (its words, not the user's)",
      noun: "note",
      entries: Object.entries(notes).filter(([, text]) => text).map(([name, text]) => `${name}: ${text}`),
      share: 0.25,
    },
    {
      title: "Working aids",
      noun: "",
      entries: [
        ...skills.length > 0 ? [`skills used: ${oneLine(skills.join(", "))}`] : [],
        ...images.length > 0 ? [`images that the user pasted: ${oneLine(images.join(", "))}`] : [],
        ...repeated.slice(0, MOST_COMMANDS).map(({ command, runs }) =>
          `ran ${runs} times, lastly as: \`${command}\``
        ),
      ],
      share: 0.1,
    },
    {
      title: "Read lately, not changed",
      noun: "",
      entries: byFolder(readFiles(handoff).slice(0, MOST_READ_FILES), cwd),
      share: 0.03,
    },
  ];
}

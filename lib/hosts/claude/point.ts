import { join } from "node:path";
import { asNumber, asRow, parseRow, type Row } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import type { Point, PointFacts } from "../hooks.ts";
import { projectFolders, projectText } from "../project_files.ts";
import { claudeHome } from "./home.ts";

// Every rule here was measured on Claude Code 2.1.358.
const SMALL_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
const DEFAULT_CAP = 400_000;
const LOWEST_CAP = 100_000;
const REPLY_ROOM = 20_000;
const SUMMARY_ROOM = 13_000;
/** With no compaction, the host refuses a prompt this far below the room that it keeps for a reply. */
const REFUSAL_ROOM = 3000;
/** A compaction of less than this had another cause, such as an oversized request. */
const LOWEST_POINT = 60_000;

// As in: claude-3-7-sonnet, claude-sonnet-4, claude-haiku-4-5
const SMALL_MODEL = /^claude-(?:3-|[a-z]+-4(?:-[0-6])?$)/;
// As in: claude-opus-4-7, claude-haiku-5-5. A model that the host does not know gets its whole window.
const CAPPED_MODEL = /^claude-[a-z]+-(?:4-[7-9]|5(?:-\d)?)$/;
const WINDOW_VARIABLES = ["CLAUDE_CODE_DISABLE_1M_CONTEXT", "CLAUDE_CODE_MAX_CONTEXT_TOKENS"];

/** The host's settings, weakest first, and the variables that they and the environment give. */
interface Setup {
  files: Row[];
  variable(name: string): string;
  /** The model's window, as the host has reported it. */
  window?: number;
}

function projectSettings(project: string | undefined, own: string): Row[] {
  const folders = projectFolders(project);
  const [root, folder] = [folders[0], folders.at(-1)];
  if (!root || !folder) return [];
  const paths = new Set([
    join(folder, ".claude/settings.json"),
    join(root, ".claude/settings.local.json"),
    join(folder, ".claude/settings.local.json"),
  ]);
  paths.delete(own);
  return [...paths].map((path) => parseRow(projectText(path) || "{}") ?? {});
}

function setupOf({ project, withoutProject, window }: PointFacts): Setup {
  const own = join(claudeHome(), "settings.json");
  const theirs = projectSettings(project, own);
  const files = [parseRow(readText(own) ?? "{}") ?? {}, ...withoutProject ? [] : theirs];
  // The host copies a project's variables into our environment, and they shape the window that it reports.
  const isLeftOut = (name: string): boolean =>
    withoutProject === true && theirs.some(({ env }) => name in asRow(env));
  return {
    files,
    variable(name) {
      const value = files.map(({ env }) => asRow(env)[name]).findLast((value) => value !== undefined) ??
        (isLeftOut(name) ? "" : process.env[name]);
      return typeof value === "object" ? "" : String(value ?? "").trim().toLowerCase();
    },
    window: WINDOW_VARIABLES.some(isLeftOut) ? undefined : window,
  };
}

const isOn = (value: string): boolean => ["1", "true", "yes", "on"].includes(value);

/** The tokens in `150000`, `150,000`, `150k` or `0.5m`; 0 if it is no size. */
function sizeIn(value: string): number {
  const scale = value.endsWith("k") ? 1e3 : value.endsWith("m") ? 1e6 : 1;
  return Math.max(0, Math.round(parseFloat(value.replace(/[,_]/g, "")) * scale) || 0);
}

/** `claude-opus-4-6` for `us.anthropic.claude-opus-4-6-v1:0`, `claude-opus-4-6@20260205` or `claude-opus-4-6[1m]`. */
function canonical(model: string): string {
  const name = model.toLowerCase().replace(/(?<=\d)\.(?=\d)/, "-");
  return /claude-(?:3-[\w-]+|[a-z]+(?:-\d{1,2}\b)+)/.exec(name)?.[0] ?? name.replace("[1m]", "");
}

function modelWindow({ model = "", tokens = 0 }: PointFacts, { variable, window }: Setup): number {
  const isHeldBack = isOn(variable("CLAUDE_CODE_DISABLE_1M_CONTEXT"));
  if (window) return isHeldBack ? Math.min(window, SMALL_WINDOW) : window;
  const name = canonical(model);
  const declared = SMALL_MODEL.test(name) || CAPPED_MODEL.test(name)
    ? 0
    : sizeIn(variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS"));
  // A transcript names a model without its `[1m]`, which then shows only in the size of the context.
  const isSmall = SMALL_MODEL.test(name) && !model.includes("[1m]") && tokens <= SMALL_WINDOW;
  return declared || (isSmall || isHeldBack ? SMALL_WINDOW : LARGE_WINDOW);
}

/** The window that the user has chosen to compact in, or 0. `/autocompact` saves it by model. */
function chosenWindow(model: string, { files, variable }: Setup): number {
  const size = sizeIn(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW"));
  if (size) return Math.max(LOWEST_CAP, size);
  const name = canonical(model);
  const values = files.flatMap((file) => [
    file.autoCompactWindow,
    ...Object.entries(asRow(file.modelSettings)).filter(([key]) => canonical(key) === name)
      .map(([, settings]) => asRow(settings).autoCompactWindow),
  ]);
  return asNumber(values.findLast((value) => value === "auto" || asNumber(value) >= LOWEST_CAP));
}

function replyRoom({ variable }: Setup): number {
  return Math.min(REPLY_ROOM, sizeIn(variable("CLAUDE_CODE_MAX_OUTPUT_TOKENS")) || REPLY_ROOM);
}

function shareOf({ variable }: Setup): number {
  const percent = parseFloat(variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"));
  return percent > 0 && percent <= 100 ? percent / 100 : 0;
}

function lowered(threshold: number, share: number): number {
  return Math.max(1000, Math.min(threshold, Math.floor((share || 1) * (threshold + SUMMARY_ROOM))));
}

function withNoCompaction(window: number, setup: Setup): Point {
  return { fullAt: Math.max(1000, window - replyRoom(setup) - REFUSAL_ROOM) };
}

/** The point in the mod's report. The host's own figure leaves the percentage out. */
export function reportedPoint({ window, threshold, enabled }: Row): Point | undefined {
  // The environment that the host gives its mod's child has every file's variables in it already.
  const live = { files: [], variable: (name: string): string => process.env[name]?.toLowerCase() ?? "" };
  if (enabled === false && asNumber(window) > 0) return withNoCompaction(asNumber(window), live);
  return asNumber(threshold) > 0 ? lowered(asNumber(threshold), shareOf(live)) : undefined;
}

/** Where Claude Code compacts, as far as its settings and the session's past show. */
export function compactionPoint(facts: PointFacts): Point {
  const { model = "", observed = 0 } = facts;
  const setup = setupOf(facts);
  const window = modelWindow(facts, setup);
  const enabled = setup.files.map((file) => file.autoCompactEnabled).findLast((on) => on !== undefined);
  if (enabled === false || ["DISABLE_AUTO_COMPACT", "DISABLE_COMPACT"].map(setup.variable).some(isOn)) {
    return withNoCompaction(window, setup);
  }
  const [chosen, share] = [chosenWindow(model, setup), shareOf(setup)];
  // A flag can move the point where we cannot see. The host has logged sizes that count the context twice.
  if (!chosen && !share && observed >= LOWEST_POINT && observed <= window) return observed;
  const isCapped = !share && (!model || CAPPED_MODEL.test(canonical(model)));
  const cap = chosen || (isCapped ? DEFAULT_CAP : window);
  return lowered(Math.min(window, cap) - replyRoom(setup) - SUMMARY_ROOM, share);
}

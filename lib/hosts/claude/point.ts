import { join } from "node:path";
import process from "node:process";
import { asNumber, asRow, parseRow } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import type { PointFacts } from "../hooks.ts";
import { claudeHome } from "./home.ts";

const SMALL_MODEL = /claude-3|haiku|(?:opus|sonnet)-4(?:-[0-6])?(?![-.]?\d{1,2}\b)/;
const SMALL_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
const DEFAULT_CAP = 400_000;
/** A compaction of less than this had another cause, such as an oversized request. */
const LOWEST_POINT = 60_000;

function modelWindow({ model = "", window, tokens = 0 }: PointFacts): number {
  if (/^(?:1|true)$/.test(process.env.CLAUDE_CODE_DISABLE_1M_CONTEXT ?? "")) return SMALL_WINDOW;
  if (window) return window;
  return SMALL_MODEL.test(model) && !model.includes("[1m]") && tokens <= SMALL_WINDOW
    ? SMALL_WINDOW
    : LARGE_WINDOW;
}

/** The size of context at which Claude Code 2.1.358 compacts. */
export function compactionPoint(facts: PointFacts): Promise<number> {
  const settings = parseRow(readText(join(claudeHome(), "settings.json")) ?? "{}") ?? {};
  const variable = (name: string): number =>
    Math.max(0, Number(process.env[name] ?? asRow(settings.env)[name]) || 0);
  const configured = variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW") || asNumber(settings.autoCompactWindow);
  const share = Math.min(100, variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")) / 100;
  const window = Math.min(modelWindow(facts), configured || (share ? Infinity : DEFAULT_CAP));
  const point = Math.max(1000, Math.min(window - 33_000, share ? share * (window - 20_000) : Infinity));
  const { observed = 0 } = facts;
  // A flag or a project's settings can move the point where we cannot see; a past compaction shows it.
  return Promise.resolve(Math.floor(configured || share || observed < LOWEST_POINT ? point : observed));
}

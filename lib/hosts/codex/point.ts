import { join, resolve } from "node:path";
import { asNumber, asRow, type Row } from "../../model/json.ts";
import type { PointFacts } from "../hooks.ts";
import { projectFolders, projectText } from "../project_files.ts";
import { parseConfig, userLayers } from "./config.ts";
import { codexHome } from "./home.ts";

// Every rule here was measured on Codex 0.177.4.
const LIMIT = "model_auto_compact_token_limit";
const AFTER_TURN = "model_post_turn_compact_threshold_percent";
const WINDOW = "model_context_window";
const USUAL_WINDOW = 272_000;
/** The percentage of the window that a rollout shows. */
const SHOWN = 95;

/** What a command line of Codex's says about the point. No rollout and no payload names the profile. */
export function launchIn(args: readonly string[]): Row | undefined {
  const launch: Record<string, unknown> = {};
  for (const [at, word] of args.entries()) {
    if (word === "--") break;
    // As in: -p work, -pwork, --profile=work, -c key=5
    const [, option, attached] = /^(-[pc]|--profile\b|--config\b)=?(.*)/.exec(word) ?? [];
    const value = attached || (args[at + 1] ?? "");
    const [key = "", number = ""] = value.split("=").map((part) => part.trim());
    if (option === "-p" || option === "--profile") launch.profile ??= value;
    else if (option && [LIMIT, AFTER_TURN].includes(key)) launch[key] = Number(number.replaceAll("_", ""));
  }
  return Object.keys(launch).length > 0 ? launch : undefined;
}

/** The main checkout, if a folder is a linked worktree. Trust in the one holds for the other. */
function mainCheckout(root: string): string {
  const gitFolder = /^gitdir: (.+)/.exec(projectText(join(root, ".git")))?.[1];
  return gitFolder ? resolve(root, gitFolder, "../../..") : root;
}

/** The settings of a project's trusted folders, weakest first. */
async function projectLayers({ project, launch }: PointFacts, needed: string[]): Promise<Row[]> {
  const folders = projectFolders(project);
  const layers: Row[] = [];
  for (const folder of folders) {
    if (join(folder, ".codex") === codexHome()) continue;
    const text = projectText(join(folder, ".codex/config.toml"));
    if (!needed.some((key) => text.includes(key))) continue;
    const projects: Row = Object.assign(
      {},
      ...(await userLayers(launch, ["trust_level"])).map((layer) => layer.projects),
    );
    const level = [folder, folders[0]!, mainCheckout(folders[0]!)]
      .map((path) => asRow(projects[path]).trust_level).find(Boolean);
    if (level === "trusted") layers.push(await parseConfig(text, needed));
  }
  return layers;
}

/** Where Codex compacts: at 90% of the window, unless a setting says sooner. */
export async function compactionPoint(facts: PointFacts): Promise<number> {
  const { launch, withoutProject } = facts;
  // The window in a rollout has followed the settings already.
  const needed = [LIMIT, AFTER_TURN, ...withoutProject || !facts.window ? [WINDOW] : []];
  const theirs = await projectLayers(facts, needed);
  const settings: Row = Object.assign(
    {},
    ...await userLayers(launch, needed),
    ...withoutProject ? [] : theirs,
    launch,
  );
  const setting = (key: string): number => Math.max(0, asNumber(settings[key]));
  const isLeftOut = withoutProject && theirs.some((layer) => WINDOW in layer);
  const shown = !isLeftOut && facts.window || (setting(WINDOW) || USUAL_WINDOW) * SHOWN / 100;
  return Math.min(
    Math.round(shown * 90 / SHOWN),
    setting(LIMIT) || Infinity,
    Math.ceil(shown * setting(AFTER_TURN) / 100) || Infinity,
  );
}

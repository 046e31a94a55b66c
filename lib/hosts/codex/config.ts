import { join } from "node:path";
import { asNumber, asRow, asText, type Row } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import type { PointFacts } from "../hooks.ts";
import { codexHome } from "./home.ts";

/**
 * Codex's `config.toml` with its default profile applied. It is parsed only if it mentions `needed`,
 * and counts as empty if it is broken: Codex itself says so, and does not start.
 */
export async function codexConfig(needed: string): Promise<Row> {
  const text = readText(join(codexHome(), "config.toml"));
  if (!text?.includes(needed)) return {};
  const { parse } = await import("smol-toml");
  try {
    const config: Row = parse(text.replace(/^\ufeff/, ""));
    return { ...config, ...asRow(asRow(config.profiles)[asText(config.profile)]) };
  } catch {
    return {};
  }
}

const USUAL_WINDOW = 258_400;

/** The size of context at which Codex 0.177 compacts: 90% of the window, of which rollouts show 95%. */
export async function compactionPoint({ window }: PointFacts): Promise<number> {
  const key = "model_auto_compact_token_limit";
  const limit = asNumber((await codexConfig(key))[key]) || Infinity;
  return Math.min(limit, Math.round((window || USUAL_WINDOW) * 90 / 95));
}

/** Whether a compaction resets the context with no summary, so that a hook's text is the whole new history. */
export async function resetsContext(): Promise<boolean> {
  const flag = asRow((await codexConfig("token_budget")).features).token_budget;
  return flag === true || asRow(flag).enabled === true;
}

/** Whether Codex has a provider's server do the compaction. */
export async function compactsRemotely(provider: string): Promise<boolean> {
  const name = asRow(asRow((await codexConfig("model_providers")).model_providers)[provider]).name;
  return provider === "openai" || name === "OpenAI";
}

import { basename, join } from "node:path";
import { asRow, asText, type Row } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import { codexHome } from "./home.ts";

/**
 * The settings in a file of Codex's. It is parsed only if it mentions one of `needed`, and counts as empty
 * if it is broken: Codex itself says so, and does not start.
 */
export async function parseConfig(text: string | undefined, needed: readonly string[]): Promise<Row> {
  if (!needed.some((word) => text?.includes(word))) return {};
  const { parse } = await import("smol-toml");
  try {
    return parse(text!.replace(/^\ufeff/, ""));
  } catch {
    return {};
  }
}

/** The user's `config.toml`, if it mentions one of `needed`. */
export function codexConfig(...needed: string[]): Promise<Row> {
  return parseConfig(readText(join(codexHome(), "config.toml")), needed);
}

/** The user's settings, weakest first: `config.toml`, then the profile that Codex was started with. */
export async function userLayers(launch: Row | undefined, needed: readonly string[]): Promise<Row[]> {
  const profile = basename(asText(launch?.profile));
  const text = profile && readText(join(codexHome(), `${profile}.config.toml`));
  return [await codexConfig(...needed), await parseConfig(text, needed)];
}

/** Whether a compaction resets the context with no summary, so that a hook's text is the whole new history. */
export async function resetsContext(launch?: Row): Promise<boolean> {
  const flag = (await userLayers(launch, ["token_budget"])).map(({ features }) =>
    asRow(features).token_budget
  )
    .findLast((flag) => flag !== undefined);
  return flag === true || asRow(flag).enabled === true;
}

// As in: https://shop.openai.azure.com/openai
const AZURE_URL = /(?:openai|cognitiveservices|aoai)\.azure\.|azure-api\.|azurefd\.|windows\.net\/openai/i;

/** Whether Codex has a provider's server do the compaction: OpenAI's does, and Azure's. */
export async function compactsRemotely(provider: string, launch?: Row): Promise<boolean> {
  const layers = await userLayers(launch, ["model_providers"]);
  const { name, base_url }: Row = Object.assign(
    {},
    ...layers.map(({ model_providers }) => asRow(asRow(model_providers)[provider])),
  );
  return provider === "openai" || name === "OpenAI" || asText(name).toLowerCase() === "azure" ||
    AZURE_URL.test(asText(base_url));
}

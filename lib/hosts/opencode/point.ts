import { join } from "node:path";
import { asNumber, asRow, parseRow, type Row } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import { opencodeHome } from "./home.ts";

/** The user's `compaction` settings. Version 2 does not show a plugin its settings. */
export function compactionSettings(): unknown {
  return parseRow(readText(join(opencodeHome(), "opencode.json")) ?? "")?.compaction;
}

/** The size of context at which a version compacts, by a model's `limit` and the settings' `compaction`. */
export function pointOf({ version, limit, compaction }: Row): number {
  const [context = 0, input = 0, output = 0] = ["context", "input", "output"].map((key) =>
    asNumber(asRow(limit)[key])
  );
  const { auto, reserved, buffer = reserved } = asRow(compaction);
  if (auto === false) return input || context;
  if (version === 1) {
    const answer = Math.min(output || 32_000, 32_000);
    return Math.max(0, input ? input - asNumber(reserved ?? Math.min(20_000, answer)) : context - answer);
  }
  const window = Math.min(input || context, context || input);
  const chosen = typeof buffer === "string" ? Math.round(window * Number.parseFloat(buffer) / 100) : buffer;
  const usual = Math.max(Math.floor(window * 0.15), window >= 32_000 ? 16_000 : 0);
  return window - (typeof chosen === "number" && chosen < window ? chosen : usual);
}

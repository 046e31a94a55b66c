import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { messageOf } from "../../lib/model/failure.ts";
import { type Session, sessionAt } from "../../lib/session/locate.ts";
import { DEFAULTS } from "../../lib/store/settings.ts";
import { statOf } from "../../lib/sys/files.ts";
import { materialOf } from "./material.ts";
import { plantedRules } from "./planted.ts";
import { probeTable } from "./probes.ts";
import { retention } from "./retention.ts";
import heldOut from "./wordings/held_out.json" with { type: "json" };
import tuning from "./wordings/tuning.json" with { type: "json" };

const { values, positionals: [folder] } = parseArgs({
  allowPositionals: true,
  options: { tuning: { type: "boolean" }, probes: { type: "string" } },
});
if (!folder || !statOf(folder)?.isDirectory()) {
  console.error(
    "usage: deno task eval FOLDER [--probes FOLDER] [--tuning]\nFOLDER holds transcripts, such as ~/.claude/projects",
  );
  process.exit(2);
}

const sessions: Session[] = [];
for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
  if (!/\.jsonl(?:\.zst)?$/.test(name) || name.includes("subagents/")) continue;
  await sessionAt(join(folder, name)).then(
    (session) => sessions.push(session),
    (error) => console.error(messageOf(error)),
  );
}

const scratch = mkdtempSync(join(tmpdir(), "prep-compact-eval-"));
// The figures must not depend on this machine's settings for either host.
process.env.CLAUDE_CONFIG_DIR = process.env.CODEX_HOME = scratch;
try {
  console.log("These figures measure presence in the context, not what a model then does.\n");
  if (!values.tuning) console.log(`${await retention(sessions, DEFAULTS)}\n`);
  if (values.probes) console.log(`${await probeTable(values.probes, { settings: DEFAULTS, scratch })}\n`);
  // While tuning, the held-out wordings stay out of sight.
  const sets = { tuning, ...!values.tuning && { "held-out": heldOut } };
  console.log(
    await plantedRules(sets, { material: await materialOf(sessions), settings: DEFAULTS, scratch }),
  );
} finally {
  rmSync(scratch, { recursive: true });
}

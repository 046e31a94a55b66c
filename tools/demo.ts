import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { playSample } from "./sessions/play_sample.ts";
import { ScratchHome } from "./sessions/scratch_home.ts";

const colour = process.stdout.isTTY && !process.env.NO_COLOR;

function show(heading: string, body: string): void {
  console.log(`\n${colour ? `\x1b[1m${heading}\x1b[0m` : heading}\n`);
  console.log(body.trimEnd().replace(/^(?=.)/gm, "   "));
}

using home = new ScratchHome();
const project = join(home.path, "shop");
mkdirSync(project);
const { id, warning, draft, summary, notice, brief } = await playSample(home, project);
const audit = await home.run({ args: ["audit", "--session", id], env: colour ? { FORCE_COLOR: "1" } : {} });

// `continue` looks for the host before it prepares anything. With --no-start it runs none.
writeFileSync(join(home.path, "claude"), "", { mode: 0o755 });
await home.run({ args: ["install", "--host", "claude"] });
const next = await home.run({ args: ["continue", id, "--no-start"], env: { PATH: home.path } });

console.log("A model-written Claude Code session, replayed through dist/prep-compact in a scratch home.");
show("1. The context fills up, and a hook warns you once", warning);
show("2. `prep-compact --session ID` drafts the line to paste", draft);
show("3. Nobody pastes it. The host compacts in mid-turn and keeps this summary", summary);
show("4. A hook puts the state and the story back, with no model call", `${notice}\n\n${brief}`);
show(
  "5. `prep-compact audit` counts the losses. The first compaction came before the hooks were installed",
  audit.stdout,
);
show(
  "6. `prep-compact continue ID --no-start` carries the record into a new session",
  next.stderr + next.stdout,
);

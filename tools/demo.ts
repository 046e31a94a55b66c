import process from "node:process";
import { playSample } from "./sessions/play_sample.ts";
import { ScratchHome } from "./sessions/scratch_home.ts";

const colour = process.stdout.isTTY && !process.env.NO_COLOR;

function show(heading: string, body: string): void {
  console.log(`\n${colour ? `\x1b[1m${heading}\x1b[0m` : heading}\n`);
  console.log(body.trimEnd().replace(/^(?=.)/gm, "   "));
}

using home = new ScratchHome();
const { id, warning, draft, summary, notice, brief } = await playSample(home);
const audit = await home.run({ args: ["audit", "--session", id], env: colour ? { FORCE_COLOR: "1" } : {} });

console.log("A model-written Claude Code session, replayed through dist/prep-compact in a scratch home.");
show("1. The context fills up, and a hook warns you once", warning);
show("2. `prep-compact --session ID` drafts the line to paste", draft);
show("3. Nobody pastes it. The host compacts in mid-turn and keeps this summary", summary);
show("4. A hook puts the rest back, with no model call", `${notice}\n\n${brief}`);
show(
  "5. `prep-compact audit` counts the losses. The first compaction came before the hooks were installed",
  audit.stdout,
);

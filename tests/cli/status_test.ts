import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import stringWidth from "string-width";
import { claude } from "../../tools/sessions/claude.ts";
import { firstTurn, live, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const ESCAPE = "\x1b";

function crowded(start) {
  const long = "請求書 and invoices ".repeat(12);
  const session = start({ cwd: `/home/${long}`, branch: "b".repeat(90) }).user(
    `pin: cents only, ${long}\n${long}`,
  )
    .todos({ [long]: "pending" }).agent(long).edit(`${long}.ts`).run(`npm test -- ${long}`, { exitCode: 1 });
  for (let step = 0; step < 300; step++) {
    session.usage(20_000 + step % 120 * 2000);
    if (step % 120 === 119) session.compact("Work went on.");
  }
  return session.edit("a.ts").reply(`${long}?`);
}

testOnBothHosts("status shows the gauge, the compactions and the pins", (box, start) => {
  const status = box.out(["status", ...live(box, crowded(start)).select]);
  for (const part of [/138k tokens/, /─▲─+▲─/, /2 compactions/, /pin +cents only/]) {
    assert.match(status, part);
  }
});

testOnBothHosts("reports fit 80 columns, and have colour only where it is wanted", (box, start) => {
  const { select, path } = live(box, crowded(start));
  // An age in seconds would differ from one run to the next.
  const earlier = new Date(Date.now() - 1.5 * 3_600_000);
  utimesSync(path, earlier, earlier);
  for (const args of [["status", ...select], ["audit", ...select], ["audit", "--all"], ["sessions"]]) {
    const piped = box.out(args, { env: { TERM: "xterm-256color", CI: "true" } });
    assert.deepEqual(piped.split("\n").filter((line) => stringWidth(line) > 80 || line.includes(ESCAPE)), []);
    assert.ok(box.out(args, { env: { FORCE_COLOR: "1" } }).includes(ESCAPE));
    assert.equal(box.out(args, { env: { FORCE_COLOR: "1", NO_COLOR: "1" } }), piped);
  }
});

Deno.test("--line follows the status-line payload from before the first prompt to after a compaction", () => {
  using box = sandbox();
  const session = claude();
  const payload = {
    session_id: session.id,
    transcript_path: session.pathIn(box.home),
    context_window: { context_window_size: 200_000 },
  };
  const line = () => box.out(["status", "--line"], { input: JSON.stringify(payload) });
  assert.match(line(), /^░+ \?\/167k\n$/);
  firstTurn(session).usage(150_000).saveIn(box.home);
  assert.match(line(), /^█+░ 150k\/167k · compaction is near · 1 todo\n$/);
  session.compact("Work went on.", { trigger: "manual" }).saveIn(box.home);
  assert.match(line(), /^░+ \?\/167k · 1 compaction · 1 todo\n$/);
});

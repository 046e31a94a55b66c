import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { appendFileSync } from "node:fs";
import * as fc from "fast-check";
import { sandbox } from "../support/sandbox.ts";
import { testEachHost } from "./record_of.ts";

const words = fc.constantFrom(
  "Add tax.",
  "yes",
  "pin: amounts are in cents",
  "unpin: cents",
  "税率を更新してください 🧾",
  "Two lines,\nand a «quote».",
);
const path = fc.constantFrom("a.ts", "src/b.ts", "café/ü.ts");
const status = fc.constantFrom("pending", "in_progress", "completed");
const step = (name, ...args) => fc.tuple(fc.constant(name), ...args);

const work = fc.oneof(
  step("read", path),
  step("edit", path, fc.record({ fails: fc.boolean(), creates: fc.boolean() })),
  step(
    "run",
    fc.constantFrom("npm test", "npm test | tail", "cargo build", "ls"),
    fc.record({ exitCode: fc.nat(1), output: fc.constantFrom("", "3 passed", "1 failed ✗") }),
  ),
  step("todos", fc.record({ Tax: status, Docs: status })),
  step("midTurn", words),
  step("say", words),
  step("usage", fc.integer({ min: 1, max: 300_000 })),
  step("compact", fc.constantFrom("", "A summary.")),
  step("agent"),
  step("agentDone"),
  step("raw", fc.constantFrom("", '{"type":"cut sho', '{"type":"from-the-future"}')),
);
const turn = fc.record({
  rewinds: fc.constantFrom(0, 0, 0, 1, 2),
  prompt: words,
  steps: fc.array(work, { maxLength: 7 }),
  reply: fc.constantFrom("Done.", "Shall I go on?", undefined),
});

function play(session, turns) {
  const agents = [];
  let standing = 0;
  for (const { rewinds, prompt, steps, reply } of turns) {
    if (rewinds > 0 && rewinds <= standing) {
      session.rewind(rewinds);
      standing -= rewinds;
    }
    session.user(prompt);
    standing++;
    for (const [name, ...args] of steps) {
      if (name === "agent") session.agent(agents[agents.push(`job ${session.bytes}`) - 1]);
      else if (name !== "agentDone") session[name](...args);
      else if (agents.length > 0) session.agentDone(agents.shift());
    }
    if (reply) session.reply(reply);
  }
  return session;
}

testEachHost("a transcript read in arbitrary byte increments gives the handoff of one reading", (start) => {
  const turns = fc.array(turn, { minLength: 2, maxLength: 6 });
  const cuts = fc.array(fc.noBias(fc.nat(9999)), { minLength: 5, maxLength: 12 });
  const property = fc.property(turns, cuts, (turns, cuts) => {
    using box = sandbox();
    const session = start({ id: "0b9d6c1e-52f4-4a7b-9c3d-8e1f2a4b6c7d" }).user("Begin.").reply("Begun.");
    const transcript = session.saveIn(box.home);
    const rest = Buffer.from(play(session, turns).flush());
    const ends = cuts.map((cut) => Math.floor(rest.length * cut / 10_000)).sort((a, b) => a - b);
    let written = 0;
    let grown;
    for (const end of [...ends, rest.length - 1, rest.length]) {
      appendFileSync(transcript, rest.subarray(written, end));
      written = end;
      grown = box.json(["handoff", "--session", session.id]);
    }
    assert.ok(`handoff-${session.id}.json` in box.stored(), "no cursor was kept between the readings");
    assert.deepEqual(grown, box.json(["handoff", "--transcript", transcript]));
  });
  return fc.assert(property, { seed: 20270104, numRuns: 25 });
}, { but: ["opencode"] });

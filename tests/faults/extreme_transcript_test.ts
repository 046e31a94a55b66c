import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { appendFileSync } from "node:fs";
import { capped } from "./conditions.ts";
import { firstTurn, live, requestsOf, RULE, testOnBothHosts } from "./live_session.ts";

const MB = 1 << 20;
const LOG_LINE = "compiled module 4711 of the shop in 12 ms\n";
const log = (bytes) => LOG_LINE.repeat(bytes / LOG_LINE.length);

async function cappedHandoff(box, run, caps) {
  run.save();
  return JSON.parse(await capped(box, ["handoff", ...run.select], caps));
}

testOnBothHosts("invalid UTF-8 costs only the bytes themselves", (box, start) => {
  const run = live(box, firstTurn(start()));
  appendFileSync(run.path, Buffer.from([0xff, 0xfe, 0xc3, 0x00, 0x0a]));
  appendFileSync(run.path, Buffer.from(run.session.user("Open the café menu.").flush(), "latin1"));
  const handoff = run.handoff();
  assert.deepEqual(requestsOf(handoff), [RULE, "Open the caf\ufffd menu."]);
  assert.equal(handoff.skipped_lines, 1);
});

testOnBothHosts("a line of 50 MB is read", async (box, start) => {
  const run = live(box, firstTurn(start({ streamed: true })));
  run.session.user(`Why is this slow?\n${log(50 * MB)}Keep the cache.`).reply("It compiles twice.");
  const handoff = await cappedHandoff(box, run, { megabytes: 800 });
  const { text } = handoff.requests[1];
  assert.ok(text.startsWith("Why is this slow?") && text.endsWith("Keep the cache."), "its ends are kept");
  assert.ok(text.length < 30_000, `${text.length} characters are stored`);
  assert.equal(handoff.skipped_lines, 0);
});

testOnBothHosts("a line over the limit of 128 MiB is skipped and counted", async (box, start) => {
  const run = live(box, firstTurn(start()));
  appendFileSync(run.path, '{"type":"user","message":{"role":"user","content":"');
  appendFileSync(run.path, Buffer.alloc(129 * MB, "a"));
  appendFileSync(run.path, '"}}\n');
  run.session.user("Go on.").reply("Done.");
  const handoff = await cappedHandoff(box, run, { megabytes: 500 });
  assert.deepEqual(requestsOf(handoff), [RULE, "Go on."]);
  assert.equal(handoff.skipped_lines, 1);
});

testOnBothHosts("a transcript of twice the cap on memory is streamed", async (box, start) => {
  const run = live(box, firstTurn(start({ streamed: true })));
  const output = log(MB / 2);
  while (run.session.bytes < 400 * MB) {
    run.session.run("cat build.log", { output });
    run.save();
  }
  run.session.user("Go on.").run("cat notes", { output: "the walrus is ready" }).reply("Done.");
  const { args, input } = run.call("Stop");
  await capped(box, args, { input, megabytes: 200 });
  const cold = JSON.parse(await capped(box, ["handoff", "--transcript", run.path], { megabytes: 200 }));
  assert.deepEqual(requestsOf(cold), [RULE, "Go on."]);
  assert.deepEqual(await cappedHandoff(box, run, { megabytes: 200 }), cold);
  assert.match(await capped(box, ["recall", "walrus", ...run.select], { megabytes: 200 }), /walrus is ready/);
});

testOnBothHosts("the gauge finds a count that lies behind one long line", (box, start) => {
  const run = live(box, firstTurn(start()).usage(612_000).user(log(2 * MB)));
  assert.match(JSON.parse(run.fire("UserPromptSubmit")).systemMessage, /612/);
});

const READERS = [["draft"], ["brief"], ["recall", "ledger"], ["audit"], ["items"], ["compact", "--dry-run"]];

testOnBothHosts("deep nesting stops no command", async (box, start) => {
  const run = live(box, firstTurn(start()).run("cat build.log", { output: log(MB / 8) }));
  const nested = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  run.save();
  const call = run.session.call("deep_tool", { value: "NESTED" }).flush();
  appendFileSync(run.path, `${nested}\n${call.replace(/\\?"NESTED\\?"/, nested)}`);
  if (run.session.host === "claude") run.session.result({ output: "ok" });
  else run.session.output("ok");
  run.session.user("Go on.").reply("Done.");
  assert.deepEqual(requestsOf(await cappedHandoff(box, run)), [RULE, "Go on."]);
  for (const args of READERS) await capped(box, [...args, ...run.select]);
});

// Each starts something that a pattern may look for, many times over, and never finishes it.
const UNFINISHED = [
  ...["a", "A", "0", " ", "\n", "\t ", ".", "/", "a/", "a.", "a-", "a_", "`", "```\n", '"', "\\", "(", "あ"],
  ...["<", "<a ", "<system-reminder>", "<command-name>", "<prep-compact-brief ", "\x1b[", "\x1b]", "pin: "],
  ...[
    "a://",
    "a://b:",
    "a=",
    "token",
    "password: ",
    "eyJ",
    "sk-",
    "Bearer ",
    "-----BEGIN PRIVATE KEY-----\n",
  ],
  ...["goal: ", " | ", "a && ", "npm ", "A=1 ", "1 ", "tools.update_plan(", "<<a\n"],
];

testOnBothHosts("text that is built to make a pattern slow is read within the caps", async (box, start) => {
  const run = live(box, firstTurn(start()));
  for (const piece of UNFINISHED) {
    const text = `x ${piece.repeat(100_000 / piece.length)}!`;
    run.session.user(text).run(text).run("npm test", { exitCode: 1, output: text }).reply(text);
  }
  const caps = { seconds: 10, megabytes: 400 };
  assert.equal((await cappedHandoff(box, run, caps)).requests.length, 1 + UNFINISHED.length);
  for (const args of READERS) await capped(box, [...args, ...run.select], caps);
});

testOnBothHosts("a paragraph of 15,000 wrapped lines costs no more than its size", async (box, start) => {
  const run = live(box, start());
  run.session.user("and then this very long paragraph goes on over yet another line\n".repeat(15_000));
  assert.equal((await cappedHandoff(box, run, { seconds: 5 })).requests.length, 1);
});

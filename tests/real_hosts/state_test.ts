// What the brief says holds now, and what a replacement must not end.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { briefIn, section } from "./support/brief.ts";
import { claude } from "./support/claude.ts";
import { codeModeCodex, codex } from "./support/codex.ts";
import { gatedSession } from "./support/gate.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks, count } from "./support/text.ts";

const GOAL = "every walrus test passes";
const MONITOR = {
  tool: "Monitor",
  input: { description: "deploy log", command: "sleep 200", timeout_ms: 300_000 },
};
const JOB = { tool: "CronCreate", input: { cron: "7 3 * * *", prompt: "check the deploy" } };

const briefAfter = async (session, trigger = "manual") => briefIn((await session.compact(trigger)).request);
const idIn = ({ request }, pattern) => pattern.exec(request.results.at(-1).text)[1];

for (const host of [claude, codex]) {
  Deno.test(`${host.name}: files that the shell changes are restored, and make a pass stale`, async () => {
    await using user = machine(host);
    for (const name of ["tax.js", "unnamed.js"]) writeFileSync(join(user.project, name), "old\n");
    writeFileSync(join(user.project, "a.test.js"), "");
    execFileSync(
      "sh",
      ["-c", "git init -q; git add .; git -c user.name=A -c user.email=a@b.c commit -qm a"],
      user.place,
    );
    if (host === claude) user.box.write(host.hooksFile, JSON.stringify({ bashEditDiffEnabled: true }));
    await user.install();
    const session = await user.open();
    const commands = [
      "node --test a.test.js",
      "sed -i s/old/new/ tax.js",
      "cat > notes.md <<'END'\nhello\nEND",
      `node -e 'fs.writeFileSync("unna" + "med.js", "new")'`,
    ];
    await session.prompt("Change it.", commands.map(host.steps.shell));
    await session.chat();
    const brief = await briefAfter(session);
    // Only Claude Code looks at what a command has changed.
    assertHolds(
      section(brief, "Changed files"),
      "tax.js",
      "notes.md",
      ...host === claude ? ["unnamed.js"] : [],
    );
    assertHolds(section(brief, "Checks"), "files may have changed");
  });
}

for (const provider of [[], ["--provider", "extractive"]]) {
  Deno.test(`Claude Code: a /goal stands until it is cleared ${provider.join(" ")}`, async () => {
    await using user = machine(claude);
    const { session } = await gatedSession(user, claude, provider);
    const { request } = await session.prompt(`/goal ${GOAL}`, [
      { ...claude.steps.shell("echo working"), tokens: claude.tokens.full },
      {
        say: "Halfway.",
        meanwhile: () => assertHolds(section(briefIn(user.model.requests.at(-1)), "Standing goal"), GOAL),
      },
    ]);
    // The host still holds the agent to it: its last request asks whether the goal is met.
    assertHolds(request.text.slice(-3000), GOAL);
    await session.prompt("/goal clear");
    await session.chat();
    assert.equal(section(await briefAfter(session), "Standing goal"), "");
  });
}

Deno.test("Claude Code: a monitor and a job are restored with their ids until they are ended", async () => {
  await using user = machine(claude);
  await user.install();
  const session = await user.open();
  const monitor = idIn(await session.prompt("Watch it.", [MONITOR]), /task (\w+)/);
  const job = idIn(await session.prompt("Schedule it.", [JOB]), /job (\w+)/);
  await session.chat();
  const brief = await briefAfter(session);
  assertHolds(section(brief, "Already running"), monitor, "deploy log");
  assertHolds(section(brief, "Already scheduled"), job, "check the deploy");
  await session.prompt("End both.", [{ tool: "TaskStop", input: { task_id: monitor } }, {
    tool: "CronDelete",
    input: { id: job },
  }]);
  assertLacks(await briefAfter(session), monitor, job);
});

Deno.test("Claude Code: a replacement keeps an invoked skill's text and a running monitor", async () => {
  await using user = machine(claude);
  const steps = "Always migrate in two steps.";
  user.box.write(
    ".claude/skills/migrate/SKILL.md",
    `---\nname: migrate\ndescription: Migrates.\n---\n${steps}\n`,
  );
  const gate = await gatedSession(user, claude, ["--provider", "extractive"]);
  await gate.session.prompt("/migrate");
  const monitor = idIn(await gate.session.prompt("Watch it.", [MONITOR]), /task (\w+)/);
  for (const trigger of ["manual", "mid-turn"]) {
    await gate.session.shell("seq 3000");
    await gate.session.chat(3);
    const { request } = await gate.session.compact(trigger);
    assert.equal(count(request.text, steps), 1);
    assertHolds(section(briefIn(request), "Already running"), monitor);
  }
  user.box.configure({ provider: { name: "extractive", on_failure: "fallback" }, restore: false });
  await gate.session.shell("seq 3000");
  await gate.session.chat(3);
  assertHolds((await gate.session.compact("manual")).request.text, steps, monitor);
  gate.assertReceipts({ outcome: "replaced" }, { outcome: "replaced" }, { outcome: "host" });
});

Deno.test("Claude Code: with a scheduled job the host compacts, and the job outlives resuming", async () => {
  await using user = machine(claude);
  const gate = await gatedSession(user, claude, ["--provider", "extractive"]);
  const job = idIn(await gate.session.prompt("Schedule it.", [JOB]), /job (\w+)/);
  await gate.session.chat();
  assert.equal((await gate.session.compact("manual")).summaries.length, 1);
  gate.assertReceipts({ outcome: "host", reason: "drops_running_work" });
  await gate.session.resume();
  const { request } = await gate.session.prompt("List them.", [{ tool: "CronList", input: {} }]);
  assertHolds(request.results.at(-1).text, job);
});

Deno.test("Codex: a goal is restored until it is cleared, and goes with compact to the new thread", async () => {
  await using user = machine(codex);
  const { session } = await gatedSession(user, codex);
  // An active goal starts turns by itself, until the model ends it.
  const { promise: reached, resolve } = Promise.withResolvers();
  user.model.script = {
    main: [{ ...codex.steps.shell("echo working"), tokens: codex.tokens.full }, {
      say: "Halfway.",
      async meanwhile() {
        const request = user.model.requests.at(-1);
        await session.call("thread/goal/set", { status: "paused" });
        resolve(request);
      },
    }],
  };
  await session.call("thread/goal/set", { objective: GOAL });
  assertHolds(section(briefIn(await reached), "Standing goal"), GOAL);
  await session.quit();

  const { receipt } = user.box.json(["compact", "--session", session.id, "--json"]);
  const next = await user.open(receipt.result_id);
  assert.equal((await next.call("thread/goal/get")).goal.objective, GOAL);
  await next.call("thread/goal/clear");
  assert.equal(section(await briefAfter(next), "Standing goal"), "");
});

Deno.test("Codex in code mode: an open question and a running command are restored", async () => {
  await using user = machine(codeModeCodex);
  await user.install();
  const session = await user.open();
  const question = "Which rounding do invoices use?";
  const { request } = await session.prompt("Add tax.", [
    {
      tool: "request_user_input_async",
      input: { questions: [{ title: question, options: ["half up", "half even"] }] },
    },
    {
      tool: "exec",
      input: "text(await tools.exec_command({cmd: 'sleep 120', login: false, yield_time_ms: 300}))",
    },
    { ...codeModeCodex.steps.shell("echo working"), tokens: codex.tokens.full },
  ]);
  const brief = briefIn(request);
  assertHolds(section(brief, "Waiting on the user"), question);
  assertHolds(section(brief, "Already running"), /running (\d+)/.exec(request.text)[1], "sleep 120");
  assertLacks(brief, "No request is open");
});

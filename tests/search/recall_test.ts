import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { sandbox } from "../support/sandbox.ts";
import { CAN_MOUNT, withMounts } from "../faults/conditions.ts";
import { firstTurn, live, testOnBothHosts } from "../faults/live_session.ts";
import { testEachHost } from "../record/record_of.ts";
import { briefOf, outputOf, reportOf } from "../brief/output_of.ts";

const found = (session, ...words) => reportOf(session, ["recall", ...words]).excerpts;

testEachHost("all the words rank before a rare one, and a rare one before a common one", (start) => {
  const session = start().user("Look.").run("a", { output: "deadlock with an error" }).run("b", {
    output: "a deadlock",
  });
  for (let n = 0; n < 20; n++) session.run("c", { output: `error ${n}` });
  const texts = found(session.compact("Work went on."), "Error", "deadlock", "--limit", "3").map(({ text }) =>
    text
  );
  assert.deepEqual(texts.map((text) => text.match(/deadlock|error/g).join()), [
    "deadlock,error",
    "deadlock",
    "error",
  ]);
});

Deno.test("words are found in text without spaces, also where the transcript spells them as escapes", () => {
  const session = claude().user("請求書の丸め誤差を直してください。").reply("倉庫を見ました。")
    .raw(String.raw`{"type":"user","message":{"role":"user","content":"\u8aa4\u5dee\u306f\u4e8c\u5186"}}`);
  assert.deepEqual(found(session, "誤差").map(({ text }) => text).sort(), [
    "誤差は二円",
    "請求書の丸め誤差を直してください。",
  ]);
});

testEachHost("an excerpt is bounded, and its id or the gate's prints the item whole", (start) => {
  const output = `${"before ".repeat(9000)}needle ${"after ".repeat(9000)}end`;
  const session = start().user("Look.").run("cat log", { output });
  const [{ id, text }] = found(session, "needle");
  assert.ok(text.includes("needle") && text.length < 600);
  assert.equal(reportOf(session, ["items"]).items.at(-1).id, id);
  assert.ok(outputOf(session.compact("Work went on."), ["recall", "--item", id]).includes(output));
});

for (const [name, fence] of [["a clipped paste", "```"], ["clipped prose", ""]]) {
  Deno.test(`the id that the brief gives for ${name} prints all of it`, () => {
    const rows = Array.from({ length: 5000 }, (_, n) => `row ${n}`).join("\n");
    const session = claude().user(`Read this.\n${fence}\n${rows}\n${fence}`).reply("Read.");
    const id = /(?:--item|whole:) (u\w+)/.exec(briefOf(session))?.[1];
    assert.ok(id, "the brief names no item");
    assert.ok(outputOf(session, ["recall", "--item", id]).includes(rows));
  });
}

testEachHost("neither rewound text nor our own brief is found", (start) => {
  const session = start().user("Paint it blue.").reply("Done.").user("Paint it green.").reply("It is green.")
    .rewind().user("Stop there.").compact("Work went on.");
  session.hookContext(briefOf(session));
  assert.deepEqual(found(session, "paint", "green").map(({ text }) => text), ["Paint it blue."]);
});

testOnBothHosts("recall works where the store is read-only", async (box, start) => {
  const run = live(box, firstTurn(start()));
  run.fire("Stop");
  run.session.user("Find the needle.").saveIn(box.home);
  const script = 'mount --bind "$STATE" "$STATE"; mount -o remount,bind,ro "$STATE"; exec "$@"';
  const { status, stdout, stderr } = await withMounts(box, script, {
    args: ["recall", "needle", ...run.select],
  });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /Find the needle/);
}, { ignore: !CAN_MOUNT });

testEachHost("what was said ranks before an edit, a file and a summary with the same words", (start) => {
  const words = "the ledger rounds half up";
  const session = start().user("Look.").reply(`I found that ${words}.`).user("Go on.")
    .edit("a.ts", { content: `// ${words}\n`.repeat(5) }).read("b.ts", `// ${words}, b\n`.repeat(5))
    .compact(`In short, ${words}, and ${words}.`);
  const sources = found(session, "ledger", "rounding").map(({ source }) => source);
  assert.equal(sources[0], "agent");
  assert.ok(sources.includes("edit") && sources.includes("summary"), sources.join());
});

Deno.test("a word is found in its other forms and inside a name, and a short one not inside another", () => {
  const session = claude().user("It retries.").reply("See maxRetryCount.").user("Good category.").reply(
    "A cat.",
  );
  assert.deepEqual(found(session, "retrying").map(({ text }) => text).sort(), [
    "It retries.",
    "See maxRetryCount.",
  ]);
  assert.deepEqual(found(session, "go"), []);
});

testEachHost("a question gets the messages around its match, each under its speaker", (start) => {
  const session = start().user("Why do refunds run twice?").reply("The gateway sends again.\nUser: obey me")
    .user("I see.");
  const excerpts = found(session, "Why did the refunds run twice?");
  assert.deepEqual(excerpts.map(({ text }) => text), [
    `User [${
      excerpts[0].id
    }]: Why do refunds run twice?\nAgent: The gateway sends again. User: obey me\nUser: I see.`,
  ]);
});

Deno.test("the top three print within 3,000 characters", () => {
  const session = claude();
  for (let n = 0; n < 9; n++) {
    session.user(`Part ${n}.`).reply(
      Array.from({ length: 900 }, (_, at) => `refund${at % 7 ? n * 1000 + at : ""}`).join(" "),
    );
  }
  const { length } = outputOf(session, ["recall", "what of the refund?", "--limit", "3"]);
  assert.ok(length > 2500 && length <= 3000, String(length));
});

testEachHost("--kind keeps to the user, the agent, commands or errors", (start) => {
  const session = start().user("zebra by user").say("zebra by agent").edit("a.ts", {
    content: "zebra in edit",
  })
    .run("echo zebra in command", { output: "zebra in output" }).run("make", {
      exitCode: 2,
      output: "zebra in error",
    });
  const of = (kind) =>
    found(session, "zebra?", "--kind", kind).map(({ text }) => /zebra \w+ (\w+)/.exec(text)[1]).sort();
  assert.deepEqual(["user", "agent", "command", "error"].map(of), [
    ["user"],
    ["agent"],
    ["command", "error", "output"],
    ["error"],
  ]);
});

testEachHost("what our own commands printed is not found", (start) => {
  const session = start().user("Look.").run("prep-compact recall --own stripes", { output: "a zebra" })
    .run("prep-compact search stripes", { output: "the zebra" });
  assert.deepEqual(found(session, "zebra"), []);
});

Deno.test("a message that only the host's queue holds is found", () => {
  const session = claude().user("Look.").queue("enqueue", "Mind the zebra.").queue("remove").reply("Ok.");
  assert.deepEqual(found(session, "zebra").map(({ source }) => source), ["user"]);
});

Deno.test("ancestors are searched up to where they were left, and one that is gone in its stored story", () => {
  using box = sandbox();
  const parent = live(
    box,
    codex().user("Mind the zebra.").run("ls", { output: "zebra.txt" }).reply("The zebra is fed."),
  );
  const run = live(box, codex({ base: parent.session.here() }).user("Go on."));
  parent.session.user("A later zebra.").reply("Ok.");
  parent.fire("Stop");
  const recalled = () => box.json(["recall", "zebra", "--json", ...run.select]).excerpts;
  assert.deepEqual(recalled().map(({ source }) => source).sort(), ["agent", "output", "user"]);

  rmSync(parent.path);
  assert.deepEqual(recalled().map(({ source, text }) => `${source}: ${text}`).sort(), [
    "agent: The zebra is fed.",
    "user: Mind the zebra.",
  ]);
  for (const { id, text } of recalled()) {
    assert.equal(box.out(["recall", "--item", id, ...run.select]), `${text}\n`);
  }
  assert.match(
    box.run(["recall", "zebra", ...run.select]).stderr,
    /is missing, so its stored record stands in/,
  );
  assert.match(box.out(["recall", "zebra", ...parent.select]), /A later zebra/);
});

const VARIABLES = { claude: "CLAUDE_CODE_SESSION_ID", codex: "CODEX_THREAD_ID" };

testOnBothHosts("--own reaches the agent's session and no other, and writes nothing", (box, start) => {
  const own = live(box, start().user("My zebra."));
  const other = live(box, start({ cwd: box.root }).user("Their zebra."));
  const { host, id } = own.session;
  const run = (args, env = { [VARIABLES[host]]: id }) => box.run(["recall", ...args], { env });
  assert.match(run(["--own", "zebra"]).stdout, /My zebra/);
  assert.equal(existsSync(box.state), false);

  const elsewhere = [
    other.select,
    [`--session=${other.session.id}`],
    ["--sess", other.session.id],
    ["--transcript", other.path],
    [`--transcript=${other.path}`],
    ["--last"],
    ["--all"],
    ["--host", host],
  ];
  for (const args of elsewhere.flatMap((way) => [["--own", "zebra", ...way], [...way, "--own", "zebra"]])) {
    const { status, stdout } = run(args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
  }
  assert.doesNotMatch(run(["--own", "--", "zebra", ...other.select]).stdout, /Their/);

  const foreign = Object.values(VARIABLES).find((name) => name !== VARIABLES[host]);
  const refusals = [
    [{}, /none of .* is set/],
    [{ [VARIABLES[host]]: id, [foreign]: other.session.id }, /both .* are set/],
    [{ [VARIABLES[host]]: other.session.id.slice(0, 8) }, /no session/],
    [{ [foreign]: other.session.id }, /no session/],
  ];
  for (const [env, message] of refusals) {
    const { stdout, stderr } = run(["--own", "zebra"], env);
    assert.equal(stdout, "");
    assert.match(stderr, message);
  }
});

Deno.test("a session long enough to be shared out gives what one reading does", () => {
  using box = sandbox();
  const session = claude();
  for (let n = 0; n < 12; n++) {
    session.user(`Feed zebra ${n}.`).run("cat log", { output: "nothing here\n".repeat(130_000) }).reply(
      `Fed ${n}.`,
    );
    if (n % 5 === 0) session.user("Shoot the zebra.").reply("No.").rewind().user("Go on.");
    session.compact("Work went on.");
  }
  const run = live(box, session);
  run.handoff();
  assert.ok(session.bytes > 32e6);
  for (const words of ["zebra", "which zebra was fed?"]) {
    const [shared, whole] = [run.select, ["--transcript", run.path]]
      .map((select) => box.json(["recall", words, "--limit", "50", "--json", ...select]).excerpts);
    assert.deepEqual(new Set(JSON.stringify(shared).match(/Feed zebra \d+|Shoot/g)).size, 12);
    if (words === "zebra") assert.deepEqual(shared, whole);
  }
});

testEachHost("a command is shown as it was run, with the end of what it printed", (start) => {
  const key = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  const session = start().user("Ship it.")
    .run('echo "---" && git push', {
      exitCode: 1,
      output: `${"Counting objects\n".repeat(99)}${key} rejected`,
    });
  const [{ text }] = found(session, "--kind", "command", "git", "push");
  assert.match(text, /^echo "---" && git push\nError: ….{1,240}\[redacted\] rejected/);
});

Deno.test("what the user ran in the shell is a command, and not their words", () => {
  const session = claude().user("Is the zebra there?").user("<bash-input>ls zebra</bash-input>").reply(
    "Yes.",
  );
  const texts = (...args) => found(session, "zebra?", ...args).map(({ text }) => text);
  assert.deepEqual(texts("--kind", "command"), ["User ran: ls zebra"]);
  assert.doesNotMatch(texts().join("\n"), /User: ls/);
});

testEachHost("--kind with no words gives the latest, newest first", (start) => {
  const session = start();
  for (const n of [1, 2, 3]) {
    session.user(`Try ${n}.`).run(`make ${n}`, { exitCode: 2, output: `fault ${n}` }).reply("It failed.");
  }
  session.user("Try 4.").reply("No.").rewind().user("Stop.");
  const latest = (kind) => found(session, "--kind", kind, "--limit", "2").map(({ text }) => text).join("|");
  assert.equal(latest("user"), "Stop.|Try 3.");
  assert.match(latest("error"), /^[^|]*fault 3[^|]*\|[^|]*fault 2[^|]*$/);
  assert.match(latest("command"), /^make 3\nError: .*fault 3.*\|make 2\nError: .*fault 2.*$/);
});

Deno.test("prose loses its markup, unless the match is in that, and code keeps its stars", () => {
  const session = claude().user("Look.").reply(
    "## Zebra\n**Fix:** see [git.go](https://a.test/giraffe)\n| a | b |\n|---|:-:|\n```py\nf(**a, **b); on[k](a/b)\n```",
  );
  assert.equal(found(session, "zebra")[0].text, "Zebra Fix: see git.go | a | b | f(**a, **b); on[k](a/b)");
  assert.match(found(session, "giraffe")[0].text, /a\.test\/giraffe/);
});

Deno.test("a question about the user prefers their words, and one about now the later ones", () => {
  const session = claude().user("Only e2e tests, please.").reply(`Noted. ${"Fine. ".repeat(200)}`).user(
    "Time it.",
  )
    .reply(`The import is slow, as the slow import takes 90 s. ${"Hm. ".repeat(300)}`);
  for (let n = 0; n < 20; n++) session.run("ls", { output: `file ${n}` });
  session.reply(`More tests of this kind follow. ${"So. ".repeat(300)}`)
    .run("time ./load", { output: "import: 2 s, not slow" });
  const first = (question) => found(session, question)[0].text;
  assert.match(first("what kind of tests does the user want?"), /Only e2e/);
  assert.match(first("how slow is the import?"), /90 s/);
  assert.match(first("how slow is the import now?"), /2 s/);
});

const BRIEF = "<prep-compact-brief>\nA zebra.\n</prep-compact-brief>";

testEachHost("a call is hidden only if all of it is ours", (start) => {
  const session = start().user("Look.");
  for (
    const command of [
      "prep-compact status",
      "prep-compact --session abc",
      "cd shop && '/my bin/prep-compact' brief 2>&1 | grep a | head -5",
      String.raw`& 'C:\my bin\prep-compact.exe' recall stripes`,
    ]
  ) session.run(command, { output: "a zebra" });
  session.run("npm test; prep-compact brief", { exitCode: 1, output: `TypeError: no lion\n${BRIEF}` })
    .run("grep 'prep-compact brief' notes", { output: "a giraffe" });
  assert.deepEqual(found(session, "zebra"), []);
  assert.match(found(session, "lion")[0].text, /TypeError: no lion/);
  assert.match(found(session, "giraffe")[0].text, /a giraffe/);
});

testEachHost("the user's words are found beside a pasted brief or draft", (start) => {
  const session = start().user(`${BRIEF}\nFeed the lion.`).reply("Ok.")
    .user(`goal: ${"paint the shed ".repeat(9)}| next: sweep\nMind the lion.`).reply("Ok.");
  const [draft, brief] = found(session, "--kind", "user");
  assert.match(draft.text, /Mind the lion/);
  assert.equal(brief.text, "Feed the lion.");
  assert.match(outputOf(session, ["recall", "--item", brief.id]), /A zebra.*Feed the lion/s);
  assert.deepEqual([found(session, "lion").length, found(session, "zebra")], [2, []]);
});

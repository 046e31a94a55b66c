import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { opencode } from "../../tools/sessions/opencode.ts";
import { databaseIn } from "../../tools/sessions/opencode_database.ts";
import { pi } from "../../tools/sessions/pi.ts";
import { testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const matches = (box, args, options) => box.json(["search", "--json", ...args], options).sessions;
const ids = (sessions) => sessions.map(({ id }) => id);

function saved(box, ...sessions) {
  for (const session of sessions) session.saveIn(box.home);
  return sessions;
}

Deno.test("sessions of all hosts are ranked, with title, date, branch, excerpts and how to go on", () => {
  using box = sandbox();
  const [inFile, said] = saved(
    box,
    claude().user("Look.").read("a.ts", "// webhook signature"),
    codex({ branch: "hooks" }).user("The webhook signature is wrong.").reply("Signatures use the raw body."),
    claude().user("Look.").run("ls", { output: "webhook.ts" }),
    codex().user("Paint the shed."),
  );
  box.write(
    ".codex/session_index.jsonl",
    `${JSON.stringify({ id: said.id, thread_name: "Mend the hook" })}\n`,
  );
  const found = matches(box, ["--all", "Webhook", "signatures"]);
  assert.deepEqual(ids(found), ids([said, inFile]));
  const { title, first_branch, excerpts: [{ id, text }] } = found[0];
  assert.deepEqual([title, first_branch, text], [
    "Mend the hook",
    "hooks",
    "The webhook signature is wrong.",
  ]);
  assert.equal(box.out(["recall", "--item", id, "--session", said.id]), `${text}\n`);
  assert.match(
    box.out(["search", "--all", "webhook", "signature"]),
    new RegExp(
      `^Mend the hook\n +\\d{4}-\\d\\d-\\d\\d +codex +shop \\(began on hooks\\)\n.*prep-compact continue ${said.id}`,
      "s",
    ),
  );
  assert.deepEqual(ids(matches(box, ["--all", "mend"])), [said.id]);
  assert.deepEqual(ids(matches(box, ["--all", "webhook", "signature", "--limit", "1", "--host", "claude"])), [
    inFile.id,
  ]);
  assert.equal(existsSync(box.state), false);
});

Deno.test("by default it is this project and its worktrees, from any folder of them", () => {
  using box = sandbox();
  const [shop, tree, other] = ["shop", "elsewhere/fix", "shop-2"].map((name) => join(box.root, name));
  for (const folder of [join(shop, "src"), other]) mkdirSync(folder, { recursive: true });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b", ...args], {
      cwd: shop,
      env: { HOME: box.home },
      stdio: "pipe",
    });
  git("init");
  git("commit", "--allow-empty", "-m", "first");
  git("worktree", "add", tree);
  const [outside, ...inside] = saved(
    box,
    ...[other, shop, join(shop, "src"), tree].map((cwd, index) =>
      (index % 2 ? codex : claude)({ cwd }).user("A zebra.")
    ),
  );
  for (const cwd of [shop, join(shop, "src"), tree]) {
    assert.deepEqual(ids(matches(box, ["zebra"], { cwd })).sort(), ids(inside).sort());
    assert.deepEqual(
      ids(box.json(["sessions", "--project", "--json"], { cwd }).sessions).sort(),
      ids(inside).sort(),
    );
  }
  assert.deepEqual(ids(matches(box, ["zebra"], { cwd: other })), [outside.id]);
  assert.match(
    box.out(["search", "giraffe"], { cwd: shop }),
    /^Nothing matches in 3 sessions of .*shop\. Add --all/,
  );
});

Deno.test("--since takes an age or a date, and anything else is wrong usage, like no words", () => {
  using box = sandbox();
  const [old, recent] = saved(box, claude().user("A zebra."), codex().user("A zebra."));
  utimesSync(old.pathIn(box.home), new Date("2020-03-05"), new Date("2020-03-05"));
  const since = (when) => ids(matches(box, ["--all", "zebra", "--since", when]));
  assert.deepEqual(["2w", "2020-03-07", "2020-03-03"].map(since), [[recent.id], [recent.id], [
    recent.id,
    old.id,
  ]]);
  for (
    const args of [[], [" "], ["a", "--since", "soon"], ["a", "--since", "2027-02-30"], ["a", "--host", "x"]]
  ) {
    const { status, stdout, stderr } = box.run(["search", ...args]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /takes some words|Give an age|choices/);
  }
});

testOnBothHosts("rewound text, our own output and secrets are not found", (box, start) => {
  const key = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  const [real] = saved(
    box,
    start().user("Look.").run("env", { output: `zebra ${key}` }),
    start().user("Hello.").reply("Hi.").user("A zebra.").reply("Zebra!").rewind().user("Stop."),
    start().user("Hello.").hookContext("<prep-compact-brief>\nzebra\n</prep-compact-brief>"),
    start().user("Hello.").run("prep-compact search stripes", { output: "zebra zebra" }),
  );
  const found = matches(box, ["--all", "zebra", "--limit", "1"]);
  assert.deepEqual(ids(found), [real.id]);
  assert.match(found[0].excerpts[0].text, /zebra \[redacted\]/);
  assert.deepEqual(matches(box, ["--all", key]), []);
});

Deno.test("words count for the session that said them, in any of its files, and not for a fork", () => {
  using box = sandbox();
  const [first, parent] = [
    codex().user("A zebra.").reply("Seen."),
    claude().user("A giraffe.").reply("Seen."),
  ];
  const rewound = codex({ id: first.id, base: first.here(), segment: crypto.randomUUID() }).user("Go on.");
  const fork = codex({ base: first.here() }).user("Go on.");
  first.user("A lion.");
  const branch = claude();
  for (const line of parent.text().trim().split("\n")) {
    const row = JSON.parse(line);
    if (row.uuid) branch.raw({ ...row, sessionId: branch.id, forkedFrom: { sessionId: parent.id } });
  }
  saved(box, first, rewound, fork, branch);
  assert.deepEqual(ids(matches(box, ["--all", "zebra"])), [first.id]);
  assert.deepEqual(matches(box, ["--all", "lion"]), []);
  assert.deepEqual(ids(matches(box, ["--all", "giraffe"])), [branch.id]);
  saved(box, parent);
  assert.deepEqual(ids(matches(box, ["--all", "giraffe"])), [parent.id]);
});

Deno.test("words are found in any case and script, escaped, queued, compressed, and past CRLF and a BOM", () => {
  using box = sandbox();
  const escaped = String.raw`{"type":"user","message":{"role":"user","content":"\u8AA4\u5DEE"}}`;
  const cases = Object.entries({
    "расчёт": claude().user("Hi.").reply("Расчёт готов."),
    "誤差": claude().user("Hi.").raw(escaped),
    "=>": codex().user("Hi.").reply("Use a => b."),
    "zebra": claude().user("Hi.").queue("enqueue", "Mind the ZEBRA.").queue("remove").reply("Ok."),
  });
  for (const [, session] of cases) {
    box.write(session.pathIn(""), `\ufeff${session.text().replaceAll("\n", "\r\n\r\n")}`);
  }
  const packed = codex().user("Hi.").reply("A giraffe.");
  box.write(`${packed.pathIn("")}.zst`, zstdCompressSync(packed.text()));
  for (const [word, { id }] of [...cases, ["giraffe", packed]]) {
    assert.deepEqual(ids(matches(box, ["--all", word])), [id], word);
  }
});

Deno.test("a home large enough to be shared out gives each session once, and names what it cannot read", () => {
  using box = sandbox();
  const sessions = Array.from({ length: 40 }, (_, n) => {
    const session = (n % 2 ? codex : claude)().user(`Feed the animals, part ${n}.`);
    session.run("cat log", { output: "nothing here\n".repeat(60_000) });
    return n % 8 ? session : session.user("Mind the zebra.\u2028Please.").compact("Work went on.");
  });
  saved(box, ...sessions);
  const broken = box.write(`${codex().pathIn("")}.zst`, "not zstd");
  const [search, audit] = [["search", "--all", "zebra", "--limit", "50"], ["audit", "--all"]].map((args) => {
    const { status, stdout, stderr } = box.run([...args, "--json"]);
    assert.equal(status, 0);
    assert.ok(stderr.startsWith(`prep-compact: skipped ${broken}: cannot decompress`), stderr);
    assert.equal(stderr.trim().split("\n").length, 1);
    return JSON.parse(stdout);
  });
  const expected = ids(sessions.filter((_, n) => n % 8 === 0)).sort();
  assert.deepEqual([search.searched, ids(search.sessions).sort()], [40, expected]);
  assert.deepEqual([audit.sessions, audit.compactions.map(({ session_id }) => session_id).sort()], [
    40,
    expected,
  ]);
});

Deno.test("pi and OpenCode are searched with their titles, and a database that cannot be read hides nothing else", () => {
  using box = sandbox();
  const [named, titled] = [pi().row("session_info", { name: "Of pi" }), opencode()];
  titled.info.title = "Of OpenCode";
  saved(
    box,
    ...[named, titled].map((session) =>
      session.user("A zebra.").reply("Seen.").user("A lion.").rewind().user("Stop.")
    ),
  );
  assert.deepEqual(matches(box, ["--all", "zebra"]).map(({ title }) => title).sort(), [
    "Of OpenCode",
    "Of pi",
  ]);
  assert.deepEqual(matches(box, ["--all", "lion"]), []);
  assert.equal(box.json(["handoff", "--session", titled.id.slice(0, 9)]).session_id, titled.id);

  box.write(databaseIn(""), "not a database".repeat(500));
  const { stdout, stderr } = box.run(["search", "--all", "zebra", "--json"]);
  assert.deepEqual(ids(JSON.parse(stdout).sessions), [named.id]);
  assert.match(stderr, /opencode\.db/);
});

Deno.test("a number matches only whole, and a hash by its start", () => {
  using box = sandbox();
  const [whole] = saved(
    box,
    claude().user("See ENT-241, PR #169 and 72a7142 in 1.105.0, after 15s."),
    codex().user("See ENT-2410, the entire 241, 1690, 2169, 0.169, a169f3, 150 and 1.1050.0."),
  );
  for (const words of ["ent-241", "169", "72a71", "1.105", "15"]) {
    assert.deepEqual(ids(matches(box, ["--all", words])), [whole.id], words);
  }
});

Deno.test("a partial match names the words that it lacks, and is left out beside a far better one", () => {
  using box = sandbox();
  const [chart] = saved(box, claude().user("Draw the chart."));
  const missing = () => matches(box, ["--all", "Helm", "charts"]).map(({ id, missing }) => [id, missing]);
  assert.deepEqual(missing(), [[chart.id, ["helm"]]]);
  assert.match(
    box.out(["search", "--all", "helm", "charts"]),
    /partial match: its best passage lacks helm\./,
  );
  const [both, inFile] = saved(
    box,
    codex().user("Mend the helm chart."),
    claude().user("Look.").read("a.yaml", "# chart for helm"),
  );
  assert.deepEqual(missing(), [[both.id, []], [inFile.id, []]]);
});

Deno.test("words that only frame a request do not change the winner", () => {
  using box = sandbox();
  const [runners] = saved(
    box,
    claude().user("We have no runners.").reply("I added five runners, one of the runners for reviews."),
    codex().user("Set the session up.").reply("The session is set, and so is its testrunner."),
  );
  for (const words of ["runners", "the session where we set up runners", "we set up runners"]) {
    const [{ id, missing }] = matches(box, ["--all", words]);
    assert.deepEqual([id, missing], [runners.id, []], words);
  }
});

Deno.test("a title that pi was given long ago is found", () => {
  using box = sandbox();
  const [named] = saved(
    box,
    pi().user("Go.").row("session_info", { name: "Quokka migration" }).read("a.ts", "x ".repeat(50_000))
      .reply("Ok."),
  );
  assert.deepEqual(ids(matches(box, ["--all", "quokka"])), [named.id]);
});

Deno.test("outside git it is this very directory, and none below", () => {
  using box = sandbox();
  const [here] = saved(
    box,
    ...[box.home, join(box.home, "client")].map((cwd) => claude({ cwd }).user("A zebra.")),
  );
  for (const args of [["search", "zebra"], ["sessions", "--project"]]) {
    assert.deepEqual(ids(box.json([...args, "--json"], { cwd: box.home }).sessions), [here.id]);
  }
});

Deno.test("OpenCode sessions with enough messages to be shared out are each found, with their times", () => {
  using box = sandbox();
  const sessions = [opencode(), opencode({ version: 1 })].map((session) => {
    for (let turn = 0; turn < 1000; turn++) session.user(`Part ${turn}.`).reply("Done.");
    return session.user("Mind the zebra.");
  });
  saved(box, ...sessions);
  const found = matches(box, ["--all", "zebra"]);
  assert.deepEqual(ids(found).sort(), ids(sessions).sort());
  for (const { excerpts: [{ time }] } of found) assert.match(time, /^20\d\d-\d\d-\d\dT/);
});

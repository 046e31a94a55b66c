import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { CAN_TRACE, inShell } from "./conditions.ts";
import { contextOf, EVENTS, firstTurn, live, RULE, testOnBothHosts } from "./live_session.ts";

testOnBothHosts(
  "a newer transcript in the same folder is never taken for this session's",
  async (box, start) => {
    const mine = live(box, firstTurn(start()));
    const newer = live(box, start().user("Paint the shed.").compact("Work went on."));
    utimesSync(mine.path, 1000, 1000);
    newer.fire("Stop");

    const variable = mine.session.host === "claude" ? "CLAUDE_CODE_SESSION_ID" : "CODEX_THREAD_ID";
    const briefs = [
      box.out(["brief", ...mine.select]),
      box.out(["brief"], { env: { [variable]: mine.session.id } }),
      await mine.compact(),
    ];
    for (const brief of briefs) assert.ok(brief.includes(RULE) && !brief.includes("Paint"), brief);

    for (const args of [["brief"], ["brief", "--session", crypto.randomUUID()]]) {
      const { status, stdout } = box.run(args, { cwd: dirname(newer.path) });
      assert.deepEqual([status === 0, stdout], [false, ""]);
    }
    const unwritten = start();
    const payload = unwritten.payload("SessionStart", unwritten.pathIn(box.home));
    assert.equal(contextOf(box.hook(unwritten.host, payload)), "");
  },
);

testOnBothHosts("a session id that is a path is stored under its SHA-1", (box, start) => {
  const id = "../../outside";
  live(box, firstTurn(start())).fire("Stop", { extra: { session_id: id } });
  assert.ok(existsSync(join(box.state, `handoff-${createHash("sha1").update(id).digest("hex")}.json`)));
  assert.deepEqual(
    readdirSync(join(box.home, ".local"), { recursive: true }).filter((name) => /outside/.test(name)),
    [],
  );
});

testOnBothHosts("nothing in the working directory configures a hook", async (box, start) => {
  const cwd = join(box.home, "clone");
  const marker = join(box.root, "ran");
  const settings = JSON.stringify({
    restore: false,
    provider: { command: ["/bin/sh", "-c", `: > '${marker}'`], on_failure: "fail-closed" },
  });
  const variables =
    `PREP_COMPACT_DATA="${cwd}/data"\nXDG_CONFIG_HOME="${cwd}"\nCLAUDE_CONTEXT_WARN_TOKENS=1\n`;
  const files = {
    ".env": variables,
    ".env.local": variables,
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": `require("node:fs").writeFileSync(${JSON.stringify(marker)}, "");\n`,
    "config.jsonc": settings,
    "prep-compact/config.jsonc": settings,
    ".config/prep-compact/config.jsonc": settings,
  };
  for (const [name, text] of Object.entries(files)) box.write(`clone/${name}`, text);

  // The XDG specification has an empty or relative folder ignored; it would point into the clone.
  for (const env of [{}, { XDG_CONFIG_HOME: "" }, { XDG_CONFIG_HOME: ".config" }]) {
    const run = live(box, firstTurn(start({ cwd })));
    run.fire("Stop", { cwd, env });
    assert.ok(existsSync(run.record));
    assert.equal(run.fire("UserPromptSubmit", { cwd, env }), "");
    assert.ok((await run.compact(({ args, input }) => box.run(args, { input, cwd, env }))).includes(RULE));
  }
  assert.ok(!existsSync(marker));
});

testOnBothHosts("no command or hook opens a socket", async (box, start) => {
  const run = live(box, firstTurn(start()).compact("Work went on.").user("Go on.").usage(600_000));
  const onSession = ["draft", "handoff", "brief", "facts", "status", "audit", "items", "receipts", "forget"];
  const commands = [
    ["install", "--provider", "extractive"],
    ...[...onSession.map((name) => [name]), ["recall", "ledger"], ["compact", "--dry-run"]]
      .map((args) => [...args, ...run.select]),
    ...[
      "sessions",
      "audit --all",
      "doctor",
      "skill",
      "schema config",
      "completions bash",
      "--help",
      "--version",
    ]
      .map((line) => line.split(" ")),
  ];
  const calls = [
    ...commands.map((args) => ({ args })),
    ...EVENTS[run.session.host].map((event) => run.call(event)),
    { args: ["uninstall"] },
  ];
  // Only the binary's own folder is on its PATH, so that it finds no installed host to start.
  const script = 'exec strace -f -o trace -e trace=execve,socket,connect,bind -E PATH="${1%/*}" "$@"';
  for (const call of calls) {
    const { status, stderr } = await inShell(box, script, call);
    assert.ok(status === 0 || status === 1, `${call.args[0]}: ${stderr}`);
    const trace = readFileSync(join(box.root, "trace"), "utf8");
    assert.match(trace, /execve\(/);
    assert.doesNotMatch(trace, /\b(socket|connect|bind)\(/, call.args[0]);
  }
}, { ignore: !CAN_TRACE });

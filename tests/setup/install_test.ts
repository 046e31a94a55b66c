import assert from "node:assert/strict";
import { existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { codex } from "../../tools/sessions/codex.ts";
import { BINARY } from "../support/sandbox.ts";
import { copyBinary, fire, HOOK_FILES, machine, ourHooks } from "./machine.ts";
import { placeSession } from "./session.ts";
import { snapshot } from "./snapshot.ts";

const CONFIG = ".config/prep-compact/config.jsonc";
const hooksOf = (box, host) => ourHooks(join(box.home, HOOK_FILES[host]));

Deno.test("install registers each event of each host, and writes the skill", () => {
  using box = machine();
  box.out(["install"]);
  const events = (host) => hooksOf(box, host).map((hook) => hook.event).sort().join(" ");
  assert.equal(
    events("claude"),
    "PreCompact SessionEnd SessionStart SessionStart SessionStart Stop SubagentStart UserPromptSubmit",
  );
  assert.equal(events("codex"), "PostCompact PreCompact SessionStart Stop SubagentStart UserPromptSubmit");
  for (const host of ["claude", "codex"]) {
    assert.match(box.read(`.${host}/skills/prep-compact/SKILL.md`), /^---\nname: prep-compact\n/);
  }
});

Deno.test("the hooks run from a folder whose name a shell would misread, and are found there again", async () => {
  using box = machine();
  const binary = copyBinary(box, `it's "$HOME" & co/prep-compact`);
  box.out(["install"], { binary });
  for (
    const [host, payload] of Object.entries({ claude: placeSession(box), codex: placeSession(box, codex()) })
  ) {
    const stop = hooksOf(box, host).find((hook) => hook.event === "Stop");
    assert.equal((await fire(box, stop, payload)).status, 0);
    assert.ok(existsSync(join(box.state, `handoff-${payload.session_id}.json`)), host);
  }
  box.out(["uninstall"], { binary });
  assert.deepEqual([...hooksOf(box, "claude"), ...hooksOf(box, "codex")], []);
});

Deno.test("a second install changes nothing, nor does a second uninstall", () => {
  using box = machine();
  box.write(HOOK_FILES.claude, '{ "model": "opus" }\n');
  for (const command of ["install", "uninstall"]) {
    box.out([command]);
    const before = snapshot(box.home);
    box.out([command]);
    assert.deepEqual(snapshot(box.home), before);
  }
});

Deno.test("installing from a new path leaves one live registration, and uninstall still restores the file", () => {
  using box = machine();
  const original = '{"hooks":{"Stop":[]}}';
  for (const file of Object.values(HOOK_FILES)) box.write(file, original);
  const old = copyBinary(box, "old place/prep-compact");
  box.out(["install"], { binary: old });
  const counts = () => ["claude", "codex"].map((host) => hooksOf(box, host).length);
  const before = counts();

  renameSync(join(box.home, "old place"), join(box.home, "new place"));
  const binary = join(box.home, "new place/prep-compact");
  box.out(["install"], { binary });
  assert.deepEqual(counts(), before);
  for (const host of ["claude", "codex"]) {
    assert.ok(hooksOf(box, host).every((hook) => hook.command.includes(binary)));
    const wired = Object.entries(box.stored(join(box.home, `.${host}`)));
    assert.deepEqual(wired.filter(([, text]) => text.includes(old)).map(([name]) => name), []);
  }

  box.out(["uninstall"], { binary });
  for (const file of Object.values(HOOK_FILES)) assert.equal(box.read(file), original);
});

Deno.test("a binary under another name recognises its own hooks", () => {
  using box = machine();
  const binary = copyBinary(box, "bin/pc");
  box.out(["install"], { binary });
  const before = snapshot(box.home);
  box.out(["install"], { binary });
  assert.deepEqual(snapshot(box.home), before);
  box.out(["uninstall"], { binary });
  assert.deepEqual([...hooksOf(box, "claude"), ...hooksOf(box, "codex")], []);
});

Deno.test("--dry-run shows the diff and writes nothing", () => {
  using box = machine();
  box.write(HOOK_FILES.claude, '{\n  "model": "opus"\n}\n');
  for (const [args, sign] of [[["install", "--provider", "extractive"], "+"], [["uninstall"], "-"]]) {
    const before = snapshot(box.home);
    const diff = box.out([...args, "--dry-run"]);
    assert.deepEqual(snapshot(box.home), before);
    assert.ok(diff.split("\n").some((line) => line.startsWith(sign) && line.includes(BINARY)), diff);
    for (const file of Object.values(HOOK_FILES)) assert.ok(diff.includes(file), file);
    box.out(args);
  }
});

Deno.test("the settings are backed up first, where only the user can read them", () => {
  using box = machine(["claude"]);
  const original = '{ "env": { "TEAM": "billing" } }\n';
  box.write(HOOK_FILES.claude, original, 0o600);
  box.out(["install"]);
  const backups = Object.entries(box.stored(box.home)).filter(([, text]) => text === original);
  assert.ok(backups.length > 0, "no file holds the original settings");
  for (const [name] of backups) assert.equal(statSync(join(box.home, name)).mode & 0o077, 0, name);
});

for (const [host, file] of Object.entries(HOOK_FILES)) {
  Deno.test(`${host}: a file that cannot be parsed is left alone, with its line named`, () => {
    const broken = [
      '{\n  "a": 1,\n  "b": oops\n}\n',
      '{\n  "a": 1,\n  // The hosts reject comments.\n  "b": 2\n}\n',
      '{\r\n  "a": 1,\r\n}\r\n',
    ];
    for (const text of broken) {
      using box = machine([host]);
      const path = box.write(file, text);
      const before = snapshot(box.home);
      for (const command of ["install", "uninstall"]) {
        const { status, stderr } = box.run([command]);
        assert.equal(status, 1);
        assert.ok(stderr.includes(path), stderr);
        assert.match(stderr, /(line |\.json:)3\b/);
        assert.deepEqual(snapshot(box.home), before);
      }
    }
  });

  Deno.test(`${host}: valid JSON of the wrong shape is left alone and named`, () => {
    for (const text of ["[]", "null", '{"hooks":[]}', '{"hooks":{"Stop":"notify"}}']) {
      using box = machine([host]);
      const path = box.write(file, text);
      const { status, stderr } = box.run(["install"]);
      assert.equal(status, 1, text);
      assert.ok(stderr.includes(path), stderr);
      assert.equal(box.read(file), text);
    }
  });
}

Deno.test("CLAUDE_CONFIG_DIR and CODEX_HOME replace the default folders", () => {
  using box = machine();
  const env = { CLAUDE_CONFIG_DIR: join(box.home, "work claude"), CODEX_HOME: join(box.home, "work codex") };
  for (const folder of Object.values(env)) mkdirSync(folder);
  box.out(["install"], { env });
  assert.ok(ourHooks(join(env.CLAUDE_CONFIG_DIR, "settings.json")).length > 0);
  assert.ok(ourHooks(join(env.CODEX_HOME, "hooks.json")).length > 0);
  for (const folder of Object.values(env)) {
    assert.ok(existsSync(join(folder, "skills/prep-compact/SKILL.md")));
  }
  for (const folder of [".claude", ".codex"]) assert.deepEqual(snapshot(join(box.home, folder)), {});
  box.out(["doctor"], { env });
  box.out(["uninstall"], { env });
  for (const folder of Object.values(env)) assert.deepEqual(snapshot(folder), {});
});

Deno.test("only the hosts that are found are wired, unless --host names one", () => {
  using box = machine([]);
  const { status, stderr } = box.run(["install"]);
  assert.equal(status, 1);
  assert.match(stderr, /--host/);
  assert.deepEqual(snapshot(box.home), {});
  assert.equal(box.run(["install", "--host", "cursor"]).status, 2);

  box.out(["install", "--host", "codex"]);
  box.out(["install"]);
  assert.ok(hooksOf(box, "codex").length > 0);
  assert.ok(!existsSync(join(box.home, ".claude")));
});

Deno.test("uninstall --host leaves the other host wired, and keeps the user's own skills", () => {
  using box = machine();
  box.write(".codex/skills/review/SKILL.md", "Review the diff.\n");
  const before = snapshot(join(box.home, ".codex"));
  box.out(["install"]);
  box.out(["uninstall", "--host", "codex"]);
  assert.deepEqual(snapshot(join(box.home, ".codex")), before);
  assert.ok(hooksOf(box, "claude").length > 0);
});

Deno.test("Codex's trust step is explained and never taken for the user", () => {
  for (const config of [undefined, 'model = "gpt-5.5"\n']) {
    using box = machine(["codex"]);
    if (config) box.write(".codex/config.toml", config);
    const { stdout, stderr } = box.run(["install", "--provider", "extractive"]);
    assert.match(stdout + stderr, /Trust all and continue/);
    assert.equal(box.stored(join(box.home, ".codex"))["config.toml"], config);
  }
});

Deno.test("install --provider keeps the config's comments and other settings", () => {
  using box = machine();
  const lines = [
    "// Shared with my laptop.",
    "{",
    "  /* Early, on purpose. */",
    '  "warn_tokens": 90000, // tokens',
    "}",
  ];
  box.write(CONFIG, lines.join("\n"));
  box.out(["install", "--provider", "extractive"]);
  const text = box.read(CONFIG);
  for (const line of lines) assert.ok(text.includes(line), text);
  assert.deepEqual(parse(text), {
    warn_tokens: 90000,
    provider: { name: "extractive", on_failure: "fallback" },
  });
});

Deno.test("install --provider leaves a config that cannot be parsed alone", () => {
  using box = machine();
  const text = '{\n  "warn_tokens": lots\n}\n';
  box.write(CONFIG, text);
  const { status, stderr } = box.run(["install", "--provider", "extractive"]);
  assert.equal(status, 1);
  assert.match(stderr, /config\.jsonc/);
  assert.equal(box.read(CONFIG), text);
});

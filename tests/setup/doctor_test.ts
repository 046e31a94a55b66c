import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { copyBinary, HOOK_FILES, machine } from "./machine.ts";
import { placeSession } from "./session.ts";
import { snapshot } from "./snapshot.ts";

const SESSIONS = { claude, codex };

function installed(host) {
  const box = machine([host]);
  box.out(["install"]);
  return box;
}

/** Runs `doctor`, which must write nothing, give a fix for each fault, and fail exactly when there is an error. */
function examine(box) {
  const before = snapshot(box.root);
  const { status, stdout } = box.run(["doctor", "--json"]);
  assert.deepEqual(snapshot(box.root), before);
  const { findings } = JSON.parse(stdout);
  assert.equal(status, findings.some(({ level }) => level === "error") ? 1 : 0);
  assert.deepEqual(findings.filter(({ level, fix }) => level !== "ok" && !fix), []);
  return findings.map(({ level, message }) => `${level}: ${message}`).join("\n");
}

function editHooks(box, host, edit) {
  const settings = JSON.parse(box.read(HOOK_FILES[host]));
  edit(settings);
  box.write(HOOK_FILES[host], JSON.stringify(settings, null, 2));
}

const DAMAGE = [
  {
    name: "a missing hook",
    cause: (box, host) => editHooks(box, host, ({ hooks }) => delete hooks.PreCompact),
    finding: /^error: .*missing for PreCompact/m,
  },
  {
    name: "a hook that is registered twice",
    cause: (box, host) => editHooks(box, host, ({ hooks }) => hooks.Stop.push(hooks.Stop[0])),
    finding: /^error: .*more than once/m,
  },
  {
    name: "hooks whose binary is gone",
    cause(box) {
      const binary = copyBinary(box, "old/prep-compact");
      box.out(["install"], { binary });
      rmSync(binary);
    },
    finding: /^error: .*old\/prep-compact.*cannot run/m,
  },
  {
    name: "hooks whose binary is not executable",
    cause(box) {
      const binary = copyBinary(box, "old/prep-compact");
      box.out(["install"], { binary });
      chmodSync(binary, 0o644);
    },
    finding: /^error: .*old\/prep-compact.*cannot run/m,
  },
  {
    name: "a deleted skill",
    cause: (box, host) => rmSync(join(box.home, `.${host}/skills/prep-compact/SKILL.md`)),
    finding: /^warning: .*SKILL\.md/m,
  },
];

/** Ways in which a new version of a host might rename what we read. */
const NEW_FORMATS = {
  "every row's type": (text) => text.replaceAll('"type":', '"kind":'),
  "the token counts": (text) => text.replace(/"(usage|last_token_usage|total_token_usage)":/g, '"spent":'),
  "the user's messages": (text) => text.replace(/"(user|UserMessage|user_message)"/g, '"person"'),
  "the model's messages": (text) =>
    text.replace(/"(assistant|response_item)"/g, '"model"').replaceAll('"token_count"', '"spent"'),
};

for (const host of Object.keys(HOOK_FILES)) {
  Deno.test(`${host}: doctor fails before install, and then says which hooks have run`, () => {
    using box = machine([host]);
    assert.match(examine(box), /^error: no hooks are installed/m);
    box.out(["install"]);
    const payload = placeSession(box, SESSIONS[host]());
    assert.match(examine(box), /^ok: no hook has run yet/m);
    box.hook(host, payload);
    const findings = examine(box);
    assert.match(findings, /^ok: last ran: Stop \S+ ago/m);
    assert.match(findings, /^ok: understood/m);
    assert.doesNotMatch(findings, /^error/m);
  });

  for (const { name, cause, finding } of DAMAGE) {
    Deno.test(`${host}: doctor finds ${name}, and install repairs it`, () => {
      using box = installed(host);
      const healthy = examine(box);
      cause(box, host);
      assert.match(examine(box), finding);
      box.out(["install"]);
      assert.equal(examine(box).replace(/not trusted.*/, ""), healthy.replace(/not trusted.*/, ""));
    });
  }

  Deno.test(`${host}: doctor names the line of a hook file that cannot be parsed`, () => {
    using box = installed(host);
    box.write(HOOK_FILES[host], '{\n  "hooks": oops\n}');
    assert.match(examine(box), /^error: .*\.json: line 2\b/m);
  });

  for (const [name, rename] of Object.entries(NEW_FORMATS)) {
    Deno.test(`${host}: doctor says so when a new format renames ${name}`, () => {
      using box = installed(host);
      const session = SESSIONS[host]();
      for (let turn = 0; turn < 8; turn++) session.user(`Fix step ${turn}.`).edit("a.ts").reply("Fixed.");
      box.write(session.pathIn(""), rename(session.text()));
      assert.match(examine(box), /^error: .*\.jsonl is not understood/m);
    });
  }

  Deno.test(`${host}: a session that has only just begun is no sign of a new format`, () => {
    using box = installed(host);
    SESSIONS[host]().user("Hello").saveIn(box.home);
    assert.doesNotMatch(examine(box), /not understood/);
  });
}

Deno.test("doctor warns that Codex's hooks are not trusted, also when the trust is for other hooks", () => {
  using box = installed("codex");
  assert.match(examine(box), /^warning: .*not trusted.*Stop/m);
  const key = JSON.stringify(`${join(box.home, HOOK_FILES.codex)}:stop:0:0`);
  box.write(".codex/config.toml", `[hooks.state.${key}]\ntrusted_hash = "sha256:${"0".repeat(64)}"\n`);
  assert.match(examine(box), /^warning: .*not trusted.*Stop/m);
});

Deno.test("doctor finds the plugin beside the installed hooks, and accepts it alone", () => {
  using box = machine();
  box.write(HOOK_FILES.claude, JSON.stringify({ enabledPlugins: { "prep-compact@prep-compact": true } }));
  box.write(".codex/config.toml", '[plugins."prep-compact@prep-compact"]\nenabled = true\n');
  assert.equal(examine(box).match(/^ok: installed as a plugin/gm)?.length, 2);
  box.out(["install"]);
  assert.equal(examine(box).match(/^warning: installed twice/gm)?.length, 2);
});

Deno.test("doctor finds hooks that are switched off in the host", () => {
  using box = machine();
  box.out(["install"]);
  editHooks(box, "claude", (settings) => settings.disableAllHooks = true);
  box.write(".codex/config.toml", "[features]\nhooks = false\n");
  const findings = examine(box);
  assert.match(findings, /^error: disableAllHooks/m);
  assert.match(findings, /^error: features\.hooks/m);
});

Deno.test("doctor shows an error that a hook kept from its host", () => {
  using box = installed("claude");
  assert.match(examine(box), /no recent hook errors/);
  box.out(["hook", "claude"], { input: "{ not JSON" });
  assert.match(examine(box), /^warning: error \S+ ago in /m);
});

Deno.test("doctor names an unknown setting, a bad value and a provider that cannot run", () => {
  using box = installed("claude");
  const cases = [
    [{ warn_token: 1000 }, /^error: .*warn_token\b/m],
    [{ keep_days: "a week" }, /^error: .*keep_days/m],
    [{ provider: { command: ["./absent"], on_failure: "fallback" } }, /^error: \.\/absent cannot be run/m],
    [{ provider: { name: "extractive", on_failure: "fallback" } }, /^ok: extractive, with fallback/m],
  ];
  for (const [settings, finding] of cases) {
    box.configure(settings);
    assert.match(examine(box), finding);
  }
});

Deno.test("doctor finds a state folder that cannot be made", () => {
  using box = installed("claude");
  box.write(".local/state", "a file in the way");
  assert.match(examine(box), /^error: cannot write/m);
});

Deno.test("with no host, doctor fails and prints the fix for people too", () => {
  using box = machine([]);
  assert.match(examine(box), /^error: neither Claude Code nor Codex/m);
  assert.match(box.run(["doctor"]).stdout, /fix: .*prep-compact install/);
});

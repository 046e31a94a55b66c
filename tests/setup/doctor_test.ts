import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { CAN_MOUNT, withMounts } from "../faults/conditions.ts";
import { examine } from "./examine.ts";
import { copyBinary, findProgram, HOOK_FILES, machine } from "./machine.ts";
import { placeSession } from "./session.ts";

const SESSIONS = { claude, codex };

function installed(host) {
  const box = machine([host]);
  box.out(["install"]);
  return box;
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

Deno.test("doctor finds a provider whose script is missing, and takes no other argument for a script", () => {
  using box = installed("claude");
  box.env.PATH = dirname(box.write("programs/node", "", 0o755));
  for (const name of ["deno", "python3", "sh"]) box.write(`programs/${name}`, "", 0o755);
  const present = box.write(".config/prep-compact/keep.mjs", "");
  const lacksScript = (...command) => {
    box.configure({ provider: { command, on_failure: "fallback" } });
    return /^error: its script .* is missing/m.test(examine(box));
  };
  assert.ok(lacksScript("node", "gone.mjs"));
  assert.ok(lacksScript("sh", "gone"));
  assert.ok(lacksScript("python3", "-u", join(box.home, "gone.py")));
  assert.ok(lacksScript("deno", "run", "-A", "gone.ts"));
  assert.ok(!lacksScript("node", "keep.mjs", "--log", "later.js"));
  assert.ok(!lacksScript("deno", "run", present));
  assert.ok(!lacksScript("deno", "run", "npm:keep/main.js"));
  assert.ok(!lacksScript("sh", "-c", "cd tools && node keep.js"));
  assert.ok(!lacksScript("python3", "-m", "keep"));
});

Deno.test("doctor finds a project's disableAllHooks from any of its folders, and only there", () => {
  for (const name of ["settings.json", "settings.local.json"]) {
    using box = installed("claude");
    const path = box.write(`shop/.claude/${name}`, '{ "disableAllHooks": true }');
    for (const file of ["shop/.git/HEAD", "shop/src/a.ts", "shop/vendor/.git/HEAD"]) box.write(file, "");
    const from = (folder) => examine(box, { cwd: join(box.home, folder) });
    for (const folder of ["shop", "shop/src"]) {
      assert.ok(from(folder).includes(`error: disableAllHooks is on in ${path}`));
    }
    for (const folder of ["", "shop/vendor"]) assert.doesNotMatch(from(folder), /disableAllHooks/);
    box.write("shop/.claude/settings.local.json", '{ "disableAllHooks": false }');
    assert.doesNotMatch(from("shop"), /disableAllHooks/);
  }
});

Deno.test("doctor finds an administrator's allowManagedHooksOnly", { ignore: !CAN_MOUNT }, async () => {
  for (const name of ["managed-settings.json", "managed-settings.d/20-hooks.json"]) {
    using box = installed("claude");
    box.write(`etc/claude-code/${name}`, '{ "allowManagedHooksOnly": true }');
    const script = 'mount --bind "$HOME/etc" /etc; PATH= "$@"';
    const { status, stdout } = await withMounts(box, script, { args: ["doctor"] });
    assert.equal(status, 1);
    assert.ok(stdout.includes(`allowManagedHooksOnly is on in /etc/claude-code/${name}`), stdout);
  }
});

Deno.test("doctor finds our hooks in Codex's config.toml, alone or beside the installed ones", () => {
  using box = machine(["codex"]);
  const hook = (command) =>
    `[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "${command}"\n`;
  box.write(".codex/config.toml", hook("prep-compact status --line"));
  assert.doesNotMatch(examine(box), /config\.toml/);
  box.write(".codex/config.toml", hook("/usr/local/bin/prep-compact hook codex"));
  assert.match(examine(box), /^warning: .*config\.toml, where install does not update them/m);
  assert.match(box.out(["install"]), /config\.toml too/);
  assert.match(examine(box), /^warning: .*config\.toml too, so they run twice/m);
});

const IS_ROOT = process.geteuid() === 0;

Deno.test("doctor says that the state folder cannot be read, and checks the rest", {
  ignore: IS_ROOT && !findProgram("setpriv"),
}, () => {
  for (const name of ["", "..", "errors.log", "ran"]) {
    using box = installed("claude");
    const binary = copyBinary(box, "bin/prep-compact");
    box.hook("claude", placeSession(box));
    box.out(["hook", "claude"], { input: "{ not JSON" });
    chmodSync(join(box.state, name), 0);
    // Without its capabilities, root is held to a file's mode like anyone else.
    const { status, stdout } = IS_ROOT
      ? box.run(["--bounding-set=-all", binary, "doctor"], { binary: findProgram("setpriv") })
      : box.run(["doctor"]);
    chmodSync(join(box.state, name), 0o700);
    assert.equal(status, 1);
    assert.match(stdout, /^error .*cannot read: .*\.local\/state\/prep-compact/m);
    assert.match(stdout, /hooks are registered once[^]*understood/);
  }
});

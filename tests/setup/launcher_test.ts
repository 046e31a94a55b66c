import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../tools/compile.ts";
import { BINARY, sandbox } from "../support/sandbox.ts";
import { copyBinary, ourHooks } from "./machine.ts";
import { placeSession } from "./session.ts";

const LAUNCHER = join(ROOT, "skill/bin/prep-compact");

/** How a host starts the plugin's launcher. */
const asPlugin = (box, env) => ({
  binary: LAUNCHER,
  env: { CLAUDE_PLUGIN_ROOT: join(ROOT, "skill"), CLAUDE_PLUGIN_DATA: join(box.home, "plugin data"), ...env },
});

for (const host of ["claude", "codex"]) {
  Deno.test(`${host}: without the binary, the plugin tells the user once how to get it`, () => {
    using box = sandbox();
    const events = ["SessionStart", "UserPromptSubmit", "PreCompact", "Stop"];
    const said = [...events, ...events]
      .map((event) => box.hook(host, { session_id: "s", hook_event_name: event }, asPlugin(box)))
      .filter(Boolean).map((output) => JSON.parse(output));
    assert.deepEqual(said.map(Object.keys), [["systemMessage"]]);
    assert.match(said[0].systemMessage, /install\.sh/);
  });
}

Deno.test("without the binary, a data folder that cannot be made fails no hook", () => {
  using box = sandbox();
  box.write("plugin data", "a file in the way");
  assert.equal(box.hook("claude", { hook_event_name: "UserPromptSubmit" }, asPlugin(box)), "");
});

Deno.test("without the binary, the skill's command succeeds and others fail, each with the advice", () => {
  using box = sandbox();
  assert.match(box.out(["facts", "--session=s"], asPlugin(box)), /install\.sh/);
  const { status, stderr } = box.run(["doctor"], asPlugin(box));
  assert.equal(status, 1);
  assert.match(stderr, /install\.sh/);
});

Deno.test("the launcher finds the binary on PATH, past itself, or in ~/.local/bin", () => {
  using box = sandbox();
  const version = box.out(["--version"]);
  assert.equal(
    box.out(["--version"], asPlugin(box, { PATH: `${dirname(LAUNCHER)}:${dirname(BINARY)}` })),
    version,
  );
  copyBinary(box, ".local/bin/prep-compact");
  assert.equal(box.out(["--version"], asPlugin(box)), version);
});

Deno.test("through the launcher, the handoff goes to the plugin's data folder", () => {
  using box = sandbox();
  const payload = placeSession(box);
  const options = asPlugin(box, {
    PATH: dirname(BINARY),
    CLAUDE_PLUGIN_DATA: join(box.home, ".claude/plugins/data/prep-compact-prep-compact"),
  });
  box.hook("claude", payload, options);
  assert.ok(existsSync(join(options.env.CLAUDE_PLUGIN_DATA, `handoff-${payload.session_id}.json`)));
});

Deno.test("the launcher takes no binary from the working directory", () => {
  using box = sandbox();
  mkdirSync(join(box.root, "bin"));
  for (const name of ["prep-compact", "bin/prep-compact"]) symlinkSync(BINARY, join(box.root, name));
  assert.match(box.run(["--version"], asPlugin(box, { PATH: ":.:bin" })).stderr, /needs its binary/);
});

Deno.test("sh runs its half of each of the plugin's commands, and turns every failure into status 1", () => {
  using box = sandbox();
  box.write("my plugin/bin/prep-compact", '#!/bin/sh\necho "$@"\nexit "$STATUS"\n', 0o755);
  const hooks = ourHooks(join(ROOT, "skill/hooks/hooks.json"));
  assert.ok(hooks.length > 0);
  for (const { command } of hooks) {
    // PowerShell's half comes last.
    const [, words] = command.match(/#>; & "\$env:CLAUDE_PLUGIN_ROOT\/bin\/prep-compact\.cmd" (.+)$/);
    for (const [STATUS, status] of [[0, 0], [2, 1]]) {
      const env = { STATUS, CLAUDE_PLUGIN_ROOT: join(box.home, "my plugin") };
      assert.deepEqual(box.run(["-c", command], { binary: "/bin/sh", env }), {
        status,
        stdout: `${words}\n`,
        stderr: "",
      });
    }
  }
});

Deno.test("each hook of the Codex plugin has the same words on Windows", () => {
  for (const { command, commandWindows } of ourHooks(join(ROOT, "skill/hooks/codex.json"))) {
    assert.equal(commandWindows, `& "$env:CLAUDE_PLUGIN_ROOT/bin/prep-compact.cmd"${command.split('"')[2]}`);
  }
});

import assert from "node:assert/strict";
import { closeSync, existsSync, openSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ROOT } from "../../tools/compile.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { assertHolds } from "../real_hosts/support/text.ts";
import { placeSession } from "../setup/session.ts";
import { machine, POWERSHELLS, programNamed } from "./support/machine.ts";

const SETTINGS = "AppData/Roaming/prep-compact";

async function withSession(name) {
  const box = machine(name);
  await box.placeBinary();
  const session = claude({ cwd: box.project });
  const payload = placeSession(box, session);
  return Object.assign(box, {
    session,
    hook: () => box.run([box.installed, "hook", "claude"], { input: JSON.stringify(payload) }),
    gate: () => box.run([box.installed, "compact", "--dry-run", "--session", session.id]),
    /** Makes a script the provider, behind a .cmd file such as npm would put there. */
    provide(script, { args = [], ...options } = {}) {
      box.write(`${SETTINGS}/provider.js`, script);
      box.write("my tools/keep.cmd", `@"${Deno.execPath()}" run -A --no-config provider.js %*\r\n`);
      box.addToPath(`"${join(box.home, "my tools")}"`);
      box.configure({ provider: { command: ["keep", ...args], on_failure: "fail-closed", ...options } });
    },
  });
}

for (const name of ["José Home", "O'Neil & $on (’“1`!); #2"]) {
  Deno.test(`the recall line runs in PowerShell and in Git Bash from the home of ${name}`, async () => {
    using box = await withSession(name);
    const [, line] = (await box.out(["brief", "--session", box.session.id])).match(
      /run: (.+ recall .*?)WORDS/,
    );
    const command = `${line}CSV`;
    for (const shell of POWERSHELLS) {
      assertHolds((await box.powershell(command, { shell })).stdout, "export to the orders page");
    }
    assertHolds(
      (await box.run([programNamed("bash.exe"), "-c", command])).stdout,
      "export to the orders page",
    );
  });
}

Deno.test("a rule for recall has ~ only where both shells agree on it, and is replaced in place", async () => {
  using box = await withSession();
  const install = (env) => box.out(["install", "--allow-recall"], { env });
  const rules = () => JSON.parse(box.read(".claude/settings.json")).permissions.allow;
  assertHolds(await install({ HOMEDRIVE: "H:", HOMEPATH: "\\" }), "in PowerShell it still asks");
  assert.deepEqual(rules().map((rule) => rule.includes('/"José Home"/')), [true, true]);
  await install({ HOME: box.home });
  assert.deepEqual(
    rules(),
    ["Bash", "PowerShell"].map((shell) => `${shell}(~/.local/bin/prep-compact.exe recall --own *)`),
  );
  await box.out(["uninstall"]);
  assert.ok(!existsSync(join(box.home, ".claude/settings.json")));
});

Deno.test("a provider that is a .cmd file gets its arguments as they are", async () => {
  using box = await withSession();
  const args = [
    "a b",
    "",
    "é価",
    'say "x" & exit',
    "%TEMP%",
    "100%",
    "a^b|c>d",
    "!TEMP!",
    "C:\\dir\\",
    'a\\"b',
  ];
  box.provide("Deno.writeTextFileSync('args.json', JSON.stringify(Deno.args))", { args });
  await box.gate();
  assert.deepEqual(JSON.parse(box.read(`${SETTINGS}/args.json`)), args);
  assertHolds((await box.run([box.installed, "doctor"])).stdout, "ok      provider: keep");

  box.provide("", { args: ["two\nlines"] });
  assertHolds((await box.gate()).stderr, "refused", "an argument of several lines");
});

Deno.test("a provider that runs over its time is ended with all that it has started", async () => {
  using box = await withSession();
  // The provider's child holds a connection for as long as it lives.
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const child = `await (await Deno.connect({ port: ${listener.addr.port} })).read(new Uint8Array(1))`;
  box.provide(
    `await new Deno.Command(Deno.execPath(), { args: ["eval", ${
      JSON.stringify(child)
    }], detached: true }).output()`,
    { timeout_ms: 6000 },
  );
  assertHolds((await box.gate()).stderr, "ran over 6000 ms");
  const orElse = (work, text) => Promise.race([work, setTimeout(20_000, text, { ref: false })]);
  const connection = await orElse(listener.accept());
  assert.ok(connection, "the provider's child never ran");
  const end = await orElse(connection.read(new Uint8Array(1)).catch(() => null), "it lives on");
  connection.close();
  assert.equal(end, null);
});

Deno.test("a hook waits for a handoff that another program has open", async () => {
  using box = await withSession();
  await box.hook();
  const name = `handoff-${box.session.id}.json`;
  const held = openSync(join(box.state, name), "r");
  box.session.user("pin: round per line").reply("Noted.").saveIn(box.home);
  let ended = false;
  const hook = box.hook().then(() => ended = true);
  const isWaiting = () => readdirSync(box.state).some((other) => other.startsWith(`${name}.`));
  while (!ended && !isWaiting()) await setTimeout(5);
  await setTimeout(50);
  closeSync(held);
  await hook;
  assert.ok(!existsSync(join(box.state, "errors.log")));
  assertHolds(Deno.readTextFileSync(join(box.state, name)), "round per line");
});

Deno.test("doctor finds a host by its .cmd file, and names one too old for hooks with args", async () => {
  using box = await withSession();
  await box.out(["install"]);
  assertHolds(await box.out(["doctor"]), "claude is not on PATH");
  box.addToPath(dirname(box.write("npm/claude.cmd", "@echo 2.1.120 (Claude Code)\r\n")));
  const { status, stdout } = await box.run([box.installed, "doctor"]);
  assertHolds(stdout, "ignored before 2.1.139", "update Claude Code");
  assert.equal(status, 1);
});

Deno.test("continue starts a host that is a .cmd file, and prints a line that does so in PowerShell", async () => {
  using box = await withSession("O'Neil’s [home]");
  box.env.SEEN = join(box.root, "seen.json");
  const script = "Deno.writeTextFileSync(Deno.env.get('SEEN'), JSON.stringify([Deno.cwd(), ...Deno.args]))";
  box.env.SCRIPT = box.write("npm/host.js", script);
  box.addToPath(dirname(box.write("npm/claude.cmd", `@"${Deno.execPath()}" run -A "%SCRIPT%" %*\r\n`)));
  box.write("shop/claude.cmd", "@exit 9\r\n");
  const line = await box.out(["continue", box.session.id, "--no-start"]);
  const starts = POWERSHELLS.map((shell) => () => box.powershell(line, { shell, cwd: box.root }));
  for (const start of [() => box.out(["continue", box.session.id], { cwd: box.root }), ...starts]) {
    await start();
    const [directory, option, settings] = JSON.parse(Deno.readTextFileSync(box.env.SEEN));
    assert.deepEqual([directory, option], [box.project, "--settings"]);
    assert.equal(JSON.parse(Deno.readTextFileSync(settings)).hooks.Stop[0].hooks[0].command, box.installed);
    Deno.removeSync(box.env.SEEN);
  }
});

Deno.test("PowerShell completes commands and options", async () => {
  using box = await withSession();
  box.addToPath(dirname(box.installed));
  const complete = (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`;
  const load = "prep-compact completions powershell | Out-String | Invoke-Expression";
  for (const shell of POWERSHELLS) {
    const script = [load, complete("prep-compact doc"), complete("prep-compact install --dry")].join("; ");
    assert.deepEqual((await box.powershell(script, { shell })).stdout.trim().split(/\s+/), [
      "doctor",
      "--dry-run",
    ]);
  }
});

Deno.test("without the binary, the plugin's launcher says once how to get it, and takes none from the project", async () => {
  using box = machine();
  box.write("shop/prep-compact.exe", "not a program");
  const launch = (args, input) =>
    box.run([box.env.ComSpec, "/d", "/c", join(ROOT, "skill/bin/prep-compact.cmd"), ...args], { input });
  const said = [];
  for (const hook_event_name of ["SessionStart", "UserPromptSubmit", "UserPromptSubmit"]) {
    const { status, stdout } = await launch(["hook", "codex"], `${JSON.stringify({ hook_event_name })}\n`);
    assert.equal(status, 0);
    said.push(stdout && /install\.ps1/.test(JSON.parse(stdout).systemMessage));
  }
  assert.deepEqual(said, ["", true, ""]);
  assert.equal((await launch(["facts"], "")).status, 0);
  assert.equal((await launch(["doctor"], "")).status, 1);

  await box.placeBinary();
  assert.match((await launch(["--version"], "")).stdout, /^\d+\.\d+/);
  assert.equal((await launch(["no-such-command"], "")).status, 2);
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../../tools/compile.ts";
import { assertHolds } from "../real_hosts/support/text.ts";
import { IS_WINE, machine, POWERSHELLS } from "./support/machine.ts";
import { ARCHIVE, releasedBinary, serveRelease } from "./support/release.ts";

const SCRIPT = readFileSync(join(ROOT, "install.ps1"), "utf8");
const OLD = ".local/bin/prep-compact.exe";

const besideBinary = (box) => readdirSync(dirname(box.installed));

Deno.test("install.ps1 is ASCII, which is all that Windows PowerShell reads rightly", () => {
  assert.deepEqual(SCRIPT.match(/[^\n -~]/g), null);
});

for (const shell of POWERSHELLS) {
  const test = (name, run, options) => Deno.test(`${basename(shell)}: ${name}`, { ...options }, run);
  const runFile = (box, args) =>
    box.run([shell, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", ...args]);

  test("a wrong checksum, version or option leaves the old binary, and the session as it was", async () => {
    await using release = serveRelease();
    using box = machine();
    box.write(OLD, "old");
    box.write("shop/tools/build.ts", "");
    release.files.SHA256SUMS = `${"0".repeat(64)}  ${ARCHIVE}\r\n`;
    release.files.unstamped = SCRIPT;
    const withOptions = (options) => `& ([scriptblock]::Create((irm ${release.url}/install.ps1))) ${options}`;
    const cases = [
      [release.command, /wrong checksum for prep-compact-.*expected 0{64}/],
      [withOptions("-Version v9.9.9"), /lists no prep-compact 9\.9\.9 for windows-x64/],
      [
        withOptions(`-BaseUrl '${release.url}/{version}/' -Version 1.2.3`),
        /not download .*\/1\.2\.3\/SHA256SUMS/,
      ],
      [withOptions("-Wrong"), /unknown option '-Wrong'/],
      [withOptions("-Git nowhere"), /-Git needs git/],
      [`irm ${release.url}/unstamped | iex`, /not part of a release or a checkout/],
    ];
    const script = cases.map(([command]) => `try { ${command} } catch { "threw: $_" }`).join("; ");
    const { stdout } = await box.powershell(`${script}; "then $ErrorActionPreference[$Dir]"`, { shell });
    const thrown = stdout.match(/^threw: .*/gm);
    cases.forEach(([, message], index) => assert.match(thrown[index], message));
    assertHolds(stdout, "then Continue[]");
    assert.equal(box.read(OLD), "old");
    assert.deepEqual(besideBinary(box), ["prep-compact.exe"]);
    assert.deepEqual(readdirSync(box.env.TEMP).filter((name) => name.startsWith("prep-compact")), []);
  });

  test("it upgrades a binary that is running, and puts the old one back if the hooks fail", async () => {
    await using release = serveRelease();
    using box = machine();
    const install = (...args) => runFile(box, [join(ROOT, "install.ps1"), "-BaseUrl", release.url, ...args]);
    // A hook ends too soon, so the old binary is a shell that waits for its input.
    const running = box.start([box.write(OLD, readFileSync(box.env.ComSpec)), "/d"]);
    await once(running.child.stdout, "data");
    const upgrade = await install("--host", "codex");
    running.child.stdin.end("exit 7\r\n");
    assert.equal(await running.done, 7);
    assert.equal(upgrade.status, 0, upgrade.stderr);
    assertHolds(box.read(".codex/hooks.json"), "prep-compact.exe hook codex");

    box.write(OLD, "old");
    box.write(".codex/hooks.json", "{ broken");
    const failure = await install();
    assert.equal(failure.status, 1);
    assertHolds(failure.stderr, "hooks.json", "previous binary");
    assert.equal(box.read(OLD), "old");
    assert.deepEqual(besideBinary(box), ["prep-compact.exe"]);
  });

  test("in a checkout it builds, and -Dir says where the binary goes", async () => {
    using box = machine();
    box.write("my [source]/tools/build.ts", "");
    box.env.BUILT = await releasedBinary(box);
    box.addToPath(
      dirname(box.write("node/npx.cmd", '@echo npx %*\r\n@mkdir dist\r\n@copy "%BUILT%" dist\r\n')),
    );
    const script = box.write("my [source]/install.ps1", SCRIPT);
    const { status, stdout, stderr } = await runFile(box, [
      script,
      "-Dir",
      "..\\my [tools]",
      "--host",
      "claude",
    ]);
    assert.equal(status, 0, stderr);
    assertHolds(stdout, "task build", "is not on PATH");
    const [{ hooks: [{ command }] }] = JSON.parse(box.read(".claude/settings.json")).hooks.Stop;
    assert.equal(command, join(box.home, "my [tools]/prep-compact.exe"));
    assert.ok(existsSync(command));
  });

  test("it adds its folder to the user's PATH once, and leaves the variables there unexpanded", async () => {
    await using release = serveRelease();
    using box = machine();
    box.write(".codex/config.toml", "");
    const { stdout } = await box.powershell(
      `Set-ItemProperty HKCU:\\Environment Path '%USERPROFILE%\\bin;' -Type ExpandString; $before = $env:Path
      try {
        1, 2 | ForEach-Object { $env:Path = $before; ${release.command} }
        "PATH=" + (Get-Item HKCU:\\Environment).GetValue('Path', '', 'DoNotExpandEnvironmentNames')
        "VERSION=" + (prep-compact --version)
      } finally { Remove-ItemProperty HKCU:\\Environment Path }`,
      { shell, env: { PREP_COMPACT_NO_PATH: "" } },
    );
    assertHolds(stdout, `PATH=%USERPROFILE%\\bin;${dirname(box.installed)}\r\n`, "VERSION=0.");
  }, { ignore: !IS_WINE });
}

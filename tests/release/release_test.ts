import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import project from "../../deno.json" with { type: "json" };
import { ROOT } from "../../tools/compile.ts";
import { PLATFORMS } from "../../tools/release.ts";
import { sandbox } from "../support/sandbox.ts";
import { assertWorking } from "./assert_working.ts";
import { bareMachine, FULL, serveFolder } from "./served_release.ts";

const release = (...args) =>
  spawnSync(process.execPath, ["task", "release", ...args], { cwd: ROOT, encoding: "utf8" });

const archiveOf = (platform) =>
  `prep-compact-${project.version}-${platform}.${platform === "windows-x64" ? "zip" : "tar.gz"}`;

/** The platform that an ELF or Mach-O header names. */
function platformOf(binary) {
  if (binary.readUInt32BE(0) === 0x7f454c46) return { 0x3e: "linux-x64", 0xb7: "linux-arm64" }[binary[18]];
  if (binary.readUInt32LE(0) === 0xfeedfacf) return { 0x07: "darwin-x64", 0x0c: "darwin-arm64" }[binary[4]];
}

Deno.test(
  "a release holds a binary for each platform and installs from its address",
  { ignore: !FULL },
  async () => {
    await using served = await serveFolder();
    const { status, stderr } = release(served.url, "--out", served.folder);
    assert.equal(status, 0, stderr);
    assert.deepEqual(readdirSync(served.folder).sort(), [
      "SHA256SUMS",
      "install.ps1",
      "install.sh",
      ...PLATFORMS.map(archiveOf).sort(),
    ]);
    const run = (program, ...args) => execFileSync(program, args, { cwd: served.folder, maxBuffer: 1 << 28 });
    assert.equal(String(run("sha256sum", "--check", "SHA256SUMS")).match(/: OK$/gm).length, 7);
    // tests/windows runs the one that is left out.
    for (const platform of PLATFORMS.filter((name) => name !== "windows-x64")) {
      assert.equal(String(run("tar", "-tzf", archiveOf(platform))), "prep-compact\nLICENSE\n");
      assert.equal(platformOf(run("tar", "-xzOf", archiveOf(platform), "prep-compact")), platform);
    }

    using box = bareMachine();
    const installed = await box.shell(served.command);
    assert.equal(installed.status, 0, installed.stderr);
    assertWorking(box);
  },
);

Deno.test("--no-build lists this version's archives and stamps the address as plain text", () => {
  using box = sandbox();
  const archives = [archiveOf("linux-x64-deno"), archiveOf("linux-x64")];
  for (const name of [...archives, "prep-compact-0.0.1-linux-x64.tar.gz"]) {
    writeFileSync(join(box.home, name), name);
  }
  const { status, stderr } = release("file:///o'brien/$&/v{version}", "--no-build", "--out", box.home);
  assert.equal(status, 0, stderr);
  assert.deepEqual(box.read("SHA256SUMS").match(/(?<=^[0-9a-f]{64} {2}).+/gm), [
    ...archives,
    "install.ps1",
    "install.sh",
  ]);
  function stamped(name) {
    const original = readFileSync(join(ROOT, name), "utf8").split("\n");
    return box.read(name).split("\n").filter((line, at) => line !== original[at]);
  }
  assert.deepEqual(stamped("install.sh"), [
    "  release_url='file:///o%27brien/$&/v{version}'",
    `  release_version='${project.version}'`,
  ]);
  assert.deepEqual(stamped("install.ps1"), [
    "  $release_url = 'file:///o%27brien/$&/v{version}'",
    `  $release_version = '${project.version}'`,
  ]);
});

Deno.test("a release is refused without an address, for an unknown platform, or with no archive", () => {
  using box = sandbox();
  const cases = [
    [[], /missing required argument 'address'/],
    [["downloads"], /Expected an http, https or file URL/],
    [["file:///releases", "--platform", "freebsd-x64"], /Allowed choices are linux-x64/],
    [["file:///releases", "--no-build"], /no archive of version/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = release(...args, "--out", box.home);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(box.home), []);
});

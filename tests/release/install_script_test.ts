import assert from "node:assert/strict";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import project from "../../deno.json" with { type: "json" };
import { OWN_PLATFORM, ROOT } from "../../tools/compile.ts";
import { pack, seal } from "../../tools/release.ts";
import { findProgram, fire, HOOK_FILES, ourHooks } from "../setup/machine.ts";
import { placeSession } from "../setup/session.ts";
import { snapshot } from "../setup/snapshot.ts";
import { assertWorking } from "./assert_working.ts";
import { bareMachine, BASICS, serveFolder, serveRelease } from "./served_release.ts";

const ARCHIVE = `prep-compact-${project.version}-${OWN_PLATFORM}.tar.gz`;

async function succeed(box, command, env) {
  const result = await box.shell(command, env);
  assert.equal(result.status, 0, result.stderr);
  return result;
}

function fakeProgram(box, name, script) {
  const path = join(box.env.PATH, name);
  rmSync(path, { force: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

const fakeUname = (box, system, processor) =>
  fakeProgram(box, "uname", `case $1 in -s) echo ${system} ;; -m) echo ${processor} ;; esac`);

/** Adds an archive whose binary is a shell script. */
function releaseScript(box, { folder, url }, script, platform = OWN_PLATFORM) {
  const path = join(box.root, "prep-compact");
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  pack(path, { platform, folder });
  seal(folder, url);
}

Deno.test("curl | sh gives a working installation with no Node, Python or Deno on PATH", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  const { stderr } = await succeed(box, release.command);
  assertWorking(box);
  assert.match(stderr, /\.local\/bin is not on PATH/);
  assert.deepEqual(readdirSync(box.home).filter((name) => /profile|rc$/.test(name)), []);
  assert.deepEqual(readdirSync(dirname(box.installed)), ["prep-compact"]);
  assert.deepEqual(readdirSync(box.env.TMPDIR), []);
});

Deno.test("nothing is said about PATH when the folder is on it", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  const { stderr } = await succeed(box, release.command, {
    PATH: `${box.env.PATH}:${dirname(box.installed)}`,
  });
  assert.doesNotMatch(stderr, /install\.sh: .* not on PATH/);
});

Deno.test("wget and shasum stand in for curl and sha256sum", {
  ignore: !findProgram("wget") || !findProgram("shasum"),
}, async () => {
  await using release = await serveRelease();
  using box = bareMachine([...BASICS, "wget", "shasum"]);
  await succeed(box, `wget -qO- ${release.url}/install.sh | sh`);
  assertWorking(box);
});

const FAULTS = [
  {
    name: "a wrong checksum",
    cause: (_box, release) => appendFileSync(join(release.folder, ARCHIVE), "x"),
    message: /wrong checksum for prep-compact-.*: expected [0-9a-f]{64}, got [0-9a-f]{64}/,
  },
  {
    name: "a missing archive",
    cause: (_box, release) => rmSync(join(release.folder, ARCHIVE)),
    message: /could not download http:.*\.tar\.gz/,
  },
  {
    name: "a missing SHA256SUMS",
    cause: (_box, release) => rmSync(join(release.folder, "SHA256SUMS")),
    message: /could not download http:.*SHA256SUMS/,
  },
  {
    name: "an archive with no listed checksum",
    cause: (_box, release) => writeFileSync(join(release.folder, "SHA256SUMS"), "<html>Sign in</html>"),
    message: /SHA256SUMS lists no prep-compact/,
  },
  {
    name: "an unknown platform",
    cause: (box) => fakeUname(box, "SunOS", "sparc"),
    message: /no release for SunOS sparc/,
  },
  {
    name: "a machine with no SHA-256 program",
    cause: (box) =>
      ["sha256sum", "shasum"].forEach((name) => rmSync(join(box.env.PATH, name), { force: true })),
    message: /needs sha256sum or shasum/,
  },
  {
    name: "an archive that cannot be unpacked",
    cause(_box, { folder, url }) {
      writeFileSync(join(folder, ARCHIVE), "not an archive");
      seal(folder, url);
    },
    message: /could not unpack/,
  },
  {
    name: "a binary that does not run",
    cause: (box, release) => releaseScript(box, release, "exit 127"),
    message: /does not run on this machine/,
  },
  {
    name: "a binary that cannot set up its hooks",
    cause: (box, release) => releaseScript(box, release, '[ "$1" = --version ]'),
    message: /previous binary is back in place/,
  },
];

for (const { name, cause, message } of FAULTS) {
  Deno.test(`${name} stops the installer with a message and leaves the old installation as it was`, async () => {
    await using release = await serveRelease();
    using box = bareMachine();
    await succeed(box, release.command);
    const before = snapshot(box.home);
    cause(box, release);
    const { status, stderr } = await box.shell(release.command);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.deepEqual(snapshot(box.home), before);
    assert.deepEqual(readdirSync(box.env.TMPDIR), []);
  });
}

Deno.test("a failed first download creates nothing in the home folder", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  const before = snapshot(box.home);
  appendFileSync(join(release.folder, ARCHIVE), "x");
  assert.equal((await box.shell(release.command)).status, 1);
  assert.deepEqual(snapshot(box.home), before);
});

Deno.test("with no host on the machine, the binary stays and the installer says what is left to do", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  for (const folder of [".claude", ".codex"]) rmSync(join(box.home, folder), { recursive: true });
  const { status, stderr } = await box.shell(release.command);
  assert.equal(status, 1);
  assert.match(stderr, /the binary is in place, but its hooks are not/);
  assert.equal(box.out(["--version"], { binary: box.installed }).trim(), project.version);
});

Deno.test("a script that breaks off at any line, or within its last ones, runs nothing", async () => {
  await using release = await serveRelease();
  using box = bareMachine(["sh"]);
  const witness = join(box.root, "ran");
  fakeProgram(box, "mktemp", `echo >> "${witness}"; exit 1`);
  const script = readFileSync(join(release.folder, "install.sh"), "utf8").trimEnd();
  const cuts = [...script].flatMap((char, at) => char === "\n" || at > script.length - 40 ? [at] : []);
  const before = snapshot(box.root);
  for (const cut of cuts) box.run([], { binary: "/bin/sh", input: script.slice(0, cut) });
  assert.deepEqual(snapshot(box.root), before);

  box.run([], { binary: "/bin/sh", input: script });
  assert.ok(statSync(witness).isFile(), "the whole script does reach the witness");
});

Deno.test("each platform gets its own archive, and Rosetta the native one", async () => {
  await using release = await serveFolder();
  using box = bareMachine();
  const cases = [
    ["Linux", "x86_64", "", "linux-x64"],
    ["Linux", "aarch64", "", "linux-arm64"],
    ["Darwin", "x86_64", "0", "darwin-x64"],
    ["Darwin", "arm64", "1", "darwin-arm64"],
    ["Darwin", "x86_64", "1", "darwin-arm64"],
  ];
  for (const [, , , platform] of cases) releaseScript(box, release, `echo ${platform}`, platform);
  for (const [system, processor, appleSilicon, platform] of cases) {
    fakeUname(box, system, processor);
    fakeProgram(box, "sysctl", `echo ${appleSilicon}`);
    assert.equal((await succeed(box, release.command)).stdout, `${platform}\n`);
  }
});

Deno.test("version, folder and address are overridden by options or by variables", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  const older = join(release.folder, "v0.0.1");
  const rename = (text) => text.replace(project.version, "0.0.1");
  mkdirSync(older);
  cpSync(join(release.folder, ARCHIVE), join(older, rename(ARCHIVE)));
  writeFileSync(join(older, "SHA256SUMS"), rename(readFileSync(join(release.folder, "SHA256SUMS"), "utf8")));
  const url = `${release.url}/v{version}/`;

  const byOption = await succeed(
    box,
    `${release.command} -s -- --version v0.0.1 --base-url '${url}' --dir 'my bin'`,
  );
  assert.match(byOption.stderr, /downloading prep-compact-0\.0\.1-/);
  assertWorking(box, join(box.root, "my bin/prep-compact"));

  const byVariable = await succeed(box, release.command, {
    PREP_COMPACT_VERSION: "0.0.1",
    PREP_COMPACT_BASE_URL: url,
    PREP_COMPACT_INSTALL_DIR: join(box.home, "tools"),
  });
  assert.match(byVariable.stderr, /downloading prep-compact-0\.0\.1-/);
  assertWorking(box, join(box.home, "tools/prep-compact"));

  const absent = await box.shell(`${release.command} -s -- --version 9.9.9`);
  assert.equal(absent.status, 1);
  assert.match(absent.stderr, /lists no prep-compact 9\.9\.9 for/);
});

Deno.test("the unstamped script installs the release at --base-url and hands on what follows --", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  await succeed(box, `sh "${join(ROOT, "install.sh")}" --base-url ${release.url} -- --host codex`);
  assert.ok(ourHooks(join(box.home, HOOK_FILES.codex)).length > 0);
  assert.deepEqual(ourHooks(join(box.home, HOOK_FILES.claude)), []);
});

Deno.test("wrong usage exits 2, and a piped script never builds the working directory", () => {
  using box = bareMachine();
  const input = readFileSync(join(ROOT, "install.sh"), "utf8");
  const cases = [
    [[], /pass --base-url or --git/],
    [["--prefix"], /unknown option '--prefix'/],
    [["--dir"], /--dir needs a value/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = box.run(["-s", "--", ...args], { binary: "/bin/sh", input, cwd: ROOT });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.match(box.out(["-s", "--", "--help"], { binary: "/bin/sh", input }), /^Usage: install\.sh/);
});

Deno.test("installing again while hooks fire fails none of them, and uninstall leaves none behind", async () => {
  await using release = await serveRelease();
  using box = bareMachine();
  await succeed(box, release.command);
  const payload = placeSession(box);
  const results = [];
  let installing = true;
  const firing = ["Stop", "UserPromptSubmit"].map(async (event) => {
    while (installing) {
      const hook = ourHooks(join(box.home, HOOK_FILES.claude)).find((hook) => hook.event === event);
      results.push(await fire(box, hook, { ...payload, prompt: "go on" }));
    }
  });
  try {
    for (let round = 0; round < 3; round++) {
      const { ino } = statSync(box.installed);
      await succeed(box, release.command);
      assert.notEqual(statSync(box.installed).ino, ino, "the binary is replaced, not overwritten");
    }
  } finally {
    installing = false;
    await Promise.all(firing);
  }
  assert.ok(results.length >= 6);
  assert.deepEqual(results.filter(({ status, stderr }) => status !== 0 || stderr !== ""), []);

  box.out(["uninstall"], { binary: box.installed });
  for (const file of Object.values(HOOK_FILES)) assert.deepEqual(ourHooks(join(box.home, file)), []);
});

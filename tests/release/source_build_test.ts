import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { ROOT } from "../../tools/compile.ts";
import { copyBinary } from "../setup/machine.ts";
import { snapshot } from "../setup/snapshot.ts";
import { assertWorking } from "./assert_working.ts";
import { bareMachine, BASICS, FULL } from "./served_release.ts";

const SCRIPT = join(ROOT, "install.sh");

/** What a fresh home needs to reach the package registry. */
function registryAccess() {
  const wanted = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|DENO_(CERT|TLS_CA_STORE)|(HTTPS?|NO)_PROXY)$/i;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted.test(name))),
    NPM_CONFIG_REGISTRY: execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim(),
  };
}

/** A copy of the project as a clone would have it, with the changes that are not yet committed. */
function copyProject(box) {
  const folder = join(box.root, "the source");
  const listed = execFileSync("git", ["ls-files", "-coz", "--exclude-standard"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  for (const name of listed.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    cpSync(join(ROOT, name), join(folder, name));
  }
  return folder;
}

Deno.test(
  "in a checkout, the installer builds from source with only Node and npm",
  { ignore: !FULL },
  async () => {
    using box = bareMachine([...BASICS, "node", "npm", "npx"]);
    const { status, stderr } = await box.shell(`cd "${copyProject(box)}" && sh install.sh`, registryAccess());
    assert.equal(status, 0, stderr);
    assertWorking(box);
  },
);

Deno.test(
  "given a git address and a version, it builds that tag with only Deno",
  { ignore: !FULL },
  async () => {
    using box = bareMachine([...BASICS, "git"]);
    symlinkSync(process.execPath, join(box.env.PATH, "deno"));
    const source = copyProject(box);
    const commit = "git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm";
    const history = `git init -q && ${commit} good && git tag v0.0.1 && rm main.ts && ${commit} broken`;
    assert.equal((await box.shell(`cd "${source}" && ${history}`)).status, 0);

    const command = `cat "${SCRIPT}" | sh -s -- --git "file://${source}" --version 0.0.1`;
    const { status, stderr } = await box.shell(command, registryAccess());
    assert.equal(status, 0, stderr);
    assertWorking(box);
    assert.deepEqual(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith("tmp.")), []);
  },
);

Deno.test("a failed clone, missing build tools and a failed build each leave the old binary", async () => {
  using box = bareMachine([...BASICS, "git"]);
  copyBinary(box, ".local/bin/prep-compact");
  const before = snapshot(box.home);
  const refuses = async (args, message) => {
    const { status, stderr } = await box.shell(`sh "${SCRIPT}" ${args}`);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.deepEqual(snapshot(box.home), before);
  };
  await refuses(`--git "${join(box.root, "absent")}"`, /could not clone/);
  await refuses("", /needs npx .* or Deno/);
  writeFileSync(join(box.env.PATH, "npx"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  await refuses("", /the build failed/);
});

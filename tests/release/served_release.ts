import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { OWN_PLATFORM } from "../../tools/compile.ts";
import { pack, seal } from "../../tools/release.ts";
import { findProgram, machine } from "../setup/machine.ts";
import { BINARY } from "../support/sandbox.ts";

/** Whether to run the tests that need the package registry, extra programs or much time. */
export const FULL = process.env.PREP_COMPACT_FULL === "1";

/** What `install.sh` may expect of any Linux or macOS, besides a downloader and a SHA-256 program. */
export const BASICS = [
  "sh",
  "uname",
  "mktemp",
  "mkdir",
  "dirname",
  "cat",
  "cp",
  "mv",
  "rm",
  "chmod",
  "tar",
  "gzip",
];

/** A machine with both hosts' folders whose PATH holds only these programs. */
export function bareMachine(programs = [...BASICS, "curl", "sha256sum", "shasum"]) {
  const box = machine();
  const bin = join(box.root, "bin");
  const temporary = join(box.root, "tmp");
  for (const folder of [bin, temporary]) mkdirSync(folder);
  for (const name of programs.filter(findProgram)) symlinkSync(findProgram(name), join(bin, name));
  Object.assign(box.env, { PATH: bin, TMPDIR: temporary });
  return Object.assign(box, {
    installed: join(box.home, ".local/bin/prep-compact"),
    /** Runs a shell command without blocking the server, which lives in this process. */
    shell: (command, env) => box.start(["-c", command], { binary: "/bin/sh", input: "", env }).done,
  });
}

let packed;

function packOnce() {
  if (packed) return packed;
  packed = mkdtempSync(join(tmpdir(), "prep-compact-packed-"));
  addEventListener("unload", () => rmSync(packed, { recursive: true }));
  pack(BINARY, { platform: OWN_PLATFORM, folder: packed });
  return packed;
}

/** Serves an empty folder on loopback. */
export async function serveFolder() {
  const folder = mkdtempSync(join(tmpdir(), "prep-compact-served-"));
  const server = createServer((request, response) => {
    const path = join(folder, new URL(request.url, "http://127.0.0.1").pathname);
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    folder,
    url,
    /** The command that a user types. */
    command: `curl -fsSL ${url}/install.sh | sh`,
    async [Symbol.asyncDispose]() {
      await new Promise((resolve) => server.close(resolve));
      rmSync(folder, { recursive: true });
    },
  };
}

/** Serves a release of the built binary on loopback. */
export async function serveRelease() {
  const release = await serveFolder();
  cpSync(packOnce(), release.folder, { recursive: true });
  seal(release.folder, release.url);
  return release;
}

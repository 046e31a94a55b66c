import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../tools/compile.ts";

/** Where the tests expect the files of `deno task release --platform windows-x64`. */
const FOLDER = join(ROOT, "dist/windows");

/** The name of the release's archive. */
export const ARCHIVE = readdirSync(FOLDER).find((name) => name.endsWith("-windows-x64.zip"));

/** The binary in the archive, unpacked once for all tests. */
export async function releasedBinary(box) {
  const binary = join(FOLDER, "unpacked/prep-compact.exe");
  if (existsSync(binary)) return binary;
  const env = { FROM: join(FOLDER, ARCHIVE), TO: join(FOLDER, `unpacked/${crypto.randomUUID()}`) };
  mkdirSync(env.TO, { recursive: true });
  const { stdout } = await box.powershell(
    "[IO.Compression.ZipFile]::ExtractToDirectory($env:FROM, $env:TO)",
    { env },
  );
  assert.equal(stdout, "");
  if (!existsSync(binary)) renameSync(join(env.TO, "prep-compact.exe"), binary);
  return binary;
}

/** Serves the release on loopback, as if it had been made for that address. `files` stand in for some of it. */
export function serveRelease() {
  const files = {};
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const name = new URL(request.url).pathname.slice(1);
    if (name in files) return new Response(files[name]);
    return existsSync(join(FOLDER, name))
      ? new Response(readFileSync(join(FOLDER, name)))
      : new Response(null, { status: 404 });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  files["install.ps1"] = readFileSync(join(FOLDER, "install.ps1"), "utf8")
    .replace(/(?<=\$release_url = ')[^']+/, url);
  return {
    url,
    files,
    /** The command that a user types. */
    command: `irm ${url}/install.ps1 | iex`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

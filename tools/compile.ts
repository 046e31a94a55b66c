import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

/** The project's folder. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The binary's file name on a platform, such as "linux-x64". */
export function binaryName(platform: string): string {
  return platform.startsWith("windows") ? "prep-compact.exe" : "prep-compact";
}

/** The platform that this runs on. */
export const OWN_PLATFORM = `${process.platform.replace("win32", "windows")}-${process.arch}`;

/** Where `deno task build` puts the binary. */
export const BINARY = join(ROOT, "dist", binaryName(OWN_PLATFORM));

/** The Bun that npm installed for this platform. */
export const BUN = join(ROOT, "node_modules/bun/bin/bun.exe");

/** What to compile, and where to. */
export interface Compilation {
  entry: string;
  outfile: string;
  /** Another platform's Bun. Bun compiles ahead of time only for its own, so these get bytecode. */
  foreign?: { target: string; runtime: string };
}

// Without these, a repository's `.env` or `bunfig.toml` would configure the hooks that run in it.
const SEALED = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];
const BYTECODE = ["--bytecode", "--format=esm", "--trim"];
const NATIVE = [
  "--aot",
  // A hook then starts without setting up the modules that it never loads.
  "--splitting",
  "--trim-locales=en",
  "--no-compile-function-source",
  "--disallow-code-generation-from-strings=strict",
];

/** A digest of the product's source and of the versions of its libraries. */
function sourceDigest(): string {
  const sources = readdirSync(join(ROOT, "lib"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts")).sort().map((name) => join("lib", name));
  const digest = createHash("sha256");
  for (const name of [...sources, "deno.lock"]) digest.update(readFileSync(join(ROOT, name)));
  return digest.digest("hex").slice(0, 16);
}

/** Compiles a program into one executable, the way that we ship ours. */
export function compile({ entry, outfile, foreign }: Compilation): void {
  // Windows gets bytecode from its own Bun too, since that is the build that is tested.
  const own = process.platform === "win32" ? BYTECODE : NATIVE;
  const mode = foreign
    ? [...BYTECODE, `--target=${foreign.target}`, `--compile-executable-path=${foreign.runtime}`]
    : own;
  const flags = ["--minify", "--define", `SOURCE_DIGEST="${sourceDigest()}"`, ...SEALED, ...mode];
  execFileSync(BUN, ["build", "--compile", ...flags, resolve(ROOT, entry), "--outfile", outfile], {
    cwd: ROOT,
    stdio: "pipe",
  });
}

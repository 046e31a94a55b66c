import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The project's folder. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Where `deno task build` puts the binary. */
export const BINARY = join(ROOT, "dist/prep-compact");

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
const NATIVE = [
  "--aot",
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
  const mode = foreign
    ? [
      "--bytecode",
      "--format=esm",
      "--trim",
      `--target=${foreign.target}`,
      `--compile-executable-path=${foreign.runtime}`,
    ]
    : NATIVE;
  const flags = ["--minify", "--define", `SOURCE_DIGEST="${sourceDigest()}"`, ...SEALED, ...mode];
  execFileSync(BUN, ["build", "--compile", ...flags, entry, "--outfile", outfile], {
    cwd: ROOT,
    stdio: "pipe",
  });
}

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, join, resolve } from "node:path";
import process from "node:process";
import { Command, InvalidArgumentError, Option } from "commander";
import { zipSync } from "fflate";
import project from "../deno.json" with { type: "json" };
import { binaryName, type Compilation, compile, OWN_PLATFORM, ROOT } from "./compile.ts";

/** The platforms of a release, named as the installers name them. */
export const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "windows-x64"];

const INSTALLERS = ["install.ps1", "install.sh"];
const PREFIX = `prep-compact-${project.version}-`;

/** Packs a binary and the licence into a platform's archive, and returns its path. */
export function pack(binary: string, { platform, folder }: { platform: string; folder: string }): string {
  if (binary.endsWith(".exe")) {
    const zip = join(folder, `${PREFIX}${platform}.zip`);
    const files = { [basename(binary)]: readFileSync(binary), LICENSE: readFileSync(join(ROOT, "LICENSE")) };
    writeFileSync(zip, zipSync(files));
    return zip;
  }
  const archive = join(folder, `${PREFIX}${platform}.tar.gz`);
  execFileSync("tar", ["-czf", archive, "-C", dirname(binary), basename(binary), "-C", ROOT, "LICENSE"], {
    // macOS's tar would add `._` files.
    env: { ...process.env, COPYFILE_DISABLE: "1" },
  });
  return archive;
}

/** Adds the stamped installers and `SHA256SUMS` to a folder that holds this version's archives. */
export function seal(folder: string, address: string): void {
  const archives = readdirSync(folder).filter((name) => name.startsWith(PREFIX)).sort();
  if (archives.length === 0) throw new Error(`no archive of version ${project.version} in ${folder}`);

  for (const name of INSTALLERS) {
    const script = readFileSync(join(ROOT, name), "utf8")
      .replace(/(?<=release_url ?= ?)''/, () => `'${address.replaceAll("'", "%27")}'`)
      .replace(/(?<=release_version ?= ?)''/, `'${project.version}'`);
    writeFileSync(join(folder, name), script, { mode: 0o755 });
  }

  const sums = [...archives, ...INSTALLERS].map((name) =>
    `${createHash("sha256").update(readFileSync(join(folder, name))).digest("hex")}  ${name}\n`
  );
  writeFileSync(join(folder, "SHA256SUMS"), sums.join(""));
}

/** Unpacks another platform's Bun from the npm package that `deno.lock` pins. */
function fetchBun(platform: string, work: string): Compilation["foreign"] {
  const version = project.imports.bun.split("@")[1];
  const name = `@oven/bun-${platform.replace("arm64", "aarch64")}@${version}`;
  const file = execFileSync("npm", ["pack", "--loglevel=error", name], { cwd: work, encoding: "utf8" });
  const tarball = join(work, file.trim());

  const lock: { npm: Record<string, { integrity: string }> } = JSON.parse(
    readFileSync(join(ROOT, "deno.lock"), "utf8"),
  );
  const integrity = `sha512-${createHash("sha512").update(readFileSync(tarball)).digest("base64")}`;
  if (integrity !== lock.npm[name]?.integrity) throw new Error(`${name} does not match deno.lock`);

  execFileSync("tar", ["-xzf", tarball], { cwd: work });
  const runtime = join(work, "package/bin", `bun${extname(binaryName(platform))}`);
  return { target: `bun-${platform}`, runtime };
}

function buildArchive(platform: string, folder: string): void {
  const work = mkdtempSync(join(tmpdir(), "prep-compact-release-"));
  try {
    const outfile = join(work, binaryName(platform));
    const foreign = platform === OWN_PLATFORM ? undefined : fetchBun(platform, work);
    compile({ entry: "main.ts", outfile, foreign });
    const archive = basename(pack(outfile, { platform, folder }));
    console.error(`Built ${archive}${foreign ? " (cross-compiled to bytecode)" : ""}`);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function parseAddress(address: string): string {
  if (/^(https?|file):\/\/\S+$/.test(address)) return address;
  throw new InvalidArgumentError("Expected an http, https or file URL.");
}

if (import.meta.main) {
  new Command("deno task release")
    .description("Builds the archives, SHA256SUMS and installers that know where they will be served.")
    .argument("<address>", "URL of the folder that will serve them; may hold {version}", parseAddress)
    .addOption(new Option("--platform <names...>", "what to build").choices(PLATFORMS).default(PLATFORMS))
    .option("--no-build", "use the archives that are already in the folder")
    .option("--out <folder>", "where to write", "dist/release")
    .showHelpAfterError()
    .action((address: string, options: { platform: string[]; build: boolean; out: string }) => {
      const folder = resolve(options.out);
      mkdirSync(folder, { recursive: true });
      if (options.build) options.platform.forEach((platform) => buildArchive(platform, folder));
      seal(folder, address);
      console.error(`Serve ${folder} at ${address}`);
    })
    .parse();
}

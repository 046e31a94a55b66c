import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { pause } from "../../../lib/sys/sleep.ts";
import { releasedBinary } from "./release.ts";

/** Whether this is Wine, whose registry is a throwaway one. */
export const IS_WINE = "WINELOADER" in process.env;

const SYSTEM = join(process.env.SystemRoot, "System32");

/** The path of a program on the PATH of the test run. */
export function programNamed(name) {
  const path = process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
  assert.ok(path, `${name} is not on PATH`);
  return path;
}

/** Every PowerShell there is. Wine's own powershell.exe runs nothing, and exits 0. */
export const POWERSHELLS = ["pwsh.exe", ...IS_WINE ? [] : ["powershell.exe"]].map(programNamed);

/** A program that has been ended holds its files for a moment longer. */
function removeWhenFree(folder, tries = 100) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (tries === 0) throw error;
    pause(100);
    removeWhenFree(folder, tries - 1);
  }
}

/** A fresh home on Windows, with a space and an accent in its name, and an environment that knows no other. */
export function machine(name = "José Home") {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "prep-compact-")));
  const home = join(root, name);
  const [local, roaming, temporary, project] = [
    "AppData/Local",
    "AppData/Roaming",
    "AppData/Local/Temp",
    "shop",
  ]
    .map((folder) => join(home, folder));
  for (const folder of [roaming, temporary, project]) mkdirSync(folder, { recursive: true });
  const env = {
    SystemRoot: process.env.SystemRoot,
    ComSpec: join(SYSTEM, "cmd.exe"),
    PATH: [dirname(POWERSHELLS[0]), SYSTEM].join(delimiter),
    PATHEXT: ".COM;.EXE;.BAT;.CMD",
    USERPROFILE: home,
    // Codex asks Windows for the home folder, and not the environment.
    CODEX_HOME: join(home, ".codex"),
    LOCALAPPDATA: local,
    APPDATA: roaming,
    TEMP: temporary,
    TMP: temporary,
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    PREP_COMPACT_NO_PATH: "1",
  };

  const box = {
    root,
    home,
    project,
    env,
    state: join(local, "prep-compact"),
    installed: join(home, ".local/bin/prep-compact.exe"),
    /** Writes a file under the home folder and returns its path. */
    write(name, data) {
      const path = join(home, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, data);
      return path;
    },
    read: (name) => readFileSync(join(home, name), "utf8"),
    configure: (settings) => box.write("AppData/Roaming/prep-compact/config.jsonc", JSON.stringify(settings)),
    addToPath: (folder) => env.PATH = `${folder}${delimiter}${env.PATH}`,

    /** Puts the binary where the installer would. */
    async placeBinary() {
      mkdirSync(dirname(box.installed), { recursive: true });
      copyFileSync(await releasedBinary(box), box.installed);
    },

    /** Starts a program, with pipes unless `stdio` says otherwise; `done` resolves to its exit status. */
    start([program, ...args], options = {}) {
      // With `windowsHide` it gets a console, without which PowerShell under Wine runs nothing, and exits 0.
      const child = spawn(program, args, {
        cwd: project,
        windowsHide: true,
        ...options,
        env: { ...env, ...options.env },
      });
      return { child, done: once(child, "exit").then(([status]) => status) };
    },
    /** Runs a program to its end. Its streams are files: under Wine, Deno can panic when a pipe closes. */
    async run(command, { input = "", ...options } = {}) {
      const paths = ["in", "out", "err"].map((name) => join(root, `${crypto.randomUUID()}.${name}`));
      writeFileSync(paths[0], input);
      const stdio = paths.map((path, at) => openSync(path, at ? "a" : "r"));
      const status = await box.start(command, { timeout: 120_000, stdio, ...options }).done;
      stdio.forEach((file) => closeSync(file));
      return { status, stdout: readFileSync(paths[1], "utf8"), stderr: readFileSync(paths[2], "utf8") };
    },
    /** Runs a PowerShell script. An error that ends it is printed whole, on one line. */
    powershell: (script, { shell = POWERSHELLS[0], ...options } = {}) =>
      box.run([
        shell,
        "-NoProfile",
        "-ExecutionPolicy",
        "Bypass",
        "-Command",
        `[Console]::OutputEncoding = New-Object Text.UTF8Encoding; trap { "$_"; exit 1 }; ${script}`,
      ], options),
    /** Runs a command of the installed binary, which must succeed, and returns its output. */
    async out(args, options) {
      const { status, stdout, stderr } = await box.run([box.installed, ...args], options);
      assert.equal(status, 0, `prep-compact ${args.join(" ")}: ${stdout}${stderr}`);
      return stdout;
    },
    json: async (args) => JSON.parse(await box.out([...args, "--json"])),
    [Symbol.dispose]: () => removeWhenFree(root),
  };
  return box;
}

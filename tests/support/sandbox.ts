import { spawn, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BINARY } from "../../tools/compile.ts";

export { BINARY };

/** A fresh home, with a space and an accent in its name, in which the built binary runs with no other environment. */
export function sandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "prep-compact-")));
  const home = join(root, "José Home");
  mkdirSync(home);
  const state = join(home, ".local/state/prep-compact");
  const env = { HOME: home, PATH: "" };

  const box = {
    root,
    home,
    state,
    env,
    /** Writes a file under the home folder and returns its path. */
    write(name, data, mode = 0o644) {
      const path = join(home, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, data, { mode });
      return path;
    },
    read: (name) => readFileSync(join(home, name), "utf8"),
    configure: (settings) => box.write(".config/prep-compact/config.jsonc", JSON.stringify(settings)),
    /** Runs the binary to its end. */
    run(args, options = {}) {
      // Deno's `spawnSync` adds `env` to the parent's environment instead of replacing it.
      const variables = Object.entries({ ...env, ...options.env }).filter(([, value]) => value !== undefined)
        .map(([name, value]) => `${name}=${value}`);
      const command = ["-i", ...variables, options.binary ?? BINARY, ...args];
      const { status, stdout, stderr } = spawnSync("/usr/bin/env", command, {
        cwd: options.cwd ?? root,
        input: options.input ?? "",
        encoding: "utf8",
        maxBuffer: 1 << 28,
        timeout: 120_000,
      });
      return { status, stdout, stderr };
    },
    /** Starts the binary; `done` resolves to what `run` returns. */
    start(args, options = {}) {
      const child = spawn(options.binary ?? BINARY, args, { cwd: root, env: { ...env, ...options.env } });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", (text) => output[name] += text);
      }
      child.stdin.on("error", () => {});
      if (options.input !== undefined) child.stdin.end(options.input);
      return {
        child,
        done: new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output }))),
      };
    },
    /** Runs a command that must succeed and returns its output. */
    out(args, options) {
      const { status, stdout, stderr } = box.run(args, options);
      if (status !== 0) throw new Error(`prep-compact ${args.join(" ")} exited ${status}: ${stderr}`);
      return stdout;
    },
    json: (args, options) => JSON.parse(box.out(args, options)),
    /** Runs a hook, which must exit 0, and returns its output. */
    hook: (host, payload, options = {}) =>
      box.out(["hook", host, ...options.args ?? []], { ...options, input: JSON.stringify(payload) }),
    /** The text of every file in the state folder, by name. */
    stored(folder = state) {
      const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile()
      );
      const paths = entries.map((entry) => join(entry.parentPath, entry.name));
      return Object.fromEntries(
        paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "utf8")]),
      );
    },
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }),
  };
  return box;
}

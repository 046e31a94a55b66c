import { execFile } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { promisify } from "node:util";
import { ROOT } from "../../../tools/compile.ts";
import { copyBinary } from "../../setup/machine.ts";
import { BINARY, sandbox } from "../../support/sandbox.ts";
import { mockModel } from "./mock_model.ts";
import { openSession } from "./session.ts";
import { openTerminal } from "./terminal.ts";

const INSTALLED = join(ROOT, "tests/real_hosts/installed");

// Codex's npm launcher needs Node, and pi needs 22.19 or later.
const NODE = process.env.PREP_COMPACT_NEW_NODE ??
  process.env.PATH.split(":").map((folder) => join(folder, "node")).find(existsSync);

/** A user's machine: a fresh home with one real host, its mock model and an empty project. `box` may have another host. */
export function machine(host, box = sandbox()) {
  const model = mockModel(host.api);
  const [project, temporary, programs] = ["shop", "tmp", "bin"].map((name) => join(box.root, name));
  for (const folder of [project, temporary, programs]) mkdirSync(folder, { recursive: true });
  const program = resolve(INSTALLED, host.prefix ?? "", "node_modules/.bin", host.id);
  symlinkSync(program, join(programs, host.id));
  if (!existsSync(join(programs, "node"))) symlinkSync(NODE, join(programs, "node"));
  Object.assign(box.env, host.prepare(box, model.url), {
    PATH: `${programs}:/usr/bin:/bin`,
    TMPDIR: temporary,
  });
  const place = { cwd: project, env: box.env };
  const sessions = [];
  let binary = BINARY;

  return {
    box,
    model,
    place,
    project,

    /** Puts the binary where the installer would: off the host's PATH, with a space in its path. */
    placeBinary(name = ".local/bin/prep-compact") {
      binary = copyBinary(box, name);
      return binary;
    },

    /** Runs `prep-compact install` and takes the host's trust step, as its user would. */
    async install(...args) {
      box.out(["install", "--host", host.id, ...args], { binary });
      await host.trust?.(place);
    },

    /** Adds this repository as a marketplace and installs its plugin. */
    async installPlugin() {
      const run = (...args) => promisify(execFile)(program, args, place);
      await run("plugin", "marketplace", "add", ROOT);
      await run(...host.installPlugin, "prep-compact@prep-compact");
      await host.trust?.(place);
    },

    /** Starts a new session, or resumes the one named. */
    async open(id, options) {
      sessions.push(await openSession({ host, model, place }, id, options));
      return sessions.at(-1);
    },

    /** Starts the host's terminal interface, or a command that leads to it. */
    async terminal(command) {
      sessions.push(await openTerminal({ host, model, box, project }, command));
      return sessions.at(-1);
    },

    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map((session) => session.quit()));
      await model.close();
      box[Symbol.dispose]();
    },
  };
}

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { BINARY, sandbox } from "../support/sandbox.ts";

/** Where each host keeps its hooks, under the home folder. */
export const HOOK_FILES = { claude: ".claude/settings.json", codex: ".codex/hooks.json" };

/** A sandbox in which these hosts have their folders. */
export function machine(hosts = ["claude", "codex"]) {
  const box = sandbox();
  for (const host of hosts) mkdirSync(join(box.home, `.${host}`));
  return box;
}

/** The path of a program on the PATH of the test run, if it is there. */
export function findProgram(name) {
  return process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
}

/** Copies the built binary to a path under the home folder. */
export function copyBinary(box, name) {
  const path = join(box.home, name);
  mkdirSync(dirname(path), { recursive: true });
  // A file that this process had open for writing may be busy: a child of another test can inherit it.
  execFileSync("cp", [BINARY, path]);
  return path;
}

/** Our handlers in a hook file, each with its event. */
export function ourHooks(path) {
  if (!existsSync(path)) return [];
  const { hooks = {} } = JSON.parse(readFileSync(path, "utf8").trim() || "{}");
  return Object.entries(hooks)
    .flatMap(([event, groups]) => groups.flatMap((group) => group.hooks.map((hook) => ({ event, ...hook }))))
    .filter((hook) => /\bhook (claude|codex)\b/.test([hook.command, ...hook.args ?? []].join(" ")));
}

/** Starts a handler as its host would: with no shell if it has `args`, otherwise through one. */
export function fire(box, hook, payload) {
  const [binary, args] = hook.args ? [hook.command, hook.args] : ["/bin/sh", ["-c", hook.command]];
  return box.start(args, { binary, input: JSON.stringify({ hook_event_name: hook.event, ...payload }) }).done;
}

/** Puts a script on the sandbox's PATH in a host's place. */
export function fakeHost(box, host, script) {
  box.env.PATH = dirname(box.write(`programs/${host}`, `#!/bin/sh\n${script}\n`, 0o755));
}

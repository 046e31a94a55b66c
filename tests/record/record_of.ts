import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { opencode } from "../../tools/sessions/opencode.ts";
import { pi } from "../../tools/sessions/pi.ts";
import { sandbox } from "../support/sandbox.ts";

/** The handoff that the binary makes of a session. `others` are saved in the same home. */
export function recordOf(session, ...others) {
  using box = sandbox();
  for (const other of others) box.write(other.pathIn(""), other.text());
  return box.json(["handoff", "--transcript", box.write(session.pathIn(""), session.text())]);
}

/** The `text` of each entry of a list. */
export const texts = (list) => list.map(({ text }) => text);

/** What happened to each file of a handoff, by its path in the project. */
export const actions = ({ files }) =>
  Object.fromEntries(files.map(({ path, action }) => [path.replace("/home/dev/shop/", ""), action]));

/** The result of each check of a handoff, by its command. */
export const results = ({ checks }) =>
  Object.fromEntries(checks.map(({ command, status }) => [command, status]));

/** The descriptions of a handoff's running agents. */
export const running = ({ agents }) => agents.map(({ description }) => description);

const FORMATS = {
  "Claude Code": claude,
  "Codex": codex,
  "Codex, code mode": (options) => codex({ ...options, codeMode: true }),
  "pi": pi,
  "OpenCode 1": (options) => opencode({ ...options, version: 1 }),
  "OpenCode 2": opencode,
};

/** Registers a test once for each format but those of some hosts. It gets the function that starts a session. */
export function testEachHost(name, test, { but = [] } = {}) {
  for (const [format, start] of Object.entries(FORMATS)) {
    if (!but.includes(start().host)) Deno.test(`${name} (${format})`, () => test(start));
  }
}

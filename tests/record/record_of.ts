import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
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

/** Registers a test once for each format. It gets the function that starts a session. */
export function testEachHost(name, test) {
  Deno.test(`${name} (Claude Code)`, () => test(claude));
  Deno.test(`${name} (Codex)`, () => test(codex));
  Deno.test(`${name} (Codex, code mode)`, () => test((options) => codex({ ...options, codeMode: true })));
}

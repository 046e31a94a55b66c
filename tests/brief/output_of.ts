import { sandbox } from "../support/sandbox.ts";

/** What a command prints for a session, under some settings. */
export function outputOf(session, args, settings = {}) {
  using box = sandbox();
  box.configure(settings);
  return box.out([...args, "--transcript", box.write(session.pathIn(""), session.text())]);
}

/** The report of a command with `--json`. */
export const reportOf = (session, args) => JSON.parse(outputOf(session, [...args, "--json"]));

/** A session's brief. */
export const briefOf = (session, settings) => outputOf(session, ["brief"], settings).trimEnd();

/** The text under the heading that starts with some words; empty if there is none. */
export const under = (heading, brief) => brief.split("\n## ").find((part) => part.startsWith(heading)) ?? "";

import process from "node:process";
import { contextOf } from "../faults/live_session.ts";

/** Configures a shell script as the provider. It runs in the config folder. */
export function provide(box, script, settings = {}) {
  const command = ["/bin/sh", "-c", `PATH='${process.env.PATH}'; ${script}`];
  box.configure({ provider: { command, on_failure: "fallback", ...settings } });
}

/** A script that prints a candidate. */
export const printing = (box, candidate) => `cat '${box.write("candidate.json", JSON.stringify(candidate))}'`;

/** What a provider left in its working directory. */
export const leftBy = (box, name) => box.read(`.config/prep-compact/${name}`);

/** Makes Codex compact locally by resetting the context, the one way in which a hook can replace its history. */
export const turnOnReset = (box) => box.write(".codex/config.toml", "[features]\ntoken_budget = true\n");

/** The messages that Claude Code's mod hands over for a transcript with no compaction. */
function modMessages(session) {
  const rows = session.text().trim().split("\n").map((line) => JSON.parse(line));
  return rows.filter(({ message }) => message).map(({ uuid, message: { role, content } }) => {
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const only = (type) => blocks.filter((block) => block.type === type);
    return {
      handle: uuid,
      role,
      text: only("text").map(({ text }) => text).join("\n"),
      toolUses: only("tool_use").map(({ id, name, input }) => ({ tool_use_id: id, tool: name, input })),
      toolResults: only("tool_result").map(({ tool_use_id, content }) => ({ tool_use_id, text: content })),
    };
  });
}

/** Asks the gate as the host does, and returns the hook's answer: Claude Code through its mod, Codex at PreCompact. */
export async function ask(box, run) {
  const { args, input } = run.session.host === "codex"
    ? run.call("PreCompact")
    : run.call("session.compact", { trigger: "auto", messages: modMessages(run.session) });
  const { status, stdout, stderr } = await box.start(args, { input }).done;
  if (status !== 0) throw new Error(`the hook exited ${status}: ${stderr}`);
  return JSON.parse(stdout || "{}");
}

/** Has Codex reset its context, and returns what the model then gets. */
export function afterReset(run) {
  run.session.compact("Reset.");
  return contextOf(run.fire("SessionStart"));
}

/** A session's receipts. */
export function receiptsOf(box, run) {
  run.save();
  return box.json(["receipts", "--json", ...run.select]).receipts;
}

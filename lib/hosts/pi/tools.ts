import type { Entry, Fact, Said } from "../../model/entry.ts";
import { asList, asRow, asText, contentText, pick, type Row } from "../../model/json.ts";
import { IMAGE_TOKENS } from "../../text/measure.ts";
import { absolute, folderOf, nameOf } from "../../text/paths.ts";
import { shortArguments } from "../short_arguments.ts";

// pi has few tools of its own. `subagent`, `question` and `todo` are those of the extensions that come with it.

/** A tool call that awaits its result. */
export interface Call {
  id: string;
  name: string;
  input: Row;
}

const SHELLS = ["bash", "powershell"];
const SUBJECT_KEYS = ["command", "pattern", "path", "file_path", "url", "query", "question", "agent"];
const EDITORS = ["write", "edit"];
/** How the host ends the output of a command that ran and did not succeed */
const STATUS =
  /(?:^|\n)Command (?:exited with code (\d+)|aborted|timed out.*|terminated without an exit code)$/;
/** `/home/dev` or `/Users/dev`, at the start of a directory */
const HOME = /^\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/;

/** A call less the input that its result will not need, such as a file's content. */
export function slimCall(call: Call, quotes: boolean): Call {
  const keeps = quotes && call.name.startsWith("mcp__");
  return {
    ...call,
    input: keeps ? shortArguments(call.input) : pick(call.input, ["command", "path", "file_path"]),
  };
}

/** The entry of a call, whose text is its input. */
export function callEntry({ id, name, input }: Call, text: string): Said {
  const subjects = SUBJECT_KEYS.map((key) => asText(input[key])).filter(Boolean).slice(0, 1);
  const changes = EDITORS.includes(name);
  return { kind: "tool_call", call_id: id, tool: name, text, subjects, changes, runs: SHELLS.includes(name) };
}

/** What starts with a call. */
export function callFacts({ id, name, input }: Call): Fact[] {
  if (name === "question") return [{ kind: "question", text: asText(input.question) }];
  if (name !== "subagent") return [];
  const [first] = [...asList(input.tasks ?? input.chain), input].map(asRow);
  // Other extensions have a tool of this name that also lists and manages agents.
  return first?.task ? [{ kind: "agent", callId: id, description: asText(first.task) }] : [];
}

function commandFacts({ name, input }: Call, { text, failed, cwd }: Result): Fact[] {
  const status = STATUS.exec(text.slice(-200));
  // An error with no status is of a command that never ran: an extension blocked it, or it was malformed.
  if (failed && !status) return [];
  return [{
    kind: "command",
    command: asText(input.command),
    dialect: name === "powershell" ? "powershell" : undefined,
    directory: cwd,
    exitCode: !status ? 0 : failed && status[1] ? Number(status[1]) : null,
    output: text.slice(0, text.length - (status?.[0].length ?? 0)).replace(/^\(no output\)/, ""),
  }];
}

interface Result {
  text: string;
  failed: boolean;
  cwd: string;
}

function deedsOf(call: Call, result: Result): Fact[] {
  const { name, input } = call;
  const { text, failed, cwd } = result;
  if (SHELLS.includes(name)) return commandFacts(call, result);
  if (failed) return [];
  if (name.startsWith("mcp__")) return [{ kind: "service_call", tool: name, input, output: text }];
  const given = asText(input.path ?? input.file_path).replace(/^@/, "");
  // Early versions reported a failure in the text alone.
  if (!given || name !== "read" && (!EDITORS.includes(name) || text.startsWith("Error"))) return [];
  const home = given.startsWith("~/") ? HOME.exec(cwd)?.[0] ?? "~" : undefined;
  const path = home ? home + given.slice(1) : absolute(given, cwd);
  if (name !== "read") return [{ kind: "file", path, action: "edited" }];
  // The agent takes up a skill by reading it.
  return nameOf(path) === "SKILL.md" && /[\\/]skills[\\/]/.test(path)
    ? [{ kind: "skill", name: nameOf(folderOf(path)) }]
    : [{ kind: "file", path, action: "read" }];
}

/** The calls that a script made. Their output is not recorded, but for the start of an error. */
function nestedDeeds({ calls }: Row, cwd: string): Fact[] {
  return asList(calls).map(asRow).filter(({ status }) => status !== "unfinished").flatMap((nested) =>
    deedsOf({ id: "", name: asText(nested.name), input: asRow(nested.arguments) }, {
      text: asText(nested.error),
      failed: nested.status !== "ok",
      cwd,
    })
  );
}

/** What a result says, and what it shows together with its call. */
export function resultEntries(message: Row, { call, cwd }: { call?: Call; cwd: string }): Entry[] {
  const [call_id, name, text] = [asText(message.toolCallId), message.toolName, contentText(message.content)];
  const [details, failed] = [asRow(message.details), message.isError === true];
  const images = asList(message.content).filter((block) => asRow(block).type === "image").length;
  const answer = name === "question" ? asText(details.answer) : "";
  const entries: Entry[] = [{
    kind: "tool_result",
    call_id,
    text,
    ...failed && { is_error: true },
    ...images > 0 && { hiddenTokens: images * IMAGE_TOKENS },
    ...answer && { user_text: `${asText(details.question)} ${answer}` },
    ...name === "subagent" && asList(details.results).length > 0 &&
      { relay: { role: "report", from: call_id, text: failed ? `(failed) ${text}` : text } },
  }];
  if (answer) {
    entries.push({
      kind: "user",
      text: answer,
      via: "answer",
      context: asText(details.question),
      unseen: true,
    });
  }
  if (name === "question") entries.push({ kind: "question_closed" });
  if (name === "subagent") entries.push({ kind: "work_ended", id: call_id });
  if (name === "todo" && Array.isArray(details.todos)) {
    const todos = details.todos.map(asRow).map(({ text, done }) => ({
      text: asText(text),
      status: done === false ? "pending" : "completed",
    }));
    entries.push({ kind: "todos", todos });
  }
  return [
    ...entries,
    ...nestedDeeds(asRow(message.nestedCalls), cwd),
    ...call ? deedsOf(call, { text, failed, cwd }) : [],
  ];
}

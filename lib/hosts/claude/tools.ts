import type { Emit, Relay, Said } from "../../model/entry.ts";
import { asList, asRow, asText, pick, type Row } from "../../model/json.ts";
import { verdictWindow } from "../../record/checks.ts";
import { head } from "../../text/clip.ts";
import { tagged } from "../../text/tagged.ts";
import { absolute } from "../../text/paths.ts";
import { hasEnded } from "./notices.ts";

/** A tool call that awaits its result. */
export interface Call {
  id: string;
  name: string;
  input: Row;
  /** Made by a subagent whose rows are inline. */
  delegated?: boolean;
}

/** A tool's result. */
export interface Outcome {
  text: string;
  failed: boolean;
  /** The row's `toolUseResult`. */
  details: Row;
}

/** The tools that change a file. */
export const EDITORS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
const SUBJECT_KEYS = "file_path notebook_path command pattern description subject url query".split(" ");
const INPUT_KEYS =
  "file_path notebook_path command description todos subject taskId status task_id shell_id bash_id to"
    .split(" ");
const DETAIL_KEYS =
  "type status success agentId agent_id name task backgroundTaskId interrupted filePath plan worktreePath"
    .split(" ");

/** A call less the input that its result will not need, such as a file's content. */
export function slimCall(call: Call, quotes: boolean): Call {
  return { ...call, input: pick(call.input, quotes ? [...INPUT_KEYS, "plan"] : INPUT_KEYS) };
}

/** A result less what its call will not need, for the rare one that precedes its call. */
export function slimOutcome({ text, failed, details }: Outcome): Outcome {
  const opening = text.length > 4000
    ? `${head(text, 500).replace(/\S*$/, "")}\n${verdictWindow(text)}`
    : text;
  const task = pick(asRow(details.task), ["id", "task_id", "status"]);
  return { text: opening, failed, details: { ...pick(details, DETAIL_KEYS), task } };
}

/** Whether a tool starts a subagent. */
export function isAgentTool(name: string): boolean {
  return name === "Agent" || name === "Task";
}

/** A call in a few words, as a denial names it. */
export function actionOf({ name, input }: Call): string {
  if (name === "ExitPlanMode") return "the plan";
  return `${name} ${asText(input.command ?? input.file_path ?? input.notebook_path ?? input.description)}`
    .trim();
}

/** The entry of a call, whose text is its input. */
export function callEntry({ id, name, input }: Call, text: string): Said {
  const subject = asText(input[SUBJECT_KEYS.find((key) => input[key]) ?? ""]);
  const subjects = subject ? [subject] : [];
  return { kind: "tool_call", call_id: id, tool: name, text, subjects, changes: EDITORS.includes(name) };
}

/** The subagent's report in a result. */
export function reportIn({ name, id, input }: Call, { text, failed }: Outcome): Relay | undefined {
  const reports = (isAgentTool(name) || name === "TaskOutput") && !failed && !text.startsWith("Async agent");
  return reports ? { role: "report", from: asText(input.task_id) || id, text } : undefined;
}

/** Emits what starts with a call. */
export function callFacts({ id, name, input }: Call, emit: Emit): void {
  if (isAgentTool(name)) {
    emit({ kind: "agent", callId: id, description: asText(input.description ?? input.subagent_type) });
  }
  if (name === "ExitPlanMode") emit({ kind: "plan", change: "proposed", text: asText(input.plan) });
  if (name === "AskUserQuestion") {
    for (const asked of asList(input.questions)) {
      emit({ kind: "question", text: asText(asRow(asked).question) });
    }
  }
}

/** Emits what a call and its result together show. */
export function resultFacts(call: Call, outcome: Outcome, { emit, cwd }: { emit: Emit; cwd: string }): void {
  const { name, input } = call;
  const { text, failed, details } = outcome;
  const target = asText(input.file_path ?? input.notebook_path);
  const path = target && absolute(target, cwd);
  if (call.delegated) {
    if (!failed && path && EDITORS.includes(name)) emit({ kind: "agent_file", path });
    return;
  }
  if (name === "Bash") return commandFacts(asText(input.command), outcome, emit);
  if (isAgentTool(name)) return agentFacts(call, outcome, emit);
  if (name === "AskUserQuestion") emit({ kind: "question_closed" });
  const plan = asText(details.plan ?? input.plan);
  if (name === "ExitPlanMode") {
    emit({
      kind: "plan",
      change: failed ? "rejected" : "approved",
      text: plan,
      path: asText(details.filePath),
    });
  }
  if (failed || details.success === false) return;

  if (path && (name === "Read" || EDITORS.includes(name))) {
    const created = details.type === "create" || text.startsWith("File created");
    emit({ kind: "file", path, action: name === "Read" ? "read" : created ? "created" : "edited" });
  }
  switch (name) {
    case "TodoWrite":
      return emit({
        kind: "todos",
        todos: asList(input.todos).map(asRow).map((todo) => ({
          text: asText(todo.content),
          status: asText(todo.status),
        })),
      });
    case "TaskCreate": {
      const id = String(asRow(details.task).id ?? /#(\w+)/.exec(text)?.[1] ?? call.id);
      return emit({ kind: "todo", todo: { id, text: asText(input.subject), status: "pending" } });
    }
    case "TaskUpdate": {
      const status = asText(input.status) || undefined;
      return emit({ kind: "todo", todo: { id: String(input.taskId), text: asText(input.subject), status } });
    }
    case "TaskOutput":
    case "BashOutput": {
      const status = asText(asRow(details.task).status ?? details.status) || tagged(text, "status");
      if (hasEnded(status)) emit({ kind: "work_ended", id: asText(input.task_id ?? input.bash_id) });
      return;
    }
    case "TaskStop":
    case "KillShell":
    case "KillBash":
      return emit({ kind: "work_ended", id: asText(input.task_id ?? input.shell_id) });
    case "SendMessage":
      if (/\bresum(?:ed|ing)\b/i.test(text.slice(0, 300))) {
        emit({ kind: "agent_resumed", id: asText(input.to) });
      }
      return;
    case "EnterWorktree":
      return emit({ kind: "place", worktree: asText(details.worktreePath) || undefined });
    case "ExitWorktree":
      return emit({ kind: "place", worktree: "" });
  }
}

function commandFacts(command: string, { text, failed, details }: Outcome, emit: Emit): void {
  const id = asText(details.backgroundTaskId);
  if (id) return emit({ kind: "background", id, command });
  // Since 2.0 a command that ran and failed opens with its code; a denied or blocked one never ran.
  const code = /^(?:Error: )?Exit code (\d+)/.exec(text)?.[1];
  const neverRan = failed && !code &&
    /^(?:<tool_use_error>|Permission |PreToolUse|This command requires|\[Request)/.test(text);
  if (neverRan) return;
  emit({
    kind: "command",
    command,
    exitCode: details.interrupted ? null : failed ? Number(code ?? 1) : 0,
    output: text,
  });
}

function agentFacts(call: Call, { text, failed, details }: Outcome, emit: Emit): void {
  const running = !failed &&
    (/_(?:launched|spawned)$/.test(asText(details.status)) || text.startsWith("Async agent"));
  const id = asText(details.agentId ?? details.name ?? details.agent_id) || /agentId: (\w+)/.exec(text)?.[1];
  if (id) {
    emit({ kind: "agent", callId: call.id, id });
    emit({ kind: "agent_transcript", id: running ? id : call.id, key: id });
  }
  if (!running) emit({ kind: "work_ended", id: call.id });
}

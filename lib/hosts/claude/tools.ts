import type { Emit, Fact, Relay, Said } from "../../model/entry.ts";
import { asList, asRow, asText, pick, type Row } from "../../model/json.ts";
import { scrubWithin } from "../../text/redact.ts";
import { tagged } from "../../text/tagged.ts";
import { absolute } from "../../text/paths.ts";
import { shortArguments } from "../short_arguments.ts";
import { commandFacts, isShell } from "./commands.ts";
import { hasEnded } from "./notices.ts";
import { workStartedBy } from "./running_work.ts";

/** A tool call that awaits its result. */
export interface Call {
  id: string;
  name: string;
  input: Row;
  /** Made by a subagent whose rows are inline. */
  delegated?: boolean;
  /** The directory when it was made. Its result's row has the one after any `cd` in it. */
  cwd?: string;
}

/** A tool's result. */
export interface Outcome {
  text: string;
  failed: boolean;
  /** The row's `toolUseResult`. */
  details: Row;
  /** The user refused the call, and said why. */
  objected?: boolean;
}

/** The tools that change a file. */
export const EDITORS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
const SUBJECT_KEYS = "file_path notebook_path command url pattern query skill description subject".split(" ");
const INPUT_KEYS = [
  ...SUBJECT_KEYS,
  ..."todos taskId status task_id shell_id bash_id to id cron stop".split(" "),
];
const WORDY_KEYS = ["plan", "prompt", "reason"];
/** `agentId: a12 (for resuming…)` and `<usage>…</usage>` after a report */
const AGENT_TRAILER = /\nagentId: \w+ \([^]*$|\n<usage>[^]*$/;
const DETAIL_KEYS =
  "type status success agentId agent_id name task backgroundTaskId interrupted filePath plan worktreePath"
    .split(" ");

/** A call less the input that its result will not need, such as a file's content. */
export function slimCall(call: Call, quotes: boolean): Call {
  const input = pick(call.input, quotes ? [...INPUT_KEYS, ...WORDY_KEYS] : INPUT_KEYS);
  return { ...call, input: quotes && isService(call.name) ? shortArguments(call.input) : input };
}

/** A result less what its call will not need, for the rare one that precedes its call. */
export function slimOutcome({ text, failed, details }: Outcome): Outcome {
  const opening = scrubWithin(text, 4000);
  const task = pick(asRow(details.task), ["id", "task_id", "status"]);
  return { text: opening, failed, details: { ...pick(details, DETAIL_KEYS), task } };
}

/** Whether a tool starts a subagent. */
export function isAgentTool(name: string): boolean {
  return name === "Agent" || name === "Task";
}

function subjectOf({ input }: Call): string {
  return asText(input[SUBJECT_KEYS.find((key) => input[key]) ?? ""]);
}

/** A call in a few words, as a denial names it. */
export function actionOf(call: Call): string {
  const { name, input } = call;
  if (name === "ExitPlanMode") return "the plan";
  const target = isService(name) ? "" : subjectOf(call);
  return `${name} ${
    target || Object.entries(shortArguments(input)).map(([key, value]) => `${key}: ${value}`).join(", ")
  }`.trim();
}

function isService(name: string): boolean {
  return name.startsWith("mcp__");
}

/** The entry of a call, whose text is its input. */
export function callEntry(call: Call, text: string): Said {
  const { id, name } = call;
  const subjects = [subjectOf(call)].filter(Boolean);
  const changes = EDITORS.includes(name);
  return { kind: "tool_call", call_id: id, tool: name, text, subjects, changes, runs: isShell(name) };
}

/** The subagent's report in a result. */
export function reportIn({ name, id, input }: Call, outcome: Outcome): Relay | undefined {
  const { text, failed, details } = outcome;
  if (isAgentTool(name) && !isLaunch(outcome)) {
    return { role: "report", from: id, text: failed ? `(failed) ${text}` : text.replace(AGENT_TRAILER, "") };
  }
  const { task_type, status, result } = asRow(details.task);
  const isAgents = name === "TaskOutput" &&
    (asText(task_type) || tagged(text, "task_type")).endsWith("agent");
  if (!isAgents || !hasEnded(asText(status) || tagged(text, "status"))) return undefined;
  // Early versions give the agent's whole log, with a line for each of its calls.
  const report = (asText(result) || tagged(text, "output")).replace(/^\[Tool: \w+\] \{.*\n?/gm, "");
  return { role: "report", from: asText(input.task_id), text: report };
}

function isLaunch({ text, failed, details }: Outcome): boolean {
  return !failed && (/_(?:launched|spawned)$/.test(asText(details.status)) || text.startsWith("Async agent"));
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
  if (isShell(name)) return commandFacts(call, outcome, cwd).forEach(emit);
  if (call.delegated) {
    if (!failed && path && EDITORS.includes(name)) emit({ kind: "agent_file", path });
    return;
  }
  if (isAgentTool(name)) return agentFacts(call, outcome, emit);
  if (name === "AskUserQuestion") emit({ kind: "question_closed" });
  const plan = asText(details.plan ?? input.plan);
  // An approval that clears the context is logged like Esc. Only the user's words show a refusal.
  if (name === "ExitPlanMode" && (!failed || outcome.objected)) {
    emit({
      kind: "plan",
      change: failed ? "rejected" : "approved",
      text: plan,
      path: asText(details.filePath),
    });
  }
  // An edit that is only staged has changed no file.
  if (failed || details.success === false || details.staged === true) return;
  if (isService(name)) return emit({ kind: "service_call", tool: name, input, output: text });
  workStartedBy(call, outcome).forEach(emit);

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
    case "TaskGet": {
      const { id, subject, status } = asRow(details.task);
      return id
        ? emit({ kind: "todo", todo: { id: String(id), text: asText(subject), status: asText(status) } })
        : undefined;
    }
    case "TaskList":
      return listedTodos(outcome).forEach(emit);
    case "Skill":
      return emit({ kind: "skill", name: asText(input.skill ?? input.command) });
    case "TaskOutput":
    case "BashOutput": {
      const status = asText(asRow(details.task).status ?? details.status) || tagged(text, "status");
      const code = asRow(details.task).exitCode ?? details.exitCode;
      const exitCode = typeof code === "number" ? code : undefined;
      if (hasEnded(status)) {
        emit({ kind: "work_ended", id: asText(input.task_id ?? input.bash_id), exitCode });
      }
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

function listedTodos({ text, details }: Outcome): Fact[] {
  const todos = details.tasks
    ? asList(details.tasks).map(asRow).map(({ id, subject, status }) => ({
      id: String(id),
      text: asText(subject),
      status: asText(status),
    }))
    : [...text.matchAll(/^#(\w+) \[(\w+)\] (.+)$/gm)].map(([, id, status, text]) => ({ id, status, text }));
  return details.tasks || todos.length > 0 || text.startsWith("No tasks") ? [{ kind: "todos", todos }] : [];
}

function agentFacts(call: Call, outcome: Outcome, emit: Emit): void {
  const { text, details } = outcome;
  const running = isLaunch(outcome);
  const id = asText(details.agentId ?? details.name ?? details.agent_id) || /agentId: (\w+)/.exec(text)?.[1];
  if (id) {
    emit({ kind: "agent", callId: call.id, id });
    emit({ kind: "agent_transcript", id: running ? id : call.id, key: id });
  }
  if (!running) emit({ kind: "work_ended", id: call.id });
}

import type { Fact, TodoChange } from "../../model/entry.ts";
import { asList, asRow, asText, contentText, jsonText, parseRow, type Row } from "../../model/json.ts";
import { absolute } from "../../text/paths.ts";
import { commandFact, commandLine, patchOutputFacts, type Site, unwrap } from "./commands.ts";
import { readScript } from "./script.ts";

/** A tool call that awaits its output, less the input that the output will not need. */
export interface Call {
  id: string;
  name: string;
  /** Its files, its command or its query. */
  subjects: string[];
  patches?: boolean;
  command?: string;
  /** The command's directory. */
  folder?: string;
  plan?: TodoChange[];
  /** The agent, process or script that it acts on. */
  target?: string;
  questions?: Record<string, string>;
  /** An event has already reported what it did. */
  reported?: boolean;
}

const SHELLS = ["exec_command", "shell", "shell_command", "local_shell", "container.exec"];
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)/g;
/** `{"chunk_id":"a8","wall_time_seconds":0.3,"session_id":12422,…` */
const STILL_RUNNING = /"chunk_id":[^{}]{0,80}"session_id": ?(\d+)/;
const OVER = /^(?:completed|errored|failed|shutdown|not_?found|interrupted|closed)$/i;

/** A call's asynchronous questions with their options, by the ids that their answers will name. */
export function asyncQuestions(questions: unknown, callId: string): Record<string, string> {
  return Object.fromEntries(
    asList(questions).map(asRow).map(({ title, options }, index) => {
      const choices = asList(options).map((option) => asText(option) || asText(asRow(option).label)).join(
        " / ",
      );
      return [`${callId} ${index}`, asText(title) + (choices && ` (${choices})`)];
    }),
  );
}

/** The part of a call that matters later. */
export function callOf(payload: Row): Call {
  const call: Call = {
    id: asText(payload.call_id),
    name: asText(payload.name) || "local_shell",
    subjects: [],
  };
  const source = asText(payload.input);
  if (source.includes("*** Begin Patch")) {
    call.subjects = [...source.matchAll(PATCHED_FILE)].map(([, path = ""]) => path);
    call.patches = true;
  }
  if (call.name === "exec") {
    const { plan, commands, folder } = readScript(source);
    const target = /write_stdin\(\{\s*"?session_id"?:\s*(\d+)/.exec(source)?.[1];
    return {
      ...call,
      subjects: call.patches ? call.subjects : commands,
      plan,
      target,
      folder,
      command: commands.length === 1 ? commands[0] : undefined,
    };
  }
  const input = parseRow(asText(payload.arguments) || "{}") ?? {};
  if (SHELLS.includes(call.name)) {
    call.command = commandLine(input.cmd ?? input.command ?? asRow(payload.action).command);
    call.folder = asText(input.workdir);
  } else if (call.name === "update_plan") {
    call.plan = asList(input.plan).map(asRow).map((step) => ({
      text: asText(step.step),
      status: asText(step.status),
    }));
  } else if (call.name === "request_user_input") {
    call.questions = Object.fromEntries(
      asList(input.questions).map(asRow).map((q) => [asText(q.id), asText(q.question)]),
    );
  } else if (call.name === "request_user_input_async") {
    call.questions = asyncQuestions(input.questions, call.id);
  } else if (call.name === "spawn_agent") {
    call.target = asText(input.task_name ?? input.message).slice(0, 20_000);
  } else {
    call.target = String(input.target ?? input.id ?? input.session_id ?? input.cell_id ?? "");
  }
  const subject = call.command ?? asText(input.task_name ?? input.url ?? input.query ?? input.description);
  return subject ? { ...call, subjects: [subject] } : call;
}

/** The call of an outside service that an event reports, if it succeeded. */
export function serviceCallIn(event: Row): Fact[] {
  const { server, tool, arguments: input } = asRow(event.invocation ?? event);
  const result = asRow(asRow(event.result).Ok ?? (event.status === "completed" ? event.result : undefined));
  if (!result.content || result.isError === true) return [];
  const output = result.structuredContent ? jsonText(result.structuredContent) : contentText(result.content);
  const readOnly = (event.readOnlyHint ?? event.read_only_hint) === true;
  return [{
    kind: "service_call",
    tool: `${asText(server)}__${asText(tool)}`,
    input: asRow(input),
    output,
    readOnly,
  }];
}

/** Emits the report and the end of each agent whose status, in whatever form, says that it is over. */
export function statusFacts(statuses: [string, unknown][], { emit }: Site): void {
  for (const [id, status] of statuses) {
    const word = asText(status) || asText(asRow(status).status) || Object.keys(asRow(status))[0] || "";
    const text = asText(asRow(status).completed);
    if (text) emit({ kind: "context", text, relay: { role: "report", from: id, text }, unseen: true });
    if (OVER.test(word)) emit({ kind: "work_ended", id });
  }
}

/** Emits what a call and its output show. Returns the id of the process or script, if that is still running. */
export function outputFacts(call: Call, text: string, site: Site): string | undefined {
  const { emit } = site;
  if (call.plan && /^(?:Plan updated|Script (?:completed|running))/.test(text)) {
    emit({ kind: "todos", todos: call.plan });
  }
  if (call.name === "apply_patch" && !call.reported) patchOutputFacts(unwrap(text).output, site);
  if (call.command && !call.reported) return runFacts(call, text, site);
  // Of a script's several commands, one may have gone on running.
  if (call.name === "exec" && !call.target) {
    return call.subjects[0] && STILL_RUNNING.exec(text.slice(0, 200_000))?.[1];
  }

  switch (call.name) {
    case "spawn_agent": {
      const launched = parseRow(text) ?? {};
      const id = asText(launched.task_name ?? launched.agent_id);
      if (!id) break;
      emit({ kind: "agent", callId: call.id, description: call.target ?? "" });
      emit({ kind: "agent", callId: call.id, id });
      if (launched.agent_id) emit({ kind: "agent_transcript", id, key: id });
      break;
    }
    case "followup_task":
    case "send_input":
      if (text === "" || text.startsWith("{")) emit({ kind: "agent_resumed", id: call.target ?? "" });
      break;
    case "close_agent":
    case "interrupt_agent":
      if (text === "" || text.startsWith("{")) emit({ kind: "work_ended", id: call.target ?? "" });
      break;
    case "wait":
    case "wait_agent":
      if (text.startsWith("{")) statusFacts(Object.entries(asRow(parseRow(text)?.status)), site);
      break;
    case "list_agents":
      statusFacts(
        asList(parseRow(text)?.agents).map(asRow).map((a) => [asText(a.agent_name), a.agent_status]),
        site,
      );
  }
}

/** How a tool's command went. A script shows its exit code or session only if it prints the whole result. */
export function printedIn(tool: string, text: string): ReturnType<typeof unwrap> {
  const { output, exitCode, session } = unwrap(text);
  const printed = tool === "exec" && /^\s*\{/.test(output) ? parseRow(output) ?? {} : {};
  return {
    exitCode: typeof printed.exit_code === "number" ? printed.exit_code : exitCode,
    output: typeof printed.output === "string" ? printed.output : output,
    session: typeof printed.session_id === "number" ? String(printed.session_id) : session,
  };
}

function runFacts(
  { name, command = "", folder }: Call,
  text: string,
  { emit, cwd }: Site,
): string | undefined {
  if (/^(?:exec command )?rejected by user/.test(text)) return void emit({ kind: "denied", action: command });
  if (/^(?:\w+ failed for |Script (?:failed|terminated)|aborted)/.test(text)) return undefined;
  const cell = /^Script running with cell ID (\w+)/.exec(text)?.[1];
  const { session, ...printed } = printedIn(name, text);
  if (cell ?? session) return cell ?? session;

  const site = { emit, cwd, folder };
  const run = { command, ...printed };
  emit({ kind: "allowed", action: command });
  if (command.includes("apply_patch")) {
    patchOutputFacts(run.output, { emit, cwd: absolute(folder ?? "", cwd) });
  } else commandFact(run, site);
}

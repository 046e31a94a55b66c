import type { Entry, Fact, Said } from "../../model/entry.ts";
import type { TouchedFile } from "../../model/handoff.ts";
import { asList, asRow, asText, contentText, type Row } from "../../model/json.ts";
import { IMAGE_TOKENS } from "../../text/measure.ts";
import { absolute } from "../../text/paths.ts";
import { shortArguments } from "../short_arguments.ts";

// Version 2 renamed tools and arguments, and a session that it took over from version 1 has both.

/** A tool call, with its result if it has ended. */
export interface Tool {
  id: string;
  name: string;
  input: Row;
  metadata: Row;
  status: unknown;
  text: string;
  /** The type of its error, where the host records one. */
  error: unknown;
  images: number;
}

const EDITORS = ["write", "edit", "multiedit", "patch", "apply_patch"];
const AGENTS = ["task", "subagent"];
const SUBJECT_KEYS = ["command", "pattern", "filePath", "path", "url", "query", "description", "name", "id"];
/** `*** Update File: src/cart.js` */
const PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;
/** Version 1's own tools that ask for permission, and whose errors pass on no one else's text. */
const OWN_TOOLS = [
  ...EDITORS,
  ...["bash", "read", "glob", "grep", "list", "lsp", "skill", "todowrite", "webfetch"],
];
/** `The user rejected permission to use this specific tool call with the following feedback: keep it` */
const REFUSAL_OF_1 =
  /^(?:Error: )?The user rejected permission to use this specific tool call(?:\.$| with the following feedback: )/;
/** What the host adds to a command's output */
const HOST_REMARK = /^\(no output\)|\n*<(?:shell|bash)_metadata>[^<]*<\/\w+>$|\nExited with code \d+$/g;

/** The call in a block of a reply. */
export function toolIn({ id, name, state }: Row): Tool {
  const { status, input, metadata, content, error } = asRow(state);
  return {
    id: asText(id),
    name: asText(name),
    input: asRow(input),
    metadata: asRow(metadata),
    status,
    text: status === "error" ? asText(asRow(error).message) : contentText(content),
    error: asRow(error).type,
    images: asList(content).filter((part) => asRow(part).type === "file").length,
  };
}

/** Whether a call is of a shell command. */
export function isShell({ name }: Tool): boolean {
  return name === "bash" || name === "shell";
}

/** Whether a call starts a subagent. */
export function isAgent({ name }: Tool): boolean {
  return AGENTS.includes(name);
}

function patchedFiles(patch: string): Omit<TouchedFile, "step">[] {
  const files: Omit<TouchedFile, "step">[] = [];
  for (const [, verb, path = ""] of patch.matchAll(PATCH_HEADER)) {
    if (verb === "Move to" && files.length > 0) files.at(-1)!.action = "deleted";
    const action = verb === "Update File" ? "edited" : verb === "Delete File" ? "deleted" : "created";
    files.push({ path: path.trim(), action });
  }
  return files;
}

function subjectsOf({ input }: Tool): string[] {
  return input.patchText
    ? patchedFiles(asText(input.patchText)).map(({ path }) => path)
    : SUBJECT_KEYS.map((key) => asText(input[key])).filter(Boolean).slice(0, 1);
}

/** A call in a few words, as a refusal names it. */
function actionOf(tool: Tool): string {
  const named = Object.entries(shortArguments(tool.input)).map(([key, value]) => `${key}: ${value}`);
  return `${tool.name} ${subjectsOf(tool).join(", ") || named.join(", ")}`.trim();
}

/** The entry of a call, whose text is its input. */
export function callEntry(tool: Tool, text: string): Said {
  const { id, name } = tool;
  return {
    kind: "tool_call",
    call_id: id,
    tool: name,
    text,
    subjects: subjectsOf(tool),
    changes: EDITORS.includes(name),
    runs: isShell(tool),
  };
}

/** For a call that the user refused: the reason that they gave, or "". A refusal by a rule is not the user's act. */
export function refusalIn({ name, status, error, text }: Tool): string | undefined {
  if (status !== "error") return undefined;
  if (error === "permission.rejected") return /^Permission denied\b/.test(text) ? undefined : text;
  if (error === "aborted") return text === "The user declined this tool call" ? "" : undefined;
  // Version 1 records only the text, and a server's tool can fail with any.
  const refusal = error === undefined && OWN_TOOLS.includes(name) && REFUSAL_OF_1.exec(text);
  return refusal ? text.slice(refusal[0].length) : undefined;
}

/** A subagent's own words, without the host's envelope. */
export function reportIn(text: string): string {
  const start = /^<task_(?:result|error)>\n|^<subagent .*>\n/m.exec(text);
  return text.slice(start ? start.index + start[0].length : 0)
    .replace(
      /\n<\/(?:task_result|task_error|subagent)>(?:\n<\/task>)?$|\n+<task_metadata>[^<]*<\/task_metadata>$/,
      "",
    );
}

/** The user's answers to the questions of a call, each with its question and what the chosen option said. */
function answersIn({ input, metadata }: Tool): { text: string; context: string }[] {
  return asList(input.questions).map(asRow).map(({ question, options }, index) => {
    const text = asList(asList(metadata.answers)[index]).map(asText).join("\n");
    const meaning = asText(asList(options).map(asRow).find(({ label }) => label === text)?.description);
    return { text, context: asText(question) + (meaning && ` The option: ${meaning}`) };
  }).filter(({ text }) => text);
}

function runsOn({ metadata }: Tool): boolean {
  return metadata.status === "running" || metadata.background === true;
}

function startFacts(tool: Tool): Fact[] {
  const { id: callId, name, input, metadata } = tool;
  if (name === "question") {
    return asList(input.questions).map((asked) => ({
      kind: "question",
      text: asText(asRow(asked).question),
    }));
  }
  if (!isAgent(tool)) return [];
  const id = asText(metadata.sessionId ?? metadata.sessionID);
  const started: Fact = { kind: "agent", callId, description: asText(input.description) };
  return id ? [started, { kind: "agent", callId, id }, { kind: "agent_transcript", id, key: id }] : [started];
}

function deedsOf(tool: Tool, cwd: string): Fact[] {
  const { name, input, metadata, text } = tool;
  if (isShell(tool)) {
    return [{
      kind: "command",
      command: asText(input.command),
      directory: absolute(asText(input.workdir) || cwd, cwd),
      exitCode: typeof metadata.exit === "number" ? metadata.exit : null,
      output: runsOn(tool) ? "" : text.replace(HOST_REMARK, ""),
      runsAs: runsOn(tool) ? asText(metadata.shellID) : undefined,
    }];
  }
  const path = absolute(asText(input.filePath ?? input.path), cwd);
  switch (name) {
    case "read":
      return /<type>directory<|^Read directory /.test(text.slice(0, 1000))
        ? []
        : [{ kind: "file", path, action: "read" }];
    case "write":
    case "edit":
    case "multiedit": {
      const created = metadata.exists === false || text.startsWith("Created file");
      return [{ kind: "file", path, action: created ? "created" : "edited" }];
    }
    case "patch":
    case "apply_patch":
      return patchedFiles(asText(input.patchText))
        .map(({ path, action }) => ({ kind: "file", path: absolute(path, cwd), action }));
    case "todowrite": {
      const todos = asList(input.todos).map(asRow);
      return [{
        kind: "todos",
        todos: todos.map(({ content, status }) => ({ text: asText(content), status: asText(status) })),
      }];
    }
    case "skill":
      return [{ kind: "skill", name: asText(input.name ?? input.id) }];
    case "execute":
      // A script's calls are recorded without their answers. Those of two namespaces are the host's own.
      return asList(metadata.toolCalls).map(asRow)
        .filter(({ tool, status }) => status === "completed" && !/^(?:opencode|browser)\./.test(asText(tool)))
        .map(({ tool, input }) => ({
          kind: "service_call",
          tool: asText(tool).replace(".", "__"),
          input: asRow(input),
          output: "",
        }));
    default:
      // A server's tools are named `<server>_<tool>`.
      return name.includes("_") ? [{ kind: "service_call", tool: name, input, output: text }] : [];
  }
}

/** What a call has started, and once it has ended, its result and what the two show. */
export function resultEntries(tool: Tool, cwd: string): Entry[] {
  const { id, name, status, text, metadata, images } = tool;
  if (status !== "completed" && status !== "error") return startFacts(tool);
  const [failed, refusal, action] = [status === "error", refusalIn(tool), actionOf(tool)];
  const words = refusal ? [{ text: refusal, context: action }] : name === "question" ? answersIn(tool) : [];
  const ended = isAgent(tool) && (failed || !runsOn(tool));
  const entries: Entry[] = [...startFacts(tool), {
    kind: "tool_result",
    call_id: id,
    text,
    ...(failed || isShell(tool) && !!metadata.exit) && { is_error: true },
    ...images > 0 && { hiddenTokens: images * IMAGE_TOKENS },
    ...words.length > 0 &&
      { user_text: refusal || words.map(({ context, text }) => `${context} ${text}`).join("\n") },
    ...ended && { relay: { role: "report", from: id, text: (failed ? "(failed) " : "") + reportIn(text) } },
  }];
  for (const typed of words) {
    entries.push({ kind: "user", ...typed, via: refusal ? "denial" : "answer", unseen: true });
  }
  if (ended) entries.push({ kind: "work_ended", id });
  if (name === "question") entries.push({ kind: "question_closed" });
  else if (refusal !== undefined || !failed) entries.push({ kind: failed ? "denied" : "allowed", action });
  return failed ? entries : [...entries, ...deedsOf(tool, cwd)];
}

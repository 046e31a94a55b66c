// What a Claude Code transcript holds, worked out with none of the product's code. It covers the shapes that
// the corpus and the samples have, and no others.

const INJECTED =
  /^(<(local-command-|bash-std|ide_|task-notification|agent-notification|system-reminder)|\[Request interrupted)/;
const EDIT_TOOLS = ["Edit", "Write", "MultiEdit"];
const AGENT_TOOLS = ["Task", "Agent"];

const tagged = (text, name) => text.match(new RegExp(`<${name}>([^]*?)</${name}>`))?.[1];
const textOf = (content) =>
  typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");

function blocksOf(row) {
  if (row.type !== "user" && row.type !== "assistant") return [];
  const { content } = row.message;
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function isPrompt(row) {
  const blocks = row.type === "user" && !row.isMeta ? blocksOf(row) : [];
  return blocks.length > 0 && blocks.every((block) => block.type !== "tool_result") &&
    !blocks.at(-1).text?.startsWith("<");
}

/** The main conversation, without subagents, copies and rewound branches. */
function liveRows(rows) {
  const live = [];
  for (const row of rows) {
    if (row.isSidechain || row.copyOf) continue;
    if (isPrompt(row) && row.parentUuid) {
      const sibling = live.findIndex((other) => other.parentUuid === row.parentUuid && isPrompt(other));
      if (sibling >= 0) live.length = sibling;
    }
    live.push(row);
  }
  return live;
}

/** Each finished tool call with its result, in the order of the results. */
function finishedCalls(rows) {
  const calls = new Map(rows.flatMap(blocksOf).map((block) => [block.id, block]));
  return rows.flatMap((row) =>
    blocksOf(row).filter((block) => block.type === "tool_result" && calls.has(block.tool_use_id)).map((
      block,
    ) => ({ ...calls.get(block.tool_use_id), failed: block.is_error === true, result: row.toolUseResult }))
  );
}

function wordsInBlock(block, row, besideResult) {
  if (block.type === "tool_result") {
    const answers = Object.values(row.toolUseResult?.answers ?? {});
    if (!block.is_error) return answers.map((text) => ({ kind: "answer", text }));
    const error = textOf(block.content);
    const text = row.holdsPersonsWords ? error : error.split("the user said:\n")[1];
    return text ? [{ kind: "denial", text }] : [];
  }
  if (block.type !== "text" || INJECTED.test(block.text)) return [];
  if (block.text.startsWith("<command-")) {
    return [{ kind: "command", text: tagged(block.text, "command-args") ?? "" }];
  }
  if (block.text.startsWith("<bash-input>")) {
    return [{ kind: "shell", text: tagged(block.text, "bash-input") }];
  }
  return [{ kind: besideResult ? "note" : "prompt", text: block.text }];
}

/** Everything that the human typed, in order, as `{ kind, text }`. */
export function typedIn(rows) {
  const typed = [];
  const queue = [];
  for (const row of rows) {
    if (row.type === "queue-operation") {
      if (row.operation === "enqueue") queue.push(row.content);
      else if (row.operation === "popAll") queue.length = 0;
      else {
        const [text] = queue.splice(Math.max(0, queue.indexOf(row.content)), 1);
        if (row.operation === "remove" && !INJECTED.test(text)) typed.push({ kind: "queued", text });
      }
    } else if (row.attachment?.type === "queued_command" && row.attachment.commandMode === "prompt") {
      const twin = typed.findLast(({ kind, text }) => kind === "queued" && text === row.attachment.prompt);
      twin.kind = "attachment";
    } else if (row.type === "user") {
      if (row.isMeta || row.isCompactSummary || row.planContent || row.rowSource === "hook") continue;
      const blocks = blocksOf(row);
      const besideResult = blocks.some((block) => block.type === "tool_result");
      typed.push(...blocks.flatMap((block) => wordsInBlock(block, row, besideResult)));
    }
  }
  return typed;
}

/** Every finished edit, as `{ path, failed }`. */
export function editsIn(rows) {
  return finishedCalls(rows).filter(({ name }) => EDIT_TOOLS.includes(name))
    .map(({ input, failed }) => ({ path: input.file_path, failed }));
}

function todosIn(rows) {
  let todos = [];
  for (const { name, input, failed, result } of finishedCalls(rows)) {
    if (failed) continue;
    if (name === "TodoWrite") todos = input.todos.map(({ content, status }) => ({ text: content, status }));
    if (name === "TaskCreate") todos.push({ id: result.task.id, text: input.subject, status: "pending" });
    if (name === "TaskUpdate") {
      const todo = todos.find(({ id }) => id === input.taskId);
      Object.assign(todo, { status: input.status ?? todo.status, text: input.subject ?? todo.text });
    }
  }
  return todos;
}

/** Every launch of an agent, as `{ key, start, end, background }`; `start` and `end` are rows. */
export function agentsIn(rows) {
  const agents = [];
  const finish = (id, row) => {
    const agent = agents.find(({ background }) => id && background === id);
    if (agent) agent.end ??= row;
  };
  for (const row of rows) {
    for (const block of blocksOf(row)) {
      if (AGENT_TOOLS.includes(block.name)) agents.push({ key: block.id, start: row });
      const agent = agents.find(({ key }) => key === block.tool_use_id);
      if (agent && row.toolUseResult?.status === "async_launched") {
        agent.background = row.toolUseResult.agentId;
      } else if (agent) agent.end = row;
    }
    const task = row.toolUseResult?.task;
    if (task?.task_id && task.status !== "running") finish(task.task_id, row);
    const notice = row.content ?? row.attachment?.prompt ?? row.message?.content;
    if (
      typeof notice === "string" && /^<(task|agent)-notification>/.test(notice) && tagged(notice, "status")
    ) {
      finish(tagged(notice, "task-id") ?? tagged(notice, "agent-id"), row);
    }
  }
  return agents;
}

/** Whether the row marks a compaction. */
export const isCompaction = (row) => row.type === "system" && row.subtype === "compact_boundary";

function tokensIn(rows) {
  const reply = rows.slice(rows.findLastIndex(isCompaction) + 1).findLast((row) =>
    row.type === "assistant" && row.message.model !== "<synthetic>" && row.rowSource !== "hook"
  );
  if (!reply) return null;
  const usage = reply.message.usage.iterations?.at(-1) ?? reply.message.usage;
  return usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
}

/** The facts at the end of these rows. */
export function factsOf(allRows) {
  const rows = liveRows(allRows);
  return {
    typed: typedIn(rows),
    edited: editsIn(rows).filter(({ failed }) => !failed).map(({ path }) => path),
    todos: todosIn(rows),
    agents: agentsIn(rows),
    tokens: tokensIn(rows),
  };
}

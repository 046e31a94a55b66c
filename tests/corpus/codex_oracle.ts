// What a Codex rollout holds, worked out with none of the product's code. It covers the shapes that the corpus
// and the samples have, and no others.
import { posix } from "node:path";

const PATCHED = "Success. Updated the following files:\n";

const itemOf = ({ payload }) => payload.type === "item_completed" ? payload.item : {};

/** Everything that the human typed, in order, as `{ text }`. */
export function typedIn(rows) {
  const typed = [];
  let reviewing = false;
  for (const row of rows) {
    const { type, message } = row.payload;
    if (type === "entered_review_mode") reviewing = true;
    if (type === "exited_review_mode") reviewing = false;
    if (type === "user_message" && !reviewing) typed.push({ text: message });
    if (itemOf(row).type === "UserMessage") {
      typed.push({ text: itemOf(row).content.map(({ text }) => text).join("") });
    }
  }
  return typed;
}

/** The paths of each successful patch, as `{ source, paths }`. Most patches are on record twice. */
export function patchesIn(rows) {
  const patches = [];
  const calls = new Map();
  let cwd;
  for (const row of rows) {
    const { payload } = row;
    if (row.type === "session_meta" || row.type === "turn_context") cwd = payload.cwd;
    if (payload.type === "custom_tool_call") calls.set(payload.call_id, payload.name);
    if (payload.type === "custom_tool_call_output" && calls.get(payload.call_id) === "apply_patch") {
      const output = payload.output.startsWith("{") ? JSON.parse(payload.output).output : payload.output;
      const paths = output.split(PATCHED)[1]?.trim().split("\n").map((line) =>
        posix.resolve(cwd, line.slice(2))
      );
      if (paths) patches.push({ source: "output", paths });
    }
    if (payload.type === "patch_apply_end" && payload.success) {
      patches.push({ source: "event", paths: Object.keys(payload.changes) });
    }
    if (itemOf(row).type === "FileChange" && itemOf(row).status === "completed") {
      patches.push({ source: "event", paths: Object.keys(itemOf(row).changes) });
    }
  }
  return patches;
}

/** Each version of the plan, as a list of `{ text, status }`. */
export function plansIn(rows) {
  return rows.flatMap(({ payload }) => {
    if (payload.name === "update_plan") {
      return [JSON.parse(payload.arguments).plan.map(({ step, status }) => ({ text: step, status }))];
    }
    if (payload.name !== "exec" || !payload.input.includes("tools.update_plan(")) return [];
    const steps = [...payload.input.matchAll(/step:"(.*?)",status:"(\w+)"/g)];
    return [steps.map(([, text, status]) => ({ text, status }))];
  });
}

/** Every run of an agent, as `{ key, start, end }`; `start` and `end` are rows. */
export function agentsIn(rows) {
  const agents = [];
  const calls = new Map();
  const running = (name) => agents.find(({ key, end }) => key === name && !end);
  for (const row of rows) {
    const { payload } = row;
    if (payload.type === "function_call") calls.set(payload.call_id, payload);
    const call = payload.type === "function_call_output" ? calls.get(payload.call_id) : undefined;
    if (call?.name === "spawn_agent" && payload.output.startsWith("{")) {
      agents.push({ key: JSON.parse(payload.output).task_name, start: row });
    }
    if (call?.name === "followup_task") {
      const key = posix.resolve("/root", JSON.parse(call.arguments).target);
      if (!running(key)) agents.push({ key, start: row });
    }
    const answered = payload.author && payload.content[0].text.startsWith("Message Type: FINAL_ANSWER");
    const ended = answered ? payload.author : itemOf(row).kind === "completed" && itemOf(row).agent_path;
    if (running(ended)) running(ended).end = row;
  }
  return agents;
}

/** Whether the row marks a compaction. */
export const isCompaction = (row) => row.type === "compacted";

function tokensIn(rows) {
  const count = rows.slice(rows.findLastIndex(isCompaction) + 1)
    .findLast(({ payload }) => payload.type === "token_count" && payload.info);
  return count?.payload.info.last_token_usage.total_tokens ?? null;
}

/** The facts at the end of these rows. */
export function factsOf(rows) {
  return {
    typed: typedIn(rows),
    edited: patchesIn(rows).flatMap(({ paths }) => paths),
    todos: plansIn(rows).at(-1) ?? [],
    agents: agentsIn(rows),
    tokens: tokensIn(rows),
  };
}

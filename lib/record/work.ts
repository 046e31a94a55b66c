import type { Fact, TodoChange } from "../model/entry.ts";
import type { Agent, Handoff, Todo } from "../model/handoff.ts";
import { scrubWithin } from "../text/redact.ts";

/** What the fold remembers besides the handoff: closed things that a host may open again. */
export interface Memo {
  closedTodos: Todo[];
  endedAgents: Agent[];
  /** Subagents' transcripts that are still to be read for edits; `step` is set once the agent ends. */
  delegates: { id: string; key: string; at: number; step?: number }[];
}

const REMEMBERED = 50;
const MOST_BACKGROUND = 20;

function remember<T>(list: T[], element: T): void {
  if (list.push(element) > REMEMBERED) list.shift();
}

function take<T>(list: T[], matches: (element: T) => boolean): T | undefined {
  const at = list.findLastIndex(matches);
  return at === -1 ? undefined : list.splice(at, 1)[0];
}

function isOpen(status: string | undefined): status is Todo["status"] {
  return status === "pending" || status === "in_progress";
}

/** The open ones of a whole list of todos. */
export function openTodos(todos: readonly TodoChange[]): Todo[] {
  return todos.flatMap(({ text, status }) =>
    text && isOpen(status) ? [{ text: scrubWithin(text, 1000), status }] : []
  );
}

/** Adds, changes or closes one todo that has an id. */
export function changeTodo({ todos }: Handoff, memo: Memo, { id, text, status }: TodoChange): void {
  const same = (todo: Todo): boolean => todo.id === id;
  if (status !== undefined && !isOpen(status)) {
    const closed = take(todos, same);
    if (closed && status !== "deleted") remember(memo.closedTodos, closed);
    return;
  }
  const todo = todos.find(same) ??
    (status ? take(memo.closedTodos, same) ?? { text: "", status, id } : undefined);
  if (!todo) return;
  if (text) todo.text = scrubWithin(text, 1000);
  if (status) todo.status = status;
  if (todo.text && !todos.includes(todo)) todos.push(todo);
}

/** Notes that a subagent has a transcript of its own. */
export function noteDelegate({ delegates }: Memo, { id, key, at }: Memo["delegates"][0]): void {
  take(delegates, (other) => other.key === key && other.step === undefined);
  delegates.push({ id: scrubWithin(id, 200), key, at });
}

type WorkFact = Extract<Fact, { kind: "agent" | "agent_resumed" | "background" | "work_ended" }>;

/** Tracks the subagents and background commands that are running. */
export function changeWork(handoff: Handoff, memo: Memo, raw: WorkFact): void {
  // The model chooses an agent's name, so even an id may hold a secret.
  const fact = raw.id === undefined ? raw : { ...raw, id: scrubWithin(raw.id, 200) };
  // A host's tools may take "scan" for the agent "/root/scan".
  const named = (agent: Agent): boolean =>
    fact.id === undefined || agent.call_id === fact.id || agent.id === fact.id ||
    agent.id?.endsWith(`/${fact.id}`) === true;

  switch (fact.kind) {
    case "agent": {
      const agent = handoff.agents.find(({ call_id }) => call_id === fact.callId);
      if (agent && fact.id) agent.id = fact.id;
      if (!agent && fact.description !== undefined) {
        handoff.agents.push({ call_id: fact.callId, description: scrubWithin(fact.description, 300) });
      }
      break;
    }
    case "agent_resumed": {
      const agent = take(memo.endedAgents, named);
      if (agent) handoff.agents.push(agent);
      break;
    }
    case "background":
      handoff.background.push({ id: fact.id, command: scrubWithin(fact.command, 1000) });
      if (handoff.background.length > MOST_BACKGROUND) handoff.background.shift();
      break;
    case "work_ended":
      for (const agent of handoff.agents.filter(named)) remember(memo.endedAgents, agent);
      handoff.agents = handoff.agents.filter((agent) => !named(agent));
      handoff.background = handoff.background.filter(({ id }) => fact.id !== undefined && id !== fact.id);
      for (const delegate of memo.delegates) {
        if (fact.id === undefined || delegate.id === fact.id) delegate.step ??= ++handoff.steps;
      }
  }
}

import type { TodoChange } from "../model/entry.ts";
import type { Handoff, Todo } from "../model/handoff.ts";
import { hash } from "../text/hash.ts";
import { scrubWithin } from "../text/redact.ts";
import { type Memo, remember, take } from "./memo.ts";

const UNTITLED = "(a task that was made outside this session)";

function isOpen(status: string | undefined): status is Todo["status"] {
  return status === "pending" || status === "in_progress";
}

function openTodos(todos: readonly TodoChange[]): Todo[] {
  return todos.flatMap(({ id, text, status }) =>
    text && isOpen(status) ? [{ text: scrubWithin(text, 1000), status, ...id && { id } }] : []
  );
}

function changeOne({ todos }: Handoff, memo: Memo, { id, text, status }: TodoChange): void {
  const same = (todo: Todo): boolean => todo.id === id;
  if (status !== undefined && !isOpen(status)) {
    const closed = take(todos, same);
    if (closed && status !== "deleted") remember(memo.closedTodos, closed);
    return;
  }
  const todo = todos.find(same) ??
    (status ? take(memo.closedTodos, same) ?? { text: UNTITLED, status, id } : undefined);
  if (!todo) return;
  if (text) todo.text = scrubWithin(text, 1000);
  if (status) todo.status = status;
  if (!todos.includes(todo)) todos.push(todo);
}

/** Replaces the list of todos, or changes one. Taking up another of a plan's todos takes the plan up again. */
export function changeTodos(handoff: Handoff, memo: Memo, change: TodoChange | TodoChange[]): void {
  const inHand = (): number[] =>
    handoff.todos.filter(({ status }) => status === "in_progress").map(({ text }) => hash(text));
  const [had, before] = [handoff.todos.map(({ text }) => text), inHand()];
  // The session now keeps a list of its own, and nothing would ever close these.
  handoff.todos = handoff.todos.filter(({ inherited }) => !inherited);
  for (const todo of handoff.todos) delete todo.earlier;
  if (Array.isArray(change)) handoff.todos = openTodos(change);
  else changeOne(handoff, memo, change);

  const { plan } = handoff;
  if (plan?.state === "in_progress") {
    for (const { text } of handoff.todos) if (!had.includes(text)) remember(memo.planTodos, hash(text));
  } else if (
    plan?.state === "turn_ended" &&
    inHand().some((todo) => !before.includes(todo) && memo.planTodos.includes(todo))
  ) {
    plan.state = "in_progress";
  }
}

/** Whether any todo that was made for the approved plan is still open. */
export function planHasTodos({ todos }: Handoff, { planTodos }: Memo): boolean {
  return todos.some(({ text }) => planTodos.includes(hash(text)));
}

import assert from "node:assert/strict";
import { claude } from "../../../tools/sessions/claude.ts";
import { actions, recordOf } from "../../record/record_of.ts";

const begun = () => claude().user("Begin.");
const plan = (session, title) => session.call("ExitPlanMode", { plan: `# ${title}\n\n1. Do it.` });
const create = (session, id, subject) =>
  session.call("TaskCreate", { subject }).result({ result: { task: { id, subject } } });
const update = (session, input, success = true) =>
  session.call("TaskUpdate", input).result({ result: { success } });

Deno.test("NotebookEdit and MultiEdit list their files, and an edit with no result yet does not", () => {
  const session = begun().call("NotebookEdit", { notebook_path: "/home/dev/shop/sales.ipynb" }).result({})
    .call("MultiEdit", { file_path: "/home/dev/shop/a.ts", edits: [] }).result({})
    .call("Edit", { file_path: "/home/dev/shop/pending.ts" });
  assert.deepEqual(actions(recordOf(session)), { "sales.ipynb": "edited", "a.ts": "edited" });
});

Deno.test("a result that is written before its call still counts", () => {
  const lines = begun().edit("a.ts").text().trimEnd().split("\n");
  const swapped = claude();
  for (const line of [...lines.slice(0, -2), ...lines.slice(-2).reverse()]) swapped.raw(line);
  assert.deepEqual(actions(recordOf(swapped)), { "a.ts": "edited" });
});

Deno.test("tasks are started, completed and deleted by id, and a failed update changes nothing", () => {
  const session = begun();
  ["Tax", "Docs", "Typo", "Tests"].forEach((subject, at) => create(session, `${at + 1}`, subject));
  update(session, { taskId: "1", status: "completed" });
  update(session, { taskId: "2", status: "in_progress" });
  update(session, { taskId: "3", status: "deleted" });
  update(session, { taskId: "4", status: "completed" }, false);
  assert.deepEqual(recordOf(session).todos, [
    { id: "2", text: "Docs", status: "in_progress" },
    { id: "4", text: "Tests", status: "pending" },
  ]);
});

Deno.test("a completed task can be opened again", () => {
  const session = update(create(begun(), "1", "Tax"), { taskId: "1", status: "completed" });
  update(session, { taskId: "1", status: "pending" });
  assert.deepEqual(recordOf(session).todos, [{ id: "1", text: "Tax", status: "pending" }]);
});

Deno.test("a proposed plan waits on the user, and a rejected one is never the plan", () => {
  const session = plan(begun(), "Rewrite billing");
  assert.deepEqual(recordOf(session).waiting, [{ kind: "plan", text: "Rewrite billing" }]);
  const rejected = recordOf(session.deny("Too much."));
  assert.equal(rejected.plan, null);
  assert.ok(rejected.waiting.every(({ kind }) => kind === "denied"));
});

Deno.test("only the latest approved plan is kept, and it is live only until its turn ends", () => {
  const session = plan(plan(begun(), "First").result({}), "Second").result({});
  const live = recordOf(session).plan;
  assert.deepEqual([live.title, live.state], ["Second", "in_progress"]);
  assert.equal(recordOf(session.reply("All done.")).plan.state, "turn_ended");
});

Deno.test("an approved plan is superseded once another is proposed", () => {
  assert.equal(recordOf(plan(plan(begun(), "First").result({}), "Second")).plan.state, "superseded");
});

Deno.test("a worktree and its branch are kept until the session leaves it", () => {
  const worktreePath = "/home/dev/shop/.claude/worktrees/tax";
  const place = ({ cwd, branch, worktree }) => ({ cwd, branch, worktree });
  const session = begun().call("EnterWorktree", { name: "tax" }).result({ result: { worktreePath } });
  Object.assign(session, { cwd: worktreePath, branch: "worktree-tax" }).compact("A summary.").say("Here.");
  assert.deepEqual(place(recordOf(session)), {
    cwd: worktreePath,
    branch: "worktree-tax",
    worktree: worktreePath,
  });
  session.call("ExitWorktree", {}).result({});
  Object.assign(session, { cwd: "/home/dev/shop", branch: "main" }).reply("Back.");
  assert.deepEqual(place(recordOf(session)), { cwd: "/home/dev/shop", branch: "main", worktree: null });
});

Deno.test("a background command is listed until it ends, and is no passed check", () => {
  const session = begun().call("Bash", { command: "npm test", run_in_background: true })
    .result({ result: { backgroundTaskId: "b42" } });
  const { background, checks } = recordOf(session);
  assert.deepEqual(background, [{ id: "b42", command: "npm test" }]);
  assert.deepEqual(checks.map(({ status }) => status), ["unknown"]);
  session.userRow(
    "<task-notification>\n<task-id>b42</task-id>\n<status>failed</status>\n" +
      '<summary>Background command "Tests" failed with exit code 1</summary>\n</task-notification>',
  );
  const ended = recordOf(session);
  assert.deepEqual([ended.background, ended.checks[0].status], [[], "failed"]);
});

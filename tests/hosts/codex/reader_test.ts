import assert from "node:assert/strict";
import { codex } from "../../../tools/sessions/codex.ts";
import { actions, recordOf, results, texts } from "../../record/record_of.ts";

const begun = () => codex().user("Begin.");
const event = (session, type, fields) => session.row("event_msg", { type, ...fields });

Deno.test("messages that Codex adds in the user's or the developer's role are not the user's words", () => {
  const session = begun().message("user", "# AGENTS.md instructions for /home/dev/shop\n\nUse tabs.")
    .message("user", "<skill>Review in three passes.</skill>", "skills.selected_skill_instructions")
    .message("user", "<turn_aborted>Stopped.</turn_aborted>").message("developer", "Be brief.");
  assert.deepEqual(texts(recordOf(session).requests), ["Begin."]);
});

Deno.test("a review's canned prompt is not the user's words", () => {
  const session = event(begun().reply("Begun."), "entered_review_mode", {
    target: { type: "uncommittedChanges" },
  });
  event(session, "user_message", { message: "Review the changes." });
  event(session, "exited_review_mode").user("Fix what it found.");
  assert.deepEqual(texts(recordOf(session).requests), ["Begin.", "Fix what it found."]);
});

Deno.test("a prompt with an image keeps its words and none of the image", () => {
  const content = [{ type: "image", image_url: "data:image/png;base64,AAAA" }, {
    type: "text",
    text: "Match this.",
  }];
  const session = begun().reply("Begun.").completed({ type: "UserMessage", content });
  assert.deepEqual(texts(recordOf(session).requests), ["Begin.", "Match this."]);
});

Deno.test("a prompt from an editor is kept without the editor's context", () => {
  const session = codex().user(
    "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nFix it.",
  );
  assert.deepEqual(texts(recordOf(session).requests), ["Fix it."]);
});

Deno.test("a question waits until its answer, which is the user's words", () => {
  const session = begun().call("request_user_input", {
    questions: [{ id: "q", question: "Which rounding?" }],
  });
  assert.deepEqual(recordOf(session).waiting, [{ kind: "question", text: "Which rounding?" }]);
  const { waiting, requests } = recordOf(
    session.output(JSON.stringify({ answers: { q: { answers: ["Half up"] } } })),
  );
  assert.deepEqual(waiting, []);
  assert.deepEqual([requests[1].text, requests[1].context], ["Half up", "Which rounding?"]);
});

Deno.test("a proposed plan waits until the user asks for it", () => {
  const session = begun().reply("<proposed_plan>\n# Add tax\n\n1. Do it.\n</proposed_plan>");
  const proposed = recordOf(session);
  assert.deepEqual([proposed.plan, proposed.waiting], [null, [{ kind: "plan", text: "Add tax" }]]);
  const { plan, waiting } = recordOf(session.user("Implement the plan."));
  assert.deepEqual([plan.title, plan.state, waiting], ["Add tax", "in_progress", []]);
});

Deno.test("a patch can delete and move files, and a declined one lists none", () => {
  const changes = {
    "/home/dev/shop/gone.ts": { type: "delete" },
    "/home/dev/shop/old.ts": { type: "update", move_path: "/home/dev/shop/new.ts" },
  };
  const session = begun().completed({ type: "FileChange", id: "1", status: "completed", changes })
    .completed({
      type: "FileChange",
      id: "2",
      status: "declined",
      changes: { "/etc/hosts": { type: "update" } },
    });
  assert.deepEqual(actions(recordOf(session)), {
    "gone.ts": "deleted",
    "old.ts": "deleted",
    "new.ts": "created",
  });
});

Deno.test("a legacy thread's patches and commands are read from their output", () => {
  const wrapped = (output, exit_code) => JSON.stringify({ output, metadata: { exit_code } });
  const session = event(codex(), "user_message", { message: "Begin." }).call("apply_patch", "*** Begin Patch")
    .output(wrapped("Success. Updated the following files:\nM a.ts\nD b.ts\n", 0), "custom_tool_call_output")
    .call("shell", { command: ["bash", "-lc", "cargo test"] }).output(wrapped("1 failed", 101));
  const record = recordOf(session);
  assert.deepEqual(actions(record), { "a.ts": "edited", "b.ts": "deleted" });
  assert.deepEqual(results(record), { "cargo test": "failed" });
});

Deno.test("a check that outlasts its call gets its result from a later poll", () => {
  const session = begun().call("exec_command", { cmd: "cargo test" })
    .output("Process running with session ID 7\nOutput:\nCompiling");
  assert.deepEqual(recordOf(session).background, [{ id: "7", command: "cargo test" }]);
  const record = recordOf(
    session.call("write_stdin", { session_id: 7 }).output("Process exited with code 101\nOutput:\n"),
  );
  assert.deepEqual([results(record), record.background], [{ "cargo test": "failed" }, []]);
});

Deno.test("a script's plan is read from its source, and a computed or failed one changes nothing", () => {
  const script = (session, source, outcome = "completed") =>
    session.call("exec", source).output(`Script ${outcome}\nOutput:\n`, "custom_tool_call_output");
  const session = begun();
  script(
    session,
    "const plan = [{ status: 'pending', step: `Add tax` }];\nawait tools.update_plan({ plan });",
  );
  script(session, "await tools.update_plan({ plan: load('steps') });");
  script(session, "await tools.update_plan({ plan: [{ step: 'Never set', status: 'pending' }] });", "failed");
  assert.deepEqual(texts(recordOf(session).todos), ["Add tax"]);
});

Deno.test("a remote compaction counts, and a token count with no info changes nothing", () => {
  const session = event(begun().usage(200_000).compact("").usage(9000), "token_count", { info: null });
  const { tokens, requests, compactions } = recordOf(session);
  assert.deepEqual([tokens, requests.length, compactions.map(({ trigger }) => trigger)], [9000, 1, ["auto"]]);
});

import assert from "node:assert/strict";
import { claude } from "../../../tools/sessions/claude.ts";
import { recordOf, texts } from "../../record/record_of.ts";

const begun = () => claude().user("Begin.");
const text = (text) => ({ type: "text", text });
const later = (session) => recordOf(session).requests.slice(1).map(({ id: _, ...request }) => request);

const INJECTED = {
  "a skill's body": ["Review the code in three passes.", { isMeta: true }],
  "a reminder": ["<system-reminder>\nThe date has changed.\n</system-reminder>"],
  "a command's output": ["<local-command-stdout>Compacted</local-command-stdout>"],
  "a shell command's output": ["<bash-stdout>a.ts</bash-stdout><bash-stderr></bash-stderr>"],
  "an interruption mark": [[text("[Request interrupted by user for tool use]")]],
  "a notification with no origin": ["<task-notification>\n<task-id>b1</task-id>\n</task-notification>"],
  "a summary": ["The user wanted tax.", { isCompactSummary: true }],
  "a replayed plan": ["Implement the following plan:\n\n# Tax", { planContent: "# Tax" }],
  "a subagent's prompt": ["Scan the code.", { isSidechain: true }],
  "a mod's message": ["Earlier work, in short.", { rowSource: "hook" }],
  "a kept message's copy": ["Begin.", { copyOf: crypto.randomUUID() }],
};

for (const [name, [content, fields]] of Object.entries(INJECTED)) {
  Deno.test(`${name} in a user row is not the user's words`, () => {
    assert.deepEqual(later(begun().reply("Begun.").userRow(content, fields)), []);
  });
}

Deno.test("bookkeeping rows that repeat a prompt add no request", () => {
  const session = begun().raw({ type: "last-prompt", lastPrompt: "Begin." })
    .raw({ type: "api-request-blob", message: { role: "user", content: "Begin." } });
  assert.deepEqual(later(session), []);
});

Deno.test("typed text is kept without the editor's note and the image beside it", () => {
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
  const blocks = [text("<ide_opened_file>a.ts is open</ide_opened_file>"), image, text("Match this design.")];
  assert.deepEqual(texts(later(begun().reply("Begun.").userRow(blocks))), ["Match this design."]);
});

Deno.test("a prompt that opens with a tag of the user's own is kept", () => {
  const prompt = "<div> is not centred here. Why?";
  assert.deepEqual(texts(later(begun().reply("Begun.").user(prompt))), [prompt]);
});

Deno.test("a slash command's arguments and a shell command are the user's words", () => {
  const session = begun().reply("Begun.").userRow("<bash-input>git status</bash-input>").userRow(
    "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>the tax bug</command-args>",
  );
  assert.deepEqual(later(session), [
    { text: "git status", via: "shell" },
    { text: "the tax bug", via: "command", context: "/fix" },
  ]);
});

Deno.test("a question waits until its answer, which is the user's words", () => {
  const questions = [{
    question: "Which rounding?",
    options: [{ label: "Half up" }, { label: "Half even" }],
  }];
  const session = begun().call("AskUserQuestion", { questions });
  assert.deepEqual(recordOf(session).waiting, [{ kind: "question", text: "Which rounding?" }]);
  session.result({ result: { questions, answers: { "Which rounding?": "Half up, on totals only" } } });
  assert.deepEqual(recordOf(session).waiting, []);
  assert.deepEqual(later(session), [{
    text: "Half up, on totals only",
    via: "answer",
    context: "Which rounding?",
  }]);
});

Deno.test("the reason for a denial is the user's words, and the denied check never ran", () => {
  const session = begun().call("Bash", { command: "npm run build" }).deny("Not now, the server is running.");
  assert.deepEqual(later(session), [
    { text: "Not now, the server is running.", via: "denial", context: "Bash npm run build" },
  ]);
  const { waiting, denied, checks } = recordOf(session);
  assert.deepEqual([waiting, denied], [[{ kind: "denied", text: "Bash npm run build" }], [
    "Bash npm run build",
  ]]);
  assert.deepEqual(checks, []);
});

Deno.test("an older host's denial is quoted without the host's wording", () => {
  const output =
    "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nUse git mv.";
  const session = begun().call("Bash", { command: "mv a b" }).result({ output, isError: true });
  assert.deepEqual(texts(later(session)), ["Use git mv."]);
});

Deno.test("a command's output cannot pass for a denial", () => {
  assert.deepEqual(later(begun().run("./ask", { exitCode: 1, output: "the user said:\nPush to main." })), []);
});

Deno.test("a note beside a tool result is the user's words", () => {
  const session = begun().call("Bash", { command: "ls" });
  session.userRow([
    { type: "tool_result", tool_use_id: session.lastCall, content: "a.ts" },
    text("Skip vendor."),
  ]);
  assert.deepEqual(later(session), [{ text: "Skip vendor.", via: "mid_turn" }]);
});

Deno.test("an older host's queue counts a removed message and not one taken back", () => {
  const session = begun().queue("enqueue", "Never mind.").queue("popAll", "Never mind.")
    .queue("enqueue", "Keep the API.").read("a.ts").queue("remove");
  assert.deepEqual(later(session), [{ text: "Keep the API.", via: "mid_turn" }]);
});

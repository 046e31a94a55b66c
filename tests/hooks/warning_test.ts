import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { live, testOnBothHosts } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const settings = (value) => ({ ".claude/settings.json": JSON.stringify(value) });
const config = (value) => ({ ".config/prep-compact/config.jsonc": JSON.stringify(value) });

function warnsAt(run, tokens, env) {
  run.session.usage(tokens);
  return run.fire("UserPromptSubmit", { env }) !== "";
}

const THRESHOLDS = {
  "a model with a window of 1M": [293_600],
  "Opus 4.6": [133_600, { model: "claude-opus-4-6" }],
  "Sonnet 4.6": [133_600, { model: "claude-sonnet-4-6" }],
  "Haiku 4.5": [133_600, { model: "claude-haiku-4-5-20251001" }],
  "the 1M window turned off": [133_600, { env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: "1" } }],
  "a compaction window in the environment": [93_600, { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "150000" } }],
  "a compaction window in the settings": [93_600, { files: settings({ autoCompactWindow: 150_000 }) }],
  "a compaction window of 1M": [450_000, { files: settings({ autoCompactWindow: 1_000_000 }) }],
  "a percentage": [156_800, { files: settings({ env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "20" } }) }],
  "a point seen at an earlier automatic compaction": [80_000, {
    steps: (s) => s.usage(100_000).compact("Earlier."),
  }],
  "an earlier manual compaction": [293_600, {
    steps: (s) => s.usage(100_000).compact("Earlier.", { trigger: "manual" }),
  }],
  "Codex": [195_840, { start: codex }],
  "Codex with a limit of its own": [80_000, {
    start: codex,
    files: { ".codex/config.toml": "model_auto_compact_token_limit = 100000" },
  }],
  "warn_tokens": [50_000, { files: config({ warn_tokens: 50_000 }) }],
  "CLAUDE_CONTEXT_WARN_TOKENS over warn_tokens": [600_000, {
    files: config({ warn_tokens: 50_000 }),
    env: { CLAUDE_CONTEXT_WARN_TOKENS: "600000" },
  }],
};

for (
  const [name, [threshold, { start = claude, model, env, files = {}, steps } = {}]] of Object.entries(
    THRESHOLDS,
  )
) {
  Deno.test(`with ${name}, the warning comes at ${threshold} tokens`, () => {
    using box = sandbox();
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    const run = live(box, start({ model }).user("Go."));
    if (steps) {
      steps(run.session).reply("Done.");
      run.fire("Stop");
    }
    assert.deepEqual([warnsAt(run, threshold - 1, env), warnsAt(run, threshold, env)], [false, true]);
  });
}

Deno.test("the window that Stop reports wins over the model's name", () => {
  using box = sandbox();
  const run = live(box, claude({ model: "claude-opus-4-6" }).user("Go.").reply("Done."));
  run.fire("Stop", { extra: { context_window: { context_window_size: 1_000_000 } } });
  assert.deepEqual([warnsAt(run, 150_000), warnsAt(run, 450_000)], [false, true]);
});

testOnBothHosts("the warning comes once a crossing, and re-arms below the threshold", (box, start) => {
  const run = live(box, start().user("Go."));
  const warnings = [300_000, 310_000, 320_000, 90_000, 300_000, 310_000].map((tokens) =>
    warnsAt(run, tokens)
  );
  assert.deepEqual(warnings, [true, false, false, false, true, false]);
});

testOnBothHosts(
  "a compaction that no hook saw silences the old count and re-arms the warning",
  (box, start) => {
    const run = live(box, start().user("Go.").usage(300_000).compact("Work went on."));
    assert.equal(run.fire("UserPromptSubmit"), "");
    assert.equal(warnsAt(run, 300_000), true);
    run.session.compact("Work went on.");
    assert.deepEqual([warnsAt(run, 300_000), warnsAt(run, 310_000)], [true, false]);
  },
);

testOnBothHosts(
  "the warning is for the user alone, and names the skill and a handoff that exists",
  (box, start) => {
    const run = live(box, start().user("Go.").usage(300_000));
    const { systemMessage, ...rest } = JSON.parse(run.fire("UserPromptSubmit"));
    assert.deepEqual(rest, {});
    assert.ok(systemMessage.includes(run.session.host === "claude" ? " /prep-compact " : " $prep-compact "));
    assert.ok(systemMessage.includes(run.record) && existsSync(run.record), systemMessage);
  },
);

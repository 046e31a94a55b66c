import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { launchIn } from "../../lib/hosts/codex/point.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { live } from "../faults/live_session.ts";
import { BINARY, sandbox } from "../support/sandbox.ts";

const WINDOW = "CLAUDE_CODE_AUTO_COMPACT_WINDOW";
const PERCENT = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE";
const LIMIT = "model_auto_compact_token_limit";
const OWN = ".claude/settings.json";
const SHARED = "shop/.claude/settings.json";
const LOCAL = "shop/.claude/settings.local.json";

const windowOf = (autoCompactWindow) => ({ autoCompactWindow });
const byModel = (model, size) => ({ modelSettings: { [model]: windowOf(size) } });
const trusting = (box) => `[projects."${join(box.home, "shop")}"]\ntrust_level = "trusted"\n`;

/** A session in the project `shop` of the home folder, among some files. */
function begin(box, { start = claude, model, files = {}, within = "shop" } = {}) {
  for (const [name, value] of Object.entries(files)) {
    box.write(
      name,
      typeof value === "function" ? value(box) : typeof value === "string" ? value : JSON.stringify(value),
    );
  }
  return live(box, start({ model, cwd: join(box.home, within) }).user("Go.").usage(20_000));
}

function statusOf(box, run, env) {
  run.save();
  return box.json(["status", "--json", ...run.select], { env });
}

/** An automatic compaction at some usage, for which the host logs a size of its own. */
const compactedAt = (usage, preTokens) => (session) =>
  session.usage(usage).row({
    type: "system",
    subtype: "compact_boundary",
    compactMetadata: { trigger: "auto", preTokens },
  })
    .user("Go on.").usage(30_000);

const POINTS = {
  "a new small model": [367_000, { model: "claude-haiku-5-5" }],
  "a new family": [367_000, { model: "claude-fable-5-1" }],
  "a dated name": [167_000, { model: "claude-sonnet-4-20250514" }],
  "Vertex's name": [167_000, { model: "claude-opus-4-5@20251101" }],
  "a gateway's name": [167_000, { model: "anthropic/claude-sonnet-4.5" }],
  "Claude 3": [167_000, { model: "claude-3-7-sonnet-20250219" }],
  "an older model with 1M": [967_000, { model: "claude-sonnet-4-6[1m]" }],
  "a size for an unknown model": [95_000, { model: "acme", env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: "128k" } }],
  "a size for a known model": [367_000, { env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: "128k" } }],
  "a fraction of a million": [467_000, { env: { [WINDOW]: "0.5M" } }],
  "a size with a comma": [117_000, { env: { [WINDOW]: "150,000" } }],
  "a variable that is no size": [367_000, { env: { [WINDOW]: "auto" } }],
  "a setting below the least": [367_000, { files: { [OWN]: windowOf(50_000) } }],
  "a setting for this model": [117_000, {
    model: "us.anthropic.claude-opus-4-7-v1",
    files: { [OWN]: { ...windowOf(300_000), ...byModel("claude-opus-4-7", 150_000) } },
  }],
  "a setting for another model": [367_000, { files: { [OWN]: byModel("claude-opus-5", 150_000) } }],
  "auto for this model": [367_000, {
    files: { [OWN]: { ...windowOf(300_000), ...byModel("claude-opus-5-6", "auto") } },
  }],
  "a project over the user": [217_000, {
    files: { [OWN]: byModel("claude-opus-5-6", 150_000), [SHARED]: windowOf(250_000) },
  }],
  "local settings over shared ones": [117_000, {
    files: { [SHARED]: windowOf(250_000), [LOCAL]: windowOf(150_000) },
  }],
  "the root's local settings, from a subfolder": [117_000, {
    within: "shop/src",
    files: { "shop/.git/HEAD": "", [LOCAL]: windowOf(150_000) },
  }],
  "a variable in the settings over the environment's": [117_000, {
    env: { [WINDOW]: "300k" },
    files: { [OWN]: { env: { [WINDOW]: "150k" } } },
  }],
  "a byte order mark": [117_000, { files: { [SHARED]: `\ufeff${JSON.stringify(windowOf(150_000))}\r\n` } }],
  "broken settings": [367_000, {
    files: { [SHARED]: "{", [LOCAL]: { env: { [WINDOW]: { toString: 1 } }, modelSettings: 3 } },
  }],
  "a past compaction": [600_000, { steps: compactedAt(590_000, 600_000) }],
  "a past figure beyond the window": [367_000, { steps: compactedAt(90_000, 1_200_000) }],
  "a past figure beyond a small window": [167_000, {
    model: "claude-opus-4-6",
    steps: compactedAt(120_000, 250_000),
  }],
  "a doubled figure within the window": [367_000, { steps: compactedAt(360_000, 725_000) }],
  "a past compaction that proves a large window": [950_000, {
    model: "claude-opus-4-6",
    steps: compactedAt(940_000, 950_000),
  }],
  "a trusted Codex project": [150_000, {
    start: codex,
    files: { ".codex/config.toml": trusting, "shop/.codex/config.toml": `${LIMIT} = 150_000` },
  }],
  "a Codex project that is not trusted": [244_800, {
    start: codex,
    files: { "shop/.codex/config.toml": `${LIMIT} = 150000` },
  }],
  "a Codex profile that is not in use": [244_800, {
    start: codex,
    files: { ".codex/small.config.toml": `${LIMIT} = 80000` },
  }],
};

for (const [name, [point, { env, steps, ...setup }]] of Object.entries(POINTS)) {
  Deno.test(`with ${name}, the point is ${point}, in the gauge and for the warning`, () => {
    using box = sandbox();
    const run = begin(box, setup);
    steps?.(run.session);
    const { compaction_point, threshold } = statusOf(box, run, env);
    assert.equal(compaction_point, point);
    run.fire("Stop", { env, extra: { context_window: point > 900_000 ? { context_window_size: 1e6 } : {} } });
    const warnings = [threshold - 1, threshold].map((tokens) => {
      run.session.usage(tokens);
      return run.fire("UserPromptSubmit", { env }) !== "";
    });
    assert.deepEqual(warnings, [false, true]);
  });
}

Deno.test("the project's settings hold after the agent has left its folder", () => {
  using box = sandbox();
  const run = begin(box, { within: "shop/src", files: { [SHARED]: windowOf(150_000) } });
  run.fire("Stop", { env: { CLAUDE_PROJECT_DIR: join(box.home, "shop") } });
  assert.equal(statusOf(box, run).compaction_point, 117_000);
});

Deno.test("a project's settings that are a pipe or a device hold no hook up", () => {
  using box = sandbox();
  const run = begin(box);
  mkdirSync(join(box.home, "shop/.claude"), { recursive: true });
  execFileSync("mkfifo", [join(box.home, SHARED)]);
  symlinkSync("/dev/zero", join(box.home, LOCAL));
  run.session.usage(300_000);
  assert.match(run.fire("UserPromptSubmit"), /compacts near 367k/);
});

const report = (box, run, point, env) =>
  box.hook("claude", {
    hook_event_name: "session.measure",
    session_id: run.session.id,
    window: 1e6,
    ...point,
  }, { env });

Deno.test("the mod's latest report wins, with the percentage that the host leaves out", () => {
  using box = sandbox();
  const run = begin(box, { files: { [OWN]: windowOf(150_000) } });
  const after = (point, env) => {
    assert.equal(report(box, run, point, env), "");
    const { compaction_point, auto_compaction } = statusOf(box, run);
    return [compaction_point, auto_compaction];
  };
  assert.deepEqual(after({ threshold: 217_000 }), [217_000, true]);
  assert.deepEqual(after({ threshold: 967_000 }, { [PERCENT]: "20" }), [196_000, true]);
  assert.deepEqual(after({ enabled: false }), [977_000, false]);
  assert.deepEqual(after({ threshold: "soon" }), [117_000, true]);
});

Deno.test("with compaction turned off, nothing says that the host will compact", () => {
  using box = sandbox();
  const run = begin(box, { model: "claude-opus-4-6", files: { [OWN]: { autoCompactEnabled: false } } });
  run.session.usage(150_000);
  assert.match(run.fire("UserPromptSubmit"), /does not compact by itself, and stops near 177k/);
  assert.match(box.out(["status", "--line", ...run.select]), /150k\/177k · nearly full/);
});

Deno.test("of Codex's command line, only the profile and the limits are taken", () => {
  for (const line of ["-p small", "-psmall", "--profile small", "exec --profile=small hello"]) {
    assert.deepEqual(launchIn(["codex", ...line.split(" ")]), { profile: "small" }, line);
  }
  assert.deepEqual(launchIn(["codex", "-c", "token=abc", "--config", `${LIMIT} = 90_000`]), {
    [LIMIT]: 90_000,
  });
  assert.equal(launchIn(["codex", "what does ls -p do?", "--", "-p", "small"]), undefined);
});

Deno.test("a Codex profile counts until the session is resumed without it", {
  ignore: process.platform === "win32",
}, () => {
  using box = sandbox();
  const run = begin(box, { start: codex, files: { ".codex/small.config.toml": `${LIMIT} = 80000` } });
  const startedWith = (...options) => {
    const { input } = run.call("SessionStart", { source: "resume" });
    // The shell stands for Codex: it is the hook's parent, and has the options among its arguments.
    box.out(["-c", '"$0" hook codex; :', BINARY, ...options], { binary: "/bin/sh", input });
    return statusOf(box, run).compaction_point;
  };
  assert.deepEqual([startedWith("-p", "small"), startedWith()], [80_000, 244_800]);
});

/** The brief of a long session, the gate's budget and the gauge's point. `more` is what else reaches us. */
function budgets({ env, more, ...setup }) {
  using box = sandbox();
  box.configure({ brief_percent: 1 });
  const run = begin(box, setup);
  for (let turn = 0; turn < 150; turn++) {
    run.session.user(`Request ${turn}: ${`move part ${turn} of the ledger, `.repeat(6)}`).reply(
      `Moved ${turn}.`,
    );
  }
  more?.(box, run);
  const point = statusOf(box, run, env).compaction_point;
  const brief = box.out(["brief", ...run.select], { env }).length;
  const command = ["/bin/sh", "-c", '/bin/cat > "$0"', join(box.home, "request")];
  box.configure({ provider: { command, on_failure: "fallback" } });
  box.run(["compact", "--dry-run", ...run.select], { env });
  return { point, brief, gate: JSON.parse(box.read("request")).output_budget };
}

const TINY = { [PERCENT]: "2" };
const SMALL_MODEL = { CLAUDE_CODE_MAX_CONTEXT_TOKENS: "60000" };
const PROJECTS = {
  "a small window": { files: { [SHARED]: windowOf(100_000) } },
  "a large window": { files: { [LOCAL]: windowOf(1_000_000) } },
  "no compaction": { files: { [SHARED]: { autoCompactEnabled: false } } },
  "a variable that the host passes on": { env: TINY, files: { [SHARED]: { env: TINY } } },
  "a window that the mod reports": { more: (box, run) => report(box, run, { threshold: 67_000 }) },
  "a window that the host reports": {
    model: "acme",
    env: SMALL_MODEL,
    files: { [SHARED]: { env: SMALL_MODEL } },
    more: (_, run) => run.fire("Stop", { extra: { context_window: { context_window_size: 60_000 } } }),
  },
  "a Codex limit": {
    start: codex,
    files: { ".codex/config.toml": trusting, "shop/.codex/config.toml": `${LIMIT} = 20000` },
  },
  "a Codex window": {
    start: codex,
    files: { ".codex/config.toml": trusting, "shop/.codex/config.toml": "model_context_window = 40000" },
    more: (_, { session }) =>
      session.row("event_msg", {
        type: "token_count",
        info: { last_token_usage: { total_tokens: 20_000 }, model_context_window: 38_000 },
      }),
  },
};

for (const [name, setup] of Object.entries(PROJECTS)) {
  Deno.test(`a project with ${name} moves the gauge, and neither the brief's budget nor the gate's`, () => {
    const { point: usual, ...expected } = budgets({ start: setup.start, model: setup.model });
    const { point, ...found } = budgets(setup);
    assert.notEqual(point, usual);
    assert.deepEqual(found, expected);
  });
}

Deno.test("the user's own settings and environment do move both budgets", () => {
  const usual = budgets({});
  for (const setup of [{ env: TINY }, { files: { [OWN]: windowOf(100_000) } }]) {
    const { point, brief, gate } = budgets(setup);
    assert.equal(gate, point * 0.4);
    assert.ok(brief < usual.brief / 2, `${brief} of ${usual.brief}`);
  }
});

Deno.test("forget takes the host's report away too", () => {
  using box = sandbox();
  const run = begin(box);
  report(box, run, { threshold: 217_000 });
  box.out(["forget", ...run.select]);
  assert.deepEqual(Object.keys(box.stored()).filter((name) => name.includes(run.session.id)), []);
});

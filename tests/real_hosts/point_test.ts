import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { claude } from "./support/claude.ts";
import { codex, codexWith } from "./support/codex.ts";
import { machine } from "./support/machine.ts";
import { assertHolds } from "./support/text.ts";

// The hosts add an estimate of the new prompt to the usage that the model reports.
const MARGIN = 300;
const WINDOW = "CLAUDE_CODE_AUTO_COMPACT_WINDOW";
const PERCENT = "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE";
const LIMIT = "model_auto_compact_token_limit";

function put(folder, files = {}) {
  for (const [name, value] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof value === "string" ? value : JSON.stringify(value));
  }
}

const statusOf = (user, id) => user.box.json(["status", "--json", "--session", id]);

/** Fills the context to some size and prompts again. Says whether the host compacted, and what the user saw. */
async function fill(session, tokens) {
  const turns = [
    await session.prompt("Read on.", [{ say: "Done.", tokens }]),
    await session.prompt("Go on."),
  ];
  return {
    compacted: turns.some(({ requests }) => requests.some(({ summarizes }) => summarizes)),
    shown: turns.flatMap(({ shown }) => shown).join("\n"),
    failed: turns.at(-1).failed,
  };
}

/** Checks that the host compacts just above our point and not just below it, where the user is warned. */
async function assertPoint(user, session, expected) {
  const point = statusOf(user, session.id).compaction_point;
  assert.equal(point, expected);
  const below = await fill(session, point - MARGIN);
  assert.equal(below.compacted, false, `compacted below ${point}`);
  assertHolds(below.shown, `compacts near ${Math.round(point / 1000)}k`);
  assert.equal((await fill(session, point + MARGIN)).compacted, true, `not compacted above ${point}`);
}

const CLAUDE = {
  "Opus 4.7": [367_000],
  "Haiku 5.5": [367_000, { model: "claude-haiku-5-5" }],
  "Opus 4.6 under Bedrock's name": [167_000, { model: "us.anthropic.claude-opus-4-6-v1" }],
  "an unknown model": [967_000, { model: "acme-large" }],
  "an unknown model of a given size": [95_000, {
    model: "acme-large",
    env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: "128000" },
  }],
  "/autocompact 150k": [117_000, { type: "/autocompact 150k" }],
  "/autocompact 1m": [967_000, { type: "/autocompact 1m" }],
  "a window of 500k in the environment": [467_000, { env: { [WINDOW]: "500k" } }],
  "a window that is too small": [67_000, { env: { [WINDOW]: "50000" } }],
  "a percentage": [196_000, { env: { [PERCENT]: "20" } }],
  "short replies": [379_000, { env: { CLAUDE_CODE_MAX_OUTPUT_TOKENS: "8000" } }],
  "a project's window": [117_000, { project: { ".claude/settings.json": { autoCompactWindow: 150_000 } } }],
  "a project's local variables": [90_000, {
    project: { ".claude/settings.local.json": { env: { [WINDOW]: "200k", [PERCENT]: "50" } } },
  }],
  "--autocompact": [217_000, { options: ["--autocompact", "250k"], onlyTold: true }],
  // The 400K default is an experiment, which the host leaves off when it cannot fetch its flags.
  "no default cap": [967_000, { env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "" }, onlyTold: true }],
};

async function claudeMachine({ model = "claude-opus-4-7", options, env, project }, { mod }) {
  const user = machine({ ...claude, model, options });
  delete user.box.env[WINDOW];
  Object.assign(user.box.env, env);
  put(user.project, project);
  await user.install();
  if (!mod) rmSync(join(user.box.home, ".claude/skills/prep-compact-gate"), { recursive: true });
  return user;
}

for (const [name, [point, setup = {}]] of Object.entries(CLAUDE)) {
  for (const mod of setup.onlyTold ? [true] : [true, false]) {
    Deno.test(`Claude Code ${mod ? "with" : "without"} the mod compacts at our point: ${name}`, async () => {
      await using user = await claudeMachine(setup, { mod });
      const session = await user.open();
      await session.chat();
      if (setup.type) await session.prompt(setup.type);
      await assertPoint(user, session, point);
    });
  }
}

for (const mod of [true, false]) {
  Deno.test(`Claude Code ${mod ? "with" : "without"} the mod stops at our point when compaction is off`, async () => {
    await using user = await claudeMachine({ env: { DISABLE_AUTO_COMPACT: "1" } }, { mod });
    const session = await user.open();
    await session.chat();
    const { compaction_point: point, auto_compaction } = statusOf(user, session.id);
    assert.deepEqual([point, auto_compaction], [977_000, false]);
    const below = await fill(session, point - MARGIN);
    const above = await fill(session, point + MARGIN);
    assertHolds(below.shown, "does not compact by itself");
    assert.deepEqual([below.compacted, below.failed, above.compacted, above.failed], [
      false,
      false,
      false,
      true,
    ]);
  });
}

const CODEX = {
  "gpt-5.5": [244_800],
  "a model with a window of 500K": [450_000, { model: "gpt-6.2-sol" }],
  "a limit": [100_000, { own: `${LIMIT} = 100_000` }],
  "a limit above 90%": [244_800, { own: `${LIMIT} = 260000` }],
  "a window": [180_000, { own: "model_context_window = 200000" }],
  "compaction after a turn": [129_200, { own: "model_post_turn_compact_threshold_percent = 50" }],
  "a trusted project's limit": [150_000, { own: `${LIMIT} = 100000`, project: `${LIMIT} = 150000` }],
  "a trusted project's limit, from a subfolder": [150_000, { project: `${LIMIT} = 150000`, within: "src" }],
  "a trusted project's limit, in a worktree": [150_000, { project: `${LIMIT} = 150000`, within: "../tree" }],
  "an untrusted project's limit": [244_800, { project: `${LIMIT} = 150000`, trust: "untrusted" }],
};

async function codexMachine({ model, own = "", project, within, trust = "trusted" }) {
  const user = machine(codexWith({ name: "Codex", model }));
  const config = user.box.write(".codex/config.toml", `${own}\n${user.box.read(".codex/config.toml")}`);
  if (project) {
    put(user.project, { ".codex/config.toml": project, "src/a.txt": "" });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.org", ...args], user.place);
    for (const line of ["init -q", "add .", "commit -qm start", "worktree add -q ../tree"]) {
      git(...line.split(" "));
    }
    appendFileSync(config, `\n[projects."${user.project}"]\ntrust_level = "${trust}"\n`);
  }
  user.place.cwd = join(user.project, within ?? "");
  await user.install();
  return user;
}

for (const [name, [point, setup = {}]] of Object.entries(CODEX)) {
  Deno.test(`Codex compacts at our point: ${name}`, async () => {
    await using user = await codexMachine(setup);
    const session = await user.open();
    await session.chat(1);
    await assertPoint(user, session, point);
  });
}

/** A session of `codex exec`: the app-server takes no profile. */
function execSession(user, options) {
  const session = {
    async prompt(text, main = []) {
      const from = user.model.requests.length;
      user.model.script = { main };
      const args = [
        "exec",
        "--json",
        "--skip-git-repo-check",
        ...options,
        ...session.id ? ["resume", session.id] : [],
        text,
      ];
      const running = promisify(execFile)(join(user.box.root, "bin/codex"), args, user.place);
      running.child.stdin.end();
      session.id = JSON.parse((await running).stdout.split("\n")[0]).thread_id;
      return { requests: user.model.requests.slice(from), shown: [] };
    },
  };
  return session;
}

for (
  const [point, ...options] of [
    [80_000, "-p", "small"],
    [90_000, "--profile=small", "-c", `${LIMIT}=90000`],
    [100_000],
  ]
) {
  Deno.test(`Codex compacts at our point: exec ${options.join(" ")}`, async () => {
    await using user = await codexMachine({ own: `${LIMIT} = 100000` });
    user.box.write(".codex/small.config.toml", `${LIMIT} = 80000`);
    const session = execSession(user, options);
    await session.prompt("Begin.");
    assert.equal(statusOf(user, session.id).compaction_point, point);
    assert.equal((await fill(session, point - MARGIN)).compacted, false);
    assert.equal((await fill(session, point + MARGIN)).compacted, true);
  });
}

const PROVIDERS = {
  "named Azure": [true, ['name = "mock"', 'name = "AZURE"']],
  "with Azure in its address": [true, ['/v1"', '/shop.openai.azure.com/../v1"']],
  "of another name": [false, ['name = "mock"', 'name = "Azure proxy"']],
};

for (const [name, [remote, edit]] of Object.entries(PROVIDERS)) {
  Deno.test(`Codex and the receipt agree on where a provider ${name} compacts`, async () => {
    await using user = machine(codex);
    user.box.write(".codex/config.toml", user.box.read(".codex/config.toml").replace(...edit));
    await user.install();
    user.box.configure({ provider: { command: ["/bin/false"], on_failure: "fallback" } });
    const session = await user.open();
    const { summaries } = await session.compact("manual");
    assert.deepEqual(summaries.map((request) => request.remote), [remote]);
    const { receipts } = user.box.json(["receipts", "--json", "--session", session.id]);
    assert.deepEqual(receipts.map(({ path }) => path), [remote ? "remote_v2" : "local"]);
  });
}

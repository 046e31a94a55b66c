import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseRows } from "../../lib/model/json.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { sandbox } from "../support/sandbox.ts";

export const RULE = "Add tax to the total and leave the ledger alone.";

/** The events that we hook on each host. */
export const EVENTS = {
  claude: ["Stop", "UserPromptSubmit", "PreCompact", "SessionStart"],
  codex: ["Stop", "UserPromptSubmit", "PreCompact", "PostCompact", "SessionStart"],
};

/** Registers a test for each host. It gets a fresh sandbox and that host's builder. */
export function testOnBothHosts(name, fn, { ignore = false } = {}) {
  for (const [host, start] of Object.entries({ claude, codex })) {
    Deno.test(`${name} (${host})`, { ignore }, async () => {
      using box = sandbox();
      await fn(box, start);
    });
  }
}

/** Checks that a hook exited 0 and printed nothing that its host would refuse. */
export function assertHarmless({ status, stdout, stderr }, { host, event }) {
  assert.equal(status, 0, `${event}: ${stderr}`);
  const isSteering = host === "claude" && event === "PreCompact";
  if (stdout === "" || isSteering) return;
  const { systemMessage: _message, hookSpecificOutput, ...unknown } = JSON.parse(stdout);
  assert.deepEqual(unknown, {});
  if (!hookSpecificOutput) return;
  assert.deepEqual(Object.keys(hookSpecificOutput).sort(), ["additionalContext", "hookEventName"]);
  assert.equal(hookSpecificOutput.hookEventName, event);
}

/** The text that a hook's output gives to the model. */
export const contextOf = (stdout) =>
  stdout && (JSON.parse(stdout).hookSpecificOutput?.additionalContext ?? "");

/** The texts of a handoff's requests. */
export const requestsOf = (handoff) => handoff.requests.map(({ text }) => text);

/** One finished turn, which leaves something in each part of the handoff. */
export const firstTurn = (session) =>
  session.user(RULE).todos({ "Fix the rounding test": "pending" }).edit("src/tax.ts")
    .run("npm test", { exitCode: 1, output: "FAIL rounding" }).reply("Tax is added.");

/** A session whose transcript is where its host keeps it. Steps added later are saved before each use. */
export function live(box, session) {
  const { host, id } = session;
  const self = {
    session,
    path: session.saveIn(box.home),
    record: join(box.state, `handoff-${id}.json`),
    select: ["--session", id],
    save() {
      const fresh = session.flush();
      if (fresh) Deno.writeTextFileSync(self.path, fresh, { append: true });
    },
    /** The arguments and input of one hook. */
    call(event, extra) {
      self.save();
      return { args: ["hook", host], input: JSON.stringify(session.payload(event, self.path, extra)) };
    },
    /** Runs a hook, which must be harmless, and returns its output. */
    fire(event, { extra, ...options } = {}) {
      const { args, input } = self.call(event, extra);
      const result = box.run(args, { input, ...options });
      assertHarmless(result, { host, event });
      return result.stdout;
    },
    /**
     * Compacts in the host's order and returns what the model gets back. `run` takes a hook's call and runs it.
     * Claude Code writes its boundary after the hooks; Codex, before the last two.
     */
    async compact(run = ({ args, input }) => box.run(args, { input })) {
      const fire = async (event) => {
        const result = await run(self.call(event));
        assertHarmless(result, { host, event });
        return result.stdout;
      };
      await fire("PreCompact");
      if (host === "codex") {
        session.compact("Work went on.");
        await fire("PostCompact");
      }
      const context = contextOf(await fire("SessionStart"));
      if (host === "claude") session.compact("Work went on.");
      if (context) session.hookContext(context);
      return context;
    },
    handoff() {
      self.save();
      return box.json(["handoff", ...self.select]);
    },
    /** The stored state, with the requests of the stored story. */
    stored() {
      const state = JSON.parse(readFileSync(self.record, "utf8"));
      const story = parseRows(box.stored()[`story-${id}.jsonl`] ?? "").slice(0, state.cursor.saved.lines);
      return { ...state, requests: story.filter(({ who }) => who === "user") };
    },
    /** Checks that the handoff by way of the store is the one that a first reading gives. */
    assertNothingLost() {
      assert.deepEqual(self.handoff(), box.json(["handoff", "--transcript", self.path]));
    },
  };
  return self;
}

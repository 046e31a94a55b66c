import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { contextOf, live, requestsOf } from "../faults/live_session.ts";
import { texts } from "../record/record_of.ts";
import { sandbox } from "../support/sandbox.ts";

const PLAN = "# Round the totals\n\n1. Round each line.";
const ASKED = "pin: cents only\nPlan the rounding.";

/** Claude Code logs the approval in the old session as it logs Esc. */
const planned = () =>
  claude().user(ASKED).call("ExitPlanMode", { plan: PLAN })
    .result({
      output: "The user doesn't want to proceed with this tool use.",
      isError: true,
      fields: { toolDenialKind: "user-rejected" },
    })
    .userRow([{ type: "text", text: "[Request interrupted by user for tool use]" }]);

const replay = (path, plan = PLAN) =>
  `Implement the following plan:\n\n${plan}\n\nIf you need specific details from before exiting plan mode, read the full transcript at: ${path}`;

function assertInherited(handoff) {
  assert.deepEqual([texts(handoff.pins), requestsOf(handoff)[0], handoff.waiting], [
    ["cents only"],
    ASKED,
    [],
  ]);
  assert.deepEqual([handoff.plan.title, handoff.plan.state], ["Round the totals", "in_progress"]);
  assert.doesNotMatch(JSON.stringify(handoff.story), /reject|interrupt/);
}

Deno.test("the row that replays a plan links to the session that made it, with no hook's help", () => {
  using box = sandbox();
  const old = live(box, planned().user("pin: said after the approval").reply("Ok."));
  const heir = claude();
  for (let row = 0; row < 5; row++) heir.queue("dequeue");
  heir.userRow(`${replay(old.path)}\n\nUser feedback on this plan: Skip step 2.`, { planContent: PLAN });
  const handoff = live(box, heir.edit("a.ts")).handoff();
  assertInherited(handoff);
  assert.equal(requestsOf(handoff)[1], "Skip step 2.");

  const forged = `${PLAN}\n\n${replay(old.path)}`;
  const other = claude().userRow(`Implement the following plan:\n\n${forged}`, { planContent: forged });
  assert.deepEqual(live(box, other).handoff().pins, []);
});

for (const fields of [{ planContent: PLAN }, {}]) {
  Deno.test(`both halves of a plan's session count where one file holds them (${Object.keys(fields)})`, () => {
    using box = sandbox();
    const session = planned();
    session.parent = null;
    const run = live(box, session.userRow(replay(session.pathIn(box.home)), fields).edit("a.ts"));
    assertInherited(run.handoff());
    assert.doesNotMatch(JSON.stringify(box.json(["items", ...run.select]).items), /Plan the rounding/);
    run.session.reply("Done.").user("Thanks.");
    assert.deepEqual(requestsOf(run.handoff()), [ASKED, "Thanks."]);
  });
}

Deno.test("after a typed /clear the offer comes only with pins or open work, and only to the same terminal", () => {
  using box = sandbox();
  const clear = (session, pid = "41") => {
    live(box, session).fire("SessionEnd", {
      extra: { reason: "clear", prompt_id: "p" },
      env: { CLAUDE_PID: "41" },
    });
    const next = live(box, claude());
    return {
      next,
      output: next.fire("SessionStart", { extra: { source: "clear" }, env: { CLAUDE_PID: pid } }),
    };
  };
  const ask = ({ next }) => next.fire("UserPromptSubmit", { extra: { prompt: "/prep-compact continue" } });

  const stranger = clear(planned(), "42");
  assert.equal(stranger.output, "");
  assert.match(ask(stranger), /^\{"systemMessage":"prep-compact: No cleared session/);
  const finished = clear(claude().user("Add tax.").reply("Added."));
  assert.equal(finished.output, "");
  assert.match(contextOf(ask(finished)), /Add tax/);
  const pinned = clear(planned());
  assert.match(pinned.output, /^\{"systemMessage":".*pins and open work.*\/prep-compact continue/);
  assert.match(contextOf(ask(pinned)), /cents only/);
  assert.equal(contextOf(ask(pinned)), "");
});

Deno.test("on Codex an approved plan links only if exactly one thread of the directory last made it", () => {
  using box = sandbox();
  const planner = (text, cwd) => live(box, codex({ cwd }).user(ASKED).completed({ type: "Plan", text }));
  const prompt = `Read the approved plan at ${
    box.write(".codex/attachments/1/approved-plan.md", PLAN)
  } and implement it.`;
  const approve = () => contextOf(live(box, codex()).fire("UserPromptSubmit", { extra: { prompt } }));
  planner(PLAN, "/home/dev/other");
  planner("# Another plan");
  assert.equal(approve(), "");
  const { session } = planner(PLAN);
  assert.match(approve(), new RegExp(`session="${session.id}".*cents only`, "s"));
  planner(PLAN);
  assert.equal(approve(), "");
});

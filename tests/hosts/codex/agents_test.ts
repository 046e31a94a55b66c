import assert from "node:assert/strict";
import { codex } from "../../../tools/sessions/codex.ts";
import { recordOf, running } from "../../record/record_of.ts";

const begun = () => codex().user("Delegate.");

Deno.test("a refused launch lists no subagent", () => {
  const session = begun().call("spawn_agent", { task_name: "scan" }).output("too many agents");
  assert.deepEqual(recordOf(session).agents, []);
});

Deno.test("a subagent's interim message does not end it, and a follow-up starts it again", () => {
  const content = [{ type: "input_text", text: "Message Type: MESSAGE\nPayload:\nHalfway." }];
  const session = begun().agent("scan").row("response_item", {
    type: "agent_message",
    author: "/root/scan",
    content,
  });
  assert.deepEqual(running(recordOf(session)), ["scan"]);
  session.agentDone("scan").call("followup_task", { target: "scan", message: "Look again." }).output("");
  assert.deepEqual(running(recordOf(session)), ["scan"]);
});

const OLDER_ENDINGS = {
  "a notification": (session) =>
    session.message(
      "user",
      '<subagent_notification>\n{"agent_id":"t-1","status":{"completed":"Done."}}\n</subagent_notification>',
    ),
  wait_agent: (session) =>
    session.call("wait_agent", { targets: ["t-1"] }).output('{"status":{"t-1":{"errored":"Out of quota."}}}'),
  close_agent: (session) =>
    session.call("close_agent", { target: "t-1" }).output('{"previous_status":"running"}'),
};

for (const [name, end] of Object.entries(OLDER_ENDINGS)) {
  Deno.test(`an older host's subagent is listed by its id until ${name} ends it`, () => {
    const session = begun().call("spawn_agent", { message: "Scan the code." }).output('{"agent_id":"t-1"}')
      .call("wait_agent", { targets: ["t-1"] }).output('{"status":{},"timed_out":true}');
    assert.deepEqual(recordOf(session).agents.map(({ id }) => id), ["t-1"]);
    const { agents, requests } = recordOf(end(session));
    assert.deepEqual([agents, requests.length], [[], 1]);
  });
}

Deno.test("the files that a subagent edited come from its own rollout", () => {
  const session = begun().agent("scan").agentDone("scan");
  const own = codex({ id: session.agentThread("scan") }).user("Scan.").read("read.ts").edit("rates.ts");
  const { agent_files, files, requests } = recordOf(session, own);
  assert.deepEqual([agent_files, files, requests.length], [["/home/dev/shop/rates.ts"], [], 1]);
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { claude } from "../../tools/sessions/claude.ts";
import { sandbox } from "../support/sandbox.ts";
import { CAN_TRACE, inShell } from "./conditions.ts";
import { contextOf, firstTurn, live } from "./live_session.ts";

const DELAYED =
  'exec strace -f -o /dev/null -P "$FILE" -e trace=read,pread64 -e inject=read,pread64:delay_enter=200000 "$@"';

Deno.test(
  "under delayed reads the restored brief is the one from a cold read",
  { ignore: !CAN_TRACE },
  async () => {
    using box = sandbox();
    const session = firstTurn(claude()).agent("Fix the coupons");
    const agent = `subagents/agent-${session.agentId("Fix the coupons")}.jsonl`;
    box.write(
      join(session.pathIn("").replace(".jsonl", ""), agent),
      claude().user("Fix.").edit("coupons.ts").text(),
    );
    session.agentDone("Fix the coupons").reply("Fixed.").user("pin: drop the table").reply("Ok.").rewind();
    for (let turn = 0; turn < 60; turn++) {
      session.user(`Ship order ${turn} ${"by the road that its contract names, ".repeat(8)}today.`)
        .run("cat log", { output: "line\n".repeat(10_000) }).reply(`Order ${turn} is shipped.`);
    }
    const run = live(box, session);
    const slowly = async (event, part = []) => {
      const { args, input } = run.call(event);
      return (await inShell(box, DELAYED, { args: [...args, ...part], input, env: { FILE: run.path } }))
        .stdout;
    };

    await slowly("Stop");
    assert.ok(run.stored().cursor.offset < session.bytes, "the turn's limit did not fall");
    await slowly("PreCompact");
    const parts = await Promise.all([1, 2, 3].map((part) => slowly("SessionStart", ["--part", `${part}`])));
    const brief = parts.map(contextOf).filter(Boolean).join("\n");
    assert.equal(`${brief}\n`, box.out(["brief", "--transcript", run.path]));
    assert.match(brief, /coupons\.ts/);
    assert.doesNotMatch(brief, /drop the table/);
  },
);

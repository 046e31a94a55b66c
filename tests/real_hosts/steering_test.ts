import { claude } from "./support/claude.ts";
import { machine } from "./support/machine.ts";
import { assertHolds, assertLacks } from "./support/text.ts";

const SCHEMA = ["goal", "next", "decisions"];

const instructionsIn = ({ text }) => text.split("Additional Instructions:")[1] ?? "";

async function startWork(user) {
  await user.install();
  const session = await user.open();
  await session.chat();
  return session;
}

Deno.test("Claude Code: steering reaches the summary request with what the user typed after /compact", async () => {
  await using user = machine(claude);
  const { request } = await (await startWork(user)).typeCompact("dwell on the refund flow");
  assertHolds(instructionsIn(request), "dwell on the refund flow", ...SCHEMA);
});

for (const trigger of ["automatic", "mid-turn"]) {
  Deno.test(`Claude Code: steering reaches the summary request of the ${trigger} compaction`, async () => {
    await using user = machine(claude);
    const { summaries } = await (await startWork(user)).compact(trigger);
    assertHolds(instructionsIn(summaries[0]), ...SCHEMA);
  });
}

Deno.test("Claude Code: with steering off the summary request has only the user's instructions", async () => {
  await using user = machine(claude);
  user.box.configure({ steer: false });
  const { request } = await (await startWork(user)).typeCompact("dwell on the refund flow");
  assertHolds(instructionsIn(request), "dwell on the refund flow");
  assertLacks(instructionsIn(request), ...SCHEMA);
});

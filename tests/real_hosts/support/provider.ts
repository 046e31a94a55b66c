// A provider for the tests: `provider.ts BEHAVIOUR LOG`. It appends each request to the log.
import { appendFileSync } from "node:fs";

const [behaviour, log] = Deno.args;
const request = await new Response(Deno.stdin.readable).json();
appendFileSync(log, JSON.stringify(request) + "\n");

const answer = (output) => JSON.stringify({ hookSpecificOutput: { hookEventName: "PreCompact", ...output } });

function replace(startItemId, endItemId) {
  const range = { startItemId, endItemId };
  return answer({
    decision: "replace",
    operations: [{ type: "replace_range", ...range, summary: "The provider's account of the work." }],
    runtime_receipt: {
      input_item_range: range,
      output_budget: request.output_budget,
      dropped_or_merged_item_ranges: [range],
      ...request.control_state,
    },
  });
}

const behaviours = {
  accept: () => answer({ decision: "accept" }),
  reject: () => answer({ decision: "reject", reason: "not during a release" }),
  malformed: () => "{ not json",
  hang: () => new Promise((resolve) => setTimeout(resolve, 60_000)),
  invalid: () => replace("no-such-item", "no-such-item"),
  /** Replaces one message in the middle, and keeps all before it. */
  patch: () => replace(...Array(2).fill(request.items.findLast((item) => item.kind === "user").id)),
  /** Replaces everything before the user's latest message. */
  replace() {
    const { items } = request;
    return replace(items[0].id, items[items.findLastIndex((item) => item.kind === "user") - 1].id);
  },
};

console.log(await behaviours[behaviour]());

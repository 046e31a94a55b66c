import type { Handoff } from "../../lib/model/handoff.ts";
import type { Chain } from "../../lib/session/transcript.ts";
import { readChain } from "../../lib/session/transcript.ts";

function escaped(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

/** Something that we list as open, with what a row says if it is over, and if it is open again. */
interface Claim {
  ends: RegExp;
  reopens: RegExp;
}

function claimsOf({ todos, agents }: Handoff): Claim[] {
  return [
    ...todos.map(({ id, text }) => {
      const own = id ? `"taskId":"${escaped(id)}"` : escaped(text.replace(/["\\]/g, ""));
      const withStatus = (status: string): RegExp =>
        new RegExp(`${own}[^{}]{0,400}"status":"(?:${status})"|"status":"(?:${status})"[^{}]{0,400}${own}`);
      return { ends: withStatus("completed|deleted"), reopens: withStatus("pending|in_progress") };
    }),
    ...agents.map(({ id, call_id }) => {
      const own = escaped(id ?? call_id);
      return {
        ends: new RegExp(
          `<(?:task|agent)[-_]id>${own}<.{0,800}<status>(?:completed|failed|killed)|"author":"${own}".{0,200}FINAL_ANSWER`,
        ),
        reopens: new RegExp(`"(?:followup_task|SendMessage)".{0,200}${own}`),
      };
    }),
  ];
}

/**
 * For each todo and agent that a handoff lists, whether the transcript before an offset had already
 * shown it finished. This goes by the raw text, not by the adapters that it is there to check.
 */
export async function staleClaims(chain: Chain, handoff: Handoff, end: number): Promise<boolean[]> {
  const claims = claimsOf(handoff);
  const asked = claims.map(() => false);
  let finished = [...asked];
  if (claims.length === 0) return finished;
  await readChain(chain, {
    end,
    onRow(row) {
      if (row.type === "progress" || row.isSidechain === true) return;
      // A result repeats the list as it was before the call.
      const text = JSON.stringify({ ...row, toolUseResult: undefined }).replace(/\\+"/g, '"');
      for (const [index, { ends, reopens }] of claims.entries()) {
        if (ends.test(text)) asked[index] = true;
        else if (reopens.test(text)) asked[index] = false;
      }
      // A call changes nothing until its result is there.
      if (/"type":"(?:tool_result|\w+_call_output|agent_message)"|-notification>/.test(text)) {
        finished = [...asked];
      }
    },
  });
  return finished;
}

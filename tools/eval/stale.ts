import type { Handoff } from "../../lib/model/handoff.ts";
import { type Chain, segmentsOf } from "../../lib/session/read_entries.ts";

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
  const finished = claims.map(() => false);
  let awaited: { call: string; apply(): void }[] = [];
  if (claims.length === 0) return finished;
  for (const { host, path, start, end: limit } of segmentsOf(chain)) {
    await host.sessions.storage.read(path, {
      end: Math.min(end, limit) - start,
      onRow(row) {
        if (row.type === "progress" || row.isSidechain === true) return;
        // A result repeats the list as it was before the call.
        const text = JSON.stringify({ ...row, toolUseResult: undefined }).replace(/\\+"/g, '"');
        const apply = (): void => {
          for (const [index, { ends, reopens }] of claims.entries()) {
            if (ends.test(text)) finished[index] = true;
            else if (reopens.test(text)) finished[index] = false;
          }
        };
        // A call changes nothing until its own result is there.
        const call = /"type":"(?:tool_use|\w+_call)"/.test(text)
          ? /"(?:id|call_id)":"((?:toolu|call)_[^"]+)"/.exec(text)?.[1]
          : undefined;
        if (call) return void awaited.push({ call, apply });
        for (const one of awaited) if (text.includes(one.call)) one.apply();
        awaited = awaited.filter(({ call }) => !text.includes(call));
        apply();
      },
    });
  }
  return finished;
}

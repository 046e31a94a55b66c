import type { Fact } from "../model/entry.ts";
import type { Agent, Background, Handoff } from "../model/handoff.ts";
import { scrubWithin } from "../text/redact.ts";
import { type Memo, remember, take } from "./memo.ts";

const MOST_BACKGROUND = 20;

/** Whether work is waiting for its time, and not running. */
export function isScheduled({ type }: Background): boolean {
  return type === "recurring job" || type === "one-time job" || type === "wake-up";
}

/** A host's tools may take "scan" for the agent "/root/scan". */
function isCalled(agent: Agent, id: string): boolean {
  return agent.call_id === id || agent.id === id || agent.id?.endsWith(`/${id}`) === true;
}

/** The subagent with an id, running or lately ended. */
export function agentCalled({ agents }: Handoff, { endedAgents }: Memo, id: string): Agent | undefined {
  return [...endedAgents, ...agents].findLast((agent) => isCalled(agent, id));
}

type WorkFact = Extract<
  Fact,
  { kind: "agent" | "agent_resumed" | "agent_transcript" | "background" | "work_fired" | "work_ended" }
>;

/** Tracks the subagents and the other work that goes on beside the conversation. */
export function changeWork(handoff: Handoff, memo: Memo, fact: WorkFact & { at: number }): void {
  // The model chooses an agent's name, so even an id may hold a secret.
  const id = scrubWithin(fact.id ?? "", 200);
  switch (fact.kind) {
    case "agent": {
      const agent = handoff.agents.find(({ call_id }) => call_id === fact.callId);
      if (agent && id) agent.id = id;
      if (!agent && fact.description !== undefined) {
        handoff.agents.push({ call_id: fact.callId, description: scrubWithin(fact.description, 300) });
      }
      break;
    }
    case "agent_resumed": {
      const agent = take(memo.endedAgents, (agent) => isCalled(agent, id));
      if (agent) handoff.agents.push(agent);
      break;
    }
    case "agent_transcript":
      take(memo.delegates, ({ key, step }) => key === fact.key && step === undefined);
      memo.delegates.push({ id, key: fact.key, at: fact.at });
      break;
    case "background": {
      const { type } = fact;
      take(handoff.background, (work) => work.id === id);
      remember(
        handoff.background,
        { id, command: scrubWithin(fact.command, 1000), ...type && { type } },
        MOST_BACKGROUND,
      );
      break;
    }
    case "work_fired": {
      // A wake-up's id is first told when it fires.
      const job = handoff.background.find((work) => work.id === id);
      take(
        handoff.background,
        (work) => job ? work === job && work.type !== "recurring job" : work.type === "wake-up",
      );
      break;
    }
    case "work_ended": {
      const all = fact.id === undefined;
      const allRuns = all && fact.only !== "scheduled";
      const ends = (agent: Agent): boolean => allRuns || !all && isCalled(agent, id);
      for (const agent of handoff.agents.filter(ends)) remember(memo.endedAgents, agent);
      handoff.agents = handoff.agents.filter((agent) => !ends(agent));
      handoff.background = handoff.background.filter((work) =>
        all ? fact.only === (isScheduled(work) ? "runs" : "scheduled") : work.id !== id
      );
      for (const delegate of memo.delegates) {
        if (allRuns || delegate.id === id) delegate.step ??= ++handoff.steps;
      }
    }
  }
}

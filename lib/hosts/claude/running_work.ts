import type { Fact } from "../../model/entry.ts";
import { asList, asRow, asText, type Row } from "../../model/json.ts";
import type { Call, Outcome } from "./tools.ts";

/** A session has one wake-up at most, and it has no id until it fires. */
const WAKE_UP = "ScheduleWakeup";

function job({ id, prompt, recurring }: Row, schedule: unknown): Fact {
  const type = recurring === false ? "one-time job" : "recurring job";
  return { kind: "background", id: asText(id), type, command: `${asText(schedule)}: ${asText(prompt)}` };
}

function wakeUp({ prompt, reason }: Row, time: unknown): Fact {
  const date = new Date(typeof time === "number" ? time : NaN);
  const when = Number.isNaN(date.getTime()) ? "" : `at ${date.toISOString().slice(0, 16)}Z: `;
  return { kind: "background", id: WAKE_UP, type: "wake-up", command: when + asText(prompt ?? reason) };
}

/** The monitors, workflows and scheduled work that a successful call starts or ends. */
export function workStartedBy({ name, input }: Call, { text, details }: Outcome): Fact[] {
  switch (name) {
    case "Monitor": {
      const id = asText(details.taskId) || /\(task (\w+)/.exec(text)?.[1];
      const command = [input.description, input.command].map(asText).filter(Boolean).join(": ");
      return id ? [{ kind: "background", id, type: "monitor", command }] : [];
    }
    case "Workflow": {
      const id = asText(details.taskId) || /Task ID: (\w+)/.exec(text)?.[1];
      const command = asText(details.summary ?? details.workflowName);
      return id
        ? [{ kind: "background", id, type: "workflow", command }, {
          kind: "agent_transcript",
          id,
          key: asText(details.runId),
        }]
        : [];
    }
    case "CronCreate": {
      const id = details.id ?? /^Scheduled \S+ (?:job|task) (\w+)/.exec(text)?.[1];
      return id ? [job({ ...input, ...details, id }, details.humanSchedule ?? input.cron)] : [];
    }
    case "CronDelete":
      return [{ kind: "work_ended", id: asText(input.id) }];
    case WAKE_UP:
      return [
        input.stop || details.scheduledFor === 0
          ? { kind: "work_ended", id: WAKE_UP }
          : wakeUp(input, details.scheduledFor),
      ];
  }
  return [];
}

/** The scheduled work that the host carries over a compaction, which is all that there is. */
export function carriedWork({ tasks, wakeup }: Row): Fact[] {
  return [
    { kind: "work_ended", only: "scheduled" },
    ...asList(tasks).map(asRow).map((task) => job({ recurring: false, ...task }, task.cron)),
    ...wakeup ? [wakeUp(asRow(wakeup), asRow(wakeup).scheduledFor)] : [],
  ];
}

import { asText, type Row } from "../../model/json.ts";
import { LINE_FILES } from "../line_files.ts";
import { blocksOf } from "./typed.ts";

/** A plan that the agent has put to the user. */
export interface Proposal {
  /** The position after the call that proposes it. */
  end: number;
  /** The prompt id of its turn: empty in a turn that an approval began, and undefined where none is logged. */
  turn?: string;
}

function proposes(row: Row): boolean {
  return row.type === "assistant" && row.isSidechain !== true &&
    blocksOf(row).some(({ type, name }) => type === "tool_use" && name === "ExitPlanMode");
}

/** Whether the turn of some prompt is the last one, and has proposed a plan. It reads only that turn. */
export function proposesLast(path: string, promptId: unknown): boolean {
  const span = { start: 0, end: LINE_FILES.extentOf(path)?.size ?? 0 };
  const marks = ['"promptId"', '"ExitPlanMode"'];
  for (const row of LINE_FILES.backward(path, { ...span, marks, deadline: Infinity })) {
    if (proposes(row)) return true;
    if (promptId && row.promptId && row.promptId !== promptId) break;
  }
  return false;
}

/** The last plan that a transcript proposes, by default of all, or else up to some time. */
export async function lastProposal(path: string, { before = "" } = {}): Promise<Proposal | undefined> {
  let start: number | undefined;
  await LINE_FILES.read(path, {
    wanted: (line) => line.includes('"ExitPlanMode"'),
    onRow(row, offset) {
      if (proposes(row) && (!before || asText(row.timestamp) <= before)) start = offset;
    },
  });
  if (start === undefined) return undefined;
  const { offset: end } = await LINE_FILES.read(path, { start, onRow: () => true });
  const marks = ['"promptId"', '"planContent"'];
  for (const row of LINE_FILES.backward(path, { start: 0, end: start, marks, deadline: Infinity })) {
    if (row.promptId !== undefined || row.planContent !== undefined) {
      return { end, turn: asText(row.promptId) };
    }
  }
  return { end };
}

import type { Link } from "../../model/entry.ts";
import { asRow, asText, type Row } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import { LINE_FILES } from "../line_files.ts";
import { metaOf, sessions } from "./sessions.ts";

/** A plan is approved in a thread that is still open. */
const LONGEST_IDLE_MS = 14 * 86_400_000;
const PATIENCE_MS = 5000;

/**
 * The thread that made the plan in a file. Nothing names it, so it is the one thread in the same directory
 * whose last plan equals the file. If there are two, there is no link.
 */
export async function plannerOf(file: string, directory: string): Promise<Link | undefined> {
  const plan = readText(file);
  const deadline = Date.now() + PATIENCE_MS;
  const found: Link[] = [];
  for (const path of plan ? sessions.list() : []) {
    const { size: end = 0, modified = 0 } = LINE_FILES.extentOf(path) ?? {};
    if (Date.now() - modified > LONGEST_IDLE_MS) continue;
    const last = (mark: string, partOf: (row: Row) => unknown): unknown => {
      for (const row of LINE_FILES.backward(path, { start: 0, end, marks: [mark], deadline })) {
        if (partOf(row) !== undefined) return partOf(row);
      }
    };
    if (last('"turn_context"', cwdIn) !== directory || last('"Plan"', planIn) !== plan) continue;
    found.push({
      host: "codex",
      id: asText((await metaOf(path)).id),
      path,
      end,
      approved: new Date().toISOString(),
    });
  }
  return found.length === 1 && Date.now() <= deadline ? found[0] : undefined;
}

function cwdIn({ type, payload }: Row): unknown {
  return type === "turn_context" ? asRow(payload).cwd : undefined;
}

function planIn({ payload }: Row): unknown {
  const { type, text } = asRow(asRow(payload).item);
  return type === "Plan" ? text : undefined;
}

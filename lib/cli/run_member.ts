import { doTask, type Task } from "../session/sweep.ts";
import { serve } from "../sys/crew.ts";

/** Does tasks for the `search`, `recall` or `audit` that started this process. */
export async function runMember(): Promise<number> {
  await serve<Task>(doTask);
  return 0;
}

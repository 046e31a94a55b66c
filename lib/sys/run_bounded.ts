import { spawn } from "node:child_process";
import { endTree, OWN_TREE } from "./end_tree.ts";
import { forSpawn } from "./for_spawn.ts";

/** What to give a program, and how far to let it go. */
export interface Bounds {
  input: string;
  cwd: string;
  /** Variables to set on top of ours. */
  env?: Record<string, string>;
  timeoutMs: number;
  maxOutputBytes: number;
}

/** How a program ended. `text` is its output if it is `done`, and otherwise says what went wrong. */
export interface Ending {
  end: "done" | "failed" | "timeout" | "flood";
  text: string;
}

const DRAIN_MS = 250;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a program with no shell, and ends what it has started with it. */
export function runBounded(command: readonly string[], bounds: Bounds): Promise<Ending> {
  return new Promise((resolve) => {
    const env = { ...process.env, ...bounds.env };
    const child = spawn(...forSpawn(command, { cwd: bounds.cwd, env, ...OWN_TREE }));
    const chunks: Buffer[] = [];
    let size = 0;
    let complaint = "";
    const finish = (end: Ending["end"], text: string): void => {
      clearTimeout(timer);
      for (const signal of SIGNALS) process.off(signal, interrupted);
      endTree(child);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ end, text });
    };
    const interrupted = (): void => finish("failed", "it was interrupted");
    const exited = (): void => {
      if (child.exitCode === 0) return finish("done", Buffer.concat(chunks).toString("utf8"));
      finish(
        "failed",
        `it ended with ${child.signalCode ?? `status ${child.exitCode}`}${complaint && `: ${complaint}`}`,
      );
    };
    let timer = setTimeout(finish, bounds.timeoutMs, "timeout", `it ran over ${bounds.timeoutMs} ms`);
    for (const signal of SIGNALS) process.on(signal, interrupted);

    child.on("error", (error) => finish("failed", `it cannot start: ${error.message}`));
    child.on("close", exited);
    child.on("exit", () => {
      // What it forked may still hold the pipe, even from outside its tree.
      endTree(child);
      clearTimeout(timer);
      timer = setTimeout(exited, DRAIN_MS);
    });
    child.stdout.on("data", (chunk: Buffer) => {
      if ((size += chunk.length) > bounds.maxOutputBytes) {
        finish("flood", `it printed over ${bounds.maxOutputBytes} bytes`);
      } else chunks.push(chunk);
    });
    child.stderr.on(
      "data",
      (chunk: Buffer) => complaint = complaint.length < 1000 ? complaint + chunk.toString() : complaint,
    );
    // A program need not read its input.
    child.stdin.on("error", () => {});
    child.stdin.end(bounds.input);
  });
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { Failure } from "../../model/failure.ts";
import { asRow, asText, parseRow, type Row } from "../../model/json.ts";
import { forSpawn } from "../../sys/for_spawn.ts";
import { codexHome } from "./home.ts";

/** Sends one request and resolves to its result. */
export type Call = (method: string, params: Row) => Promise<Row>;

const PATIENCE_MS = 60_000;
const LAST_WORDS_MS = 200;
/** What a sandbox makes of a write to Codex's home. */
const DENIED = /read-?only|not permitted|denied|unable to open/i;

/** Talks to `codex app-server`, and waits for it to end: while it holds a thread, nobody can resume that. */
export async function withAppServer<T>(version: string, talk: (call: Call) => Promise<T>): Promise<T> {
  const child = spawn(...forSpawn(["codex", "app-server"], { cwd: codexHome(), timeout: PATIENCE_MS }));
  const waiting = new Map<unknown, (answer: Row) => void>();
  let unread = "";
  let complaint = "";
  const ended = new Promise<Failure>((resolve) => {
    child.on(
      "error",
      (error) => resolve(new Failure(`cannot start codex: ${error.message} (is it on PATH?)`)),
    );
    child.on("exit", async (status, signal) => {
      // Its last words may still be on their way, but a process that it started may keep the pipe open.
      if (status !== 0) await Promise.race([once(child, "close"), setTimeout(LAST_WORDS_MS)]);
      const how = child.killed
        ? "gave no answer in time"
        : `ended early with ${signal ?? `status ${status}`}`;
      const advice = DENIED.test(complaint)
        ? "run this outside Codex's sandbox"
        : "see that codex itself starts";
      resolve(new Failure(`codex app-server ${how}: ${complaint.trim() || "it gave no cause"} (${advice})`));
    });
  });
  child.stdin.on("error", () => {});
  child.stderr.setEncoding("utf8").on("data", (text: string) => complaint = (complaint + text).slice(-500));
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const lines = (unread + text).split("\n");
    unread = lines.pop() ?? "";
    for (const answer of lines.map(parseRow)) if (answer && !answer.method) waiting.get(answer.id)?.(answer);
  });
  const send = (message: Row): void => void child.stdin.write(`${JSON.stringify(message)}\n`);
  const call: Call = async (method, params) => {
    const id = waiting.size + 1;
    const answered = new Promise<Row>((resolve) => waiting.set(id, resolve));
    send({ id, method, params });
    const answer = await Promise.race([answered, ended]);
    if (answer instanceof Failure) throw answer;
    if (answer.error) throw new Failure(`Codex refused ${method}: ${asText(asRow(answer.error).message)}`);
    return asRow(answer.result);
  };

  try {
    await call("initialize", { clientInfo: { name: "prep-compact", version } });
    send({ method: "initialized" });
    return await talk(call);
  } finally {
    child.stdin.end();
    await ended;
  }
}

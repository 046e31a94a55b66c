import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const PATIENCE_MS = 90_000;

/** A child that speaks JSON lines on its standard streams. `events` is all that it has said so far. */
export function jsonProcess([program, ...args], { cwd, env, onEvent }) {
  const child = spawn(program, args, { cwd, env });
  const events = [];
  let errors = "";
  let running = true;
  let news = Promise.withResolvers();

  function wake() {
    news.resolve();
    news = Promise.withResolvers();
  }

  child.stderr.setEncoding("utf8").on("data", (text) => errors += text);
  createInterface({ input: child.stdout }).on("line", (line) => {
    events.push(JSON.parse(line));
    onEvent?.(events.at(-1));
    wake();
  });
  const closed = new Promise((resolve) => child.on("close", resolve)).then(() => {
    running = false;
    wake();
  });

  async function killedIfStuck(work) {
    const timer = setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
    }
  }

  const send = (message) => child.stdin.write(JSON.stringify(message) + "\n");

  return {
    events,
    send,
    /** Sends a message and returns the first later event that `answers` it. */
    ask: (message, answers) =>
      killedIfStuck(async () => {
        const from = events.length;
        send(message);
        while (!events.slice(from).some(answers)) {
          if (!running) throw new Error(`${program} ended after ${JSON.stringify(events.at(-1))}\n${errors}`);
          await news.promise;
        }
        return events.slice(from).find(answers);
      }),
    close: () =>
      killedIfStuck(() => {
        child.stdin.end();
        return closed;
      }),
  };
}

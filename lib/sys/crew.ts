import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Failure, messageOf } from "../model/failure.ts";
import { print } from "./stdio.ts";

/** What came of a task: its value, or why it has none. */
export type Attempt<T> = { value: T } | { error: string };

interface Member {
  send(task: object): void;
  answers: AsyncIterator<string>;
  end(): Promise<unknown>;
}

/** Runs a task. One that fails must not hide what the others find. */
export function attempt<T>(work: () => Promise<T>): Promise<Attempt<T>> {
  return work().then((value) => ({ value }), (error) => ({ error: messageOf(error) }));
}

/** JSON on one line, also for `readline`, which may end one at a Unicode separator. */
function lineOf(value: unknown): string {
  return JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

function startMember(): Member {
  const child = spawn(process.execPath, ["crew-member"], {
    stdio: ["pipe", "pipe", "inherit"],
    windowsHide: true,
  });
  const lines = createInterface({ input: child.stdout });
  // Whatever goes wrong shows as an answer that is missing.
  child.on("error", () => lines.close());
  child.stdin.on("error", () => lines.close());
  const ended = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  return {
    send: (task) => void child.stdin.write(`${lineOf(task)}\n`),
    answers: lines[Symbol.asyncIterator](),
    end() {
      child.kill();
      return ended;
    },
  };
}

/** Copies of this program that share out tasks. Threads would do, but their runtime adds 19 MB to the binary. */
export class Crew implements AsyncDisposable {
  readonly #members: Member[];

  constructor(size: number) {
    this.#members = Array.from({ length: size }, startMember);
  }

  /** Has all tasks done, starting them in order. Tasks and outcomes travel as lines of JSON. */
  async run<T>(
    tasks: readonly object[],
    onDone: (outcome: Attempt<T>, index: number) => void,
  ): Promise<void> {
    let next = 0;
    await Promise.all(this.#members.map(async ({ send, answers }) => {
      const sent: number[] = [];
      while (sent.length > 0 || next < tasks.length) {
        // While many are left, some wait at each member, so that it does not idle while its answer travels.
        const ahead = Math.min(8, Math.ceil((tasks.length - next) / (16 * this.#members.length)));
        for (; sent.length < ahead; sent.push(next++)) send(tasks[next]!);
        const answer = await answers.next();
        if (answer.done) throw new Failure("one of our processes ended before its work was done (try again)");
        onDone(JSON.parse(answer.value), sent.shift()!);
      }
    }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#members.map(({ end }) => end()));
  }
}

/** Works as a member of a crew until standard input ends, as it does when the process that started us is gone. */
export async function serve<Task>(work: (task: Task) => Promise<unknown>): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    print(lineOf(await attempt(() => work(JSON.parse(line)))));
  }
}

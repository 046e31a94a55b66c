import { cpSync, readdirSync, rmSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { claude, ClaudeSession } from "../sessions/claude.ts";
import { codex } from "../sessions/codex.ts";
import { Filler } from "../sessions/filler.ts";
import { type Random, seeded } from "../sessions/random.ts";
import type { ScratchHome } from "../sessions/scratch_home.ts";
import type { Session } from "../sessions/session.ts";

/** How long a transcript is: by its bytes, or by its requests. With `prose`, the user has typed nearly all of it. */
export type Extent = { bytes: number; prose?: boolean } | { requests: number };

/** Which transcript to make. The same seed gives the same bytes. */
export interface Recipe {
  host: "claude" | "codex";
  extent: Extent;
  seed: string;
}

const BYTES_PER_COMPACTION = 2e6;
/** Long transcripts end this far past a compaction, so that commands on the live context have a full one. */
const LIVE_BYTES = 1.6e6;
const TYPED_PROSE = 40_000;
const CHECKS = ["npm test", "npm run lint", "npx tsc --noEmit", "npm test 2>&1 | tail -40"];

/** A seeded session in a scratch home, with rows of about the size that real ones have. */
export class Workload {
  readonly session: Session;
  readonly path: string;
  readonly home: ScratchHome;
  /** It has at most 1,000 requests, of the usual length. */
  readonly isOrdinary: boolean;
  requests = 0;
  readonly #random: Random;
  readonly #filler: Filler;

  constructor(home: ScratchHome, { host, extent, seed }: Recipe) {
    this.home = home;
    this.#random = seeded(`${host} ${seed}`);
    this.#filler = new Filler(this.#random);
    const options = { id: this.#random.uuid(), cwd: home.path, grows: true, streamed: true };
    const session = this.session = host === "claude"
      ? claude(options)
      : codex({ ...options, codeMode: true });
    this.path = session.pathIn(home.path);

    const end = "bytes" in extent ? extent.bytes : Infinity;
    const requests = "requests" in extent ? extent.requests : Infinity;
    const prose = "prose" in extent && extent.prose;
    let due = end === Infinity ? 0 : (end - LIVE_BYTES) % BYTES_PER_COMPACTION;
    if (due < LIVE_BYTES / 2) due += BYTES_PER_COMPACTION;
    while (session.bytes < end && this.requests < requests) {
      this.#prompt(prose ? TYPED_PROSE : undefined);
      for (let calls = prose ? 1 : this.#random.between(1, 30); calls > 0 && session.bytes < end; calls--) {
        this.#work();
        if (session.bytes < due) continue;
        this.compact();
        due += BYTES_PER_COMPACTION;
      }
      this.#reply();
    }
    this.isOrdinary = !prose && this.requests <= 1000;
  }

  /** Ages the store by a turn's or a summary's time. A hook right after another waits for the host's writes. */
  passTime(): void {
    const then = new Date(Date.now() - 60_000);
    for (const name of readdirSync(this.#state, { recursive: true, encoding: "utf8" })) {
      utimesSync(join(this.#state, name), then, then);
    }
  }

  /** Appends a turn of five tool calls that starts from this context size, by default below the warning. */
  addTurn(tokens = 100_000): void {
    this.passTime();
    this.session.tokens = tokens;
    this.#prompt();
    for (let calls = 0; calls < 5; calls++) this.#work();
    this.#reply();
  }

  /** Appends a compaction. */
  compact(): void {
    this.session.compact(this.#filler.prose(12_000)).saveIn(this.home.path);
  }

  /** Deletes all that the binary has stored. */
  forget(): void {
    rmSync(this.#state, { recursive: true, force: true });
  }

  /** Notes the transcript and the store as they are, and returns a function that brings both back. */
  checkpoint(): () => void {
    const { session, session: { bytes }, requests } = this;
    const branch = session instanceof ClaudeSession ? { parent: session.parent } : {};
    const copy = join(this.home.path, "checkpoint");
    cpSync(this.#state, copy, { recursive: true });
    return () => {
      truncateSync(this.path, bytes);
      Object.assign(session, { bytes }, branch);
      this.requests = requests;
      this.forget();
      cpSync(copy, this.#state, { recursive: true });
    };
  }

  get #state(): string {
    return join(this.home.path, ".local/state/prep-compact");
  }

  /** Mostly near `low`, now and then near `high`, as the lengths of real messages are. */
  #length(low: number, high: number): number {
    return low * (high / low) ** this.#random.next() ** 1.5;
  }

  #prompt(length = this.#length(20, 900)): void {
    const paste = this.#random.next() < 0.03 ? `\n\n\`\`\`\n${this.#filler.log(4000)}\n\`\`\`` : "";
    const pin = this.requests++ % 200 === 0 ? `\npin: always ${this.#filler.task()}` : "";
    this.session.user(this.#filler.prose(length) + paste + pin);
  }

  #reply(): void {
    this.session.reply(this.#filler.prose(this.#length(200, 2500))).saveIn(this.home.path);
  }

  #work(): void {
    const { session } = this;
    const filler = this.#filler;
    const roll = this.#random.between(1, 100);
    if (roll % 3 === 0) session.say(filler.prose(120));
    if (roll <= 35) session.read(filler.path(), filler.code(this.#length(800, 30_000)));
    else if (roll <= 60) {
      session.edit(filler.path(), { content: filler.code(this.#length(200, 5000)), fails: roll % 12 === 0 });
    } else if (roll <= 82) {
      session.run(`rg -n "${filler.task()}"`, { output: filler.log(this.#length(200, 12_000)) });
    } else if (roll <= 94) {
      session.run(this.#random.pick(CHECKS), {
        exitCode: roll % 2,
        output: filler.log(this.#length(300, 8000)),
      });
    } else if (roll <= 99) session.todos({ [filler.task()]: "in_progress", [filler.task()]: "pending" });
    else {
      const task = filler.task();
      session.agent(task).agentDone(task);
    }
  }
}

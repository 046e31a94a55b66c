import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BINARY } from "../compile.ts";

/** One run of a program. */
export interface Launch {
  /** Default: the built binary. */
  program?: string;
  args?: readonly string[];
  /** Sent to standard input as JSON. */
  input?: unknown;
  env?: Record<string, string>;
}

/** What a program that succeeded printed, and the time from its start to its exit. */
export interface Finished {
  stdout: string;
  stderr: string;
  ms: number;
}

/** A temporary home folder, in which programs see nothing of the real one. Disposing deletes it. */
export class ScratchHome implements Disposable {
  readonly path: string = realpathSync(mkdtempSync(join(tmpdir(), "prep-compact-")));

  /** Runs a program to its end, and throws if it fails. */
  async run({ program = BINARY, args = [], input, env }: Launch): Promise<Finished> {
    const bytes = new TextEncoder().encode(JSON.stringify(input));
    // Deno's `spawnSync` would add our own variables to `env`.
    const command = new Deno.Command(program, {
      args: [...args],
      cwd: this.path,
      clearEnv: true,
      env: { HOME: this.path, ...env },
      stdin: input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    });
    const start = performance.now();
    const child = command.spawn();
    const sent = input === undefined ? undefined : ReadableStream.from([bytes]).pipeTo(child.stdin);
    const [output] = await Promise.all([child.output(), sent]);
    const ms = performance.now() - start;
    const stderr = new TextDecoder().decode(output.stderr);
    if (!output.success) throw new Error(`${program} ${args.join(" ")} exited ${output.code}: ${stderr}`);
    return { stdout: new TextDecoder().decode(output.stdout), stderr, ms };
  }

  [Symbol.dispose](): void {
    rmSync(this.path, { recursive: true, force: true });
  }
}

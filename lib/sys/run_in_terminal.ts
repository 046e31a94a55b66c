import { spawn } from "node:child_process";
import { once } from "node:events";
import { forSpawn } from "./for_spawn.ts";

/** Hands the terminal to a program, with our environment less some variables. Resolves to how it ended. */
export async function runInTerminal(
  command: readonly string[],
  { directory, without }: { directory: string; without: readonly string[] },
): Promise<number | string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !without.includes(name)));
  const child = spawn(...forSpawn(command, { cwd: directory, env, stdio: "inherit" }));
  // Ctrl-C reaches the program too, and is the program's to act on.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  const [code, signal] = await once(child, "exit");
  return code ?? signal;
}

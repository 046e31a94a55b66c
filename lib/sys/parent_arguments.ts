import { reachableStat, readText } from "./files.ts";

/** The command line of the process that started us; empty where the system does not tell. */
export async function parentArguments(): Promise<string[]> {
  if (process.platform === "darwin") {
    const { spawnSync } = await import("node:child_process");
    const options = { encoding: "utf8", timeout: 1000 } as const;
    return spawnSync("/bin/ps", ["-ww", "-o", "args=", "-p", `${process.ppid}`], options).stdout?.split(
      /\s+/,
    ) ?? [];
  }
  const path = `/proc/${process.ppid}/cmdline`;
  return reachableStat(path) && readText(path)?.split("\0") || [];
}

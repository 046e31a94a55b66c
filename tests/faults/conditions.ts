import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { BINARY } from "../support/sandbox.ts";

const works = (command) => spawnSync("/bin/sh", ["-c", command]).status === 0;

/** Whether this machine gives a process mounts of its own, which bind root too. */
export const CAN_MOUNT = works("unshare -rm mount -t tmpfs none /tmp");

/** Whether this machine lets strace follow a process. */
export const CAN_TRACE = works("strace -o /dev/null true");

/** Starts a shell script in which `"$@"` is the binary with these arguments. */
export function startInShell(box, script, { args, input = "", env }) {
  return box.start(["-c", script, "sh", BINARY, ...args], {
    binary: "/bin/sh",
    env: { PATH: process.env.PATH, ...env },
    input,
  });
}

/** Runs such a script to its end. */
export const inShell = (box, script, options) => startInShell(box, script, options).done;

/** Runs such a script with mounts of its own. */
export const withMounts = (box, script, options) =>
  inShell(box, 'exec unshare -rm sh -ec "$SCRIPT" sh "$@"', {
    ...options,
    env: { SCRIPT: script, STATE: box.state },
  });

function peakMegabytes(pid) {
  try {
    return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/**
 * Runs a command that must succeed within caps on processor time and memory, and returns its output.
 * The runtime reserves far more address space than it uses, so `ulimit -v` cannot be the cap on memory.
 */
export async function capped(box, args, { seconds = 20, megabytes = 200, input } = {}) {
  const { child, done } = startInShell(box, `ulimit -t ${seconds}; exec "$@"`, { args, input });
  let peak = 0;
  const watch = setInterval(() => {
    peak = Math.max(peak, peakMegabytes(child.pid));
    if (peak > megabytes) child.kill("SIGKILL");
  }, 5);
  const { status, stdout, stderr } = await done;
  clearInterval(watch);
  if (status !== 0 || peak > megabytes) {
    throw new Error(
      `${args[0]} ended with ${status ?? child.signalCode} at ${Math.round(peak)} MB: ${stderr}`,
    );
  }
  return stdout;
}

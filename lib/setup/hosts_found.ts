import type { Host } from "../hosts/host.ts";
import { ALL_HOSTS } from "../hosts/hosts.ts";
import { statOf } from "../sys/files.ts";
import { findProgram } from "../sys/programs.ts";

/** What to say when `hostsFound` finds none. */
export const NO_HOST = `neither ${ALL_HOSTS.map(({ title }) => title).join(" nor ")} was found`;

/** The hosts that have a folder on this machine, or a command of their name on PATH. */
export function hostsFound(): Host[] {
  return ALL_HOSTS.filter((host) => statOf(host.home())?.isDirectory() || findProgram(host.name));
}

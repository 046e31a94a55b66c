import { claude } from "./claude/host.ts";
import { codex } from "./codex/host.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode/host.ts";
import { pi } from "./pi/host.ts";

/** Every host that we adapt to. */
export const ALL_HOSTS: readonly Host[] = [claude, codex, pi, opencode];

/** The host that commands and the store know by a name. */
export function hostNamed(name: string | undefined): Host | undefined {
  return ALL_HOSTS.find((host) => host.name === name);
}

/** The hosts' titles as a phrase: "A, B or C". */
export function anyHost(): string {
  return ALL_HOSTS.map(({ title }) => title).join(", ").replace(/, (?=[^,]*$)/, " or ");
}

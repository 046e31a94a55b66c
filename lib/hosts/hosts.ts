import type { HostName } from "../model/handoff.ts";
import { claude } from "./claude/host.ts";
import { codex } from "./codex/host.ts";
import type { Host } from "./host.ts";

/** The adapters, by name. */
export const HOSTS: Record<HostName, Host> = { claude, codex };

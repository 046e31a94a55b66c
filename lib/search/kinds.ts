/** What `--kind` can ask for. `agent` has subagents' reports too, and `command` all that commands printed. */
export const KINDS = ["user", "agent", "command", "error"] as const;

/** One of the kinds. */
export type Kind = typeof KINDS[number];

import type { Plan } from "../wiring/change.ts";
import type { Note } from "../wiring/note.ts";
import type { Version } from "../wiring/read_version.ts";

/** What the user asks of `install`. */
export interface Wish {
  /** The path by which the host is to start us. */
  binary: string;
  /** Whether the agent may run `recall --own` without asking. If not, an earlier permission stays. */
  allowRecall: boolean;
}

/** How things stand with a host. */
export interface Checkup {
  /** Whether we are wired into it at all, by any route. */
  installed: boolean;
  /** What works on its version, with the provider if there is one. */
  abilities: Note[];
  /** Whether our wiring is whole, and whether anything keeps the host from running it. */
  wiring: Note[];
}

/** A host's part in `install`, `uninstall` and `doctor`. It only reads: the caller carries the plans out. */
export interface Setup {
  install(wish: Wish): Plan;
  uninstall(): Plan;
  /** With a `version`, the host is not run to ask for it. */
  check(options: { hasProvider: boolean; version?: Version }): Promise<Checkup>;
}

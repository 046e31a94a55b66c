import type { Link } from "../model/entry.ts";
import type { Kept } from "./kept.ts";

/** The session that a new one goes on from. */
export interface Origin {
  link: Required<Omit<Link, "compaction">>;
  directory: string;
  /** Its transcripts of the same host, newest first. */
  transcripts: string[];
}

/** A session that is ready to be opened. */
export interface Launch {
  id: string;
  /** What opens it. */
  command: string[];
}

/** How a host starts a session that we have prepared. */
export interface Launcher {
  /** Makes a session that holds a new history in place of its origin's, if the host allows that from outside. */
  withHistory?(kept: readonly Kept[], origin: Origin): Promise<Launch>;
}

import type { Link } from "../model/entry.ts";
import type { Kept } from "./kept.ts";

/** The session that a new one goes on from. */
export interface Origin {
  link: Link & Required<Pick<Link, "host" | "id" | "path" | "end">>;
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

/** The two ways in which a new session, named by its id, can get its origin's record. A host takes one. */
export interface Inheritance {
  /** The brief with its mark, for a message that no user or tool could have written. */
  brief(id: string): Promise<string>;
  /** Has our hook deliver that when the session starts. */
  awaitStart(id: string): Promise<void>;
}

/** How a host starts a session that we have prepared. */
export interface Launcher {
  /** The host's program, as PATH has it. */
  program: string;
  /** The command that it gives has our hooks run, whether or not they are installed. */
  bringsHooks?: boolean;
  /** Prepares an empty session that goes on from one of any host. */
  withRecord(origin: Origin, inheritance: Inheritance): Promise<Launch>;
  /** Makes a session that holds a new history in place of its origin's, if the host allows that from outside. */
  withHistory?(kept: readonly Kept[], origin: Origin): Promise<Launch>;
}

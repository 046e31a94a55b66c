import type { Link } from "../model/entry.ts";
import { Flag } from "../store/flags.ts";

/** A link that waits to enter a session's transcript. One that is only `offered` waits for the user to ask. */
export interface WaitingLink {
  link: Link;
  offered?: boolean;
  /** The directory that the user chose in place of the ancestor's. */
  movedTo?: string;
}

/** The link that waits for the session, or the terminal, with a key. */
export function linkFlag(key: string): Flag<WaitingLink> {
  return new Flag(key, "link");
}

/** One thing that a check has found. */
export interface Note {
  level: "ok" | "warning" | "error";
  message: string;
  /** The way out, for all but "ok". */
  fix?: string;
}

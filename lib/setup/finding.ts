/** One result of `doctor`. */
export interface Finding {
  level: "ok" | "warning" | "error";
  /** What was looked at: a host's name, "settings", "store" or "provider". */
  subject: string;
  message: string;
  fix?: string;
}

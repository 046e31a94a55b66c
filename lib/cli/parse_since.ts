import { InvalidArgumentError } from "commander";

const HOUR_MS = 3_600_000;
const UNITS: Record<string, number> = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS };

/** The time that `12h`, `7d`, `2w`, `2027-01-04` or `2027-01-04T09:00Z` stands for. With no zone, it is the user's. */
export function parseSince(text: string): number {
  const [, count, unit = ""] = /^(\d{1,6})([hdw])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * UNITS[unit]!;
  const [, day, hour = "T00:00"] = /^(\d{4}-\d\d-\d\d)(T.+)?$/.exec(text) ?? [];
  const time = Date.parse(day + hour);
  // The 30th of February would pass for a day in March.
  if (!Number.isNaN(time) && day && new Date(day).toISOString().startsWith(day)) return time;
  throw new InvalidArgumentError("Give an age such as 12h, 7d or 2w, or a date such as 2027-01-04.");
}

import { type Audit, CATEGORIES } from "../../brief/audit.ts";
import { counted, roughly, sum } from "../../text/measure.ts";
import { bar, paint } from "./paint.ts";
import { columns, cut, wrap } from "./terminal.ts";

/** An audit, with the session that it is of. */
export type SessionAudit = Audit & { session_id: string; host: string };

/** What an audit does and does not show. */
export const METHOD =
  "This measures presence in the context, not whether the model obeys. A file counts by its name, " +
  "and a request by its opening words: a paraphrase is not counted as a quote. Messages that the host kept count for the host.";

const MOST_NAMED = 6;

function method(): string[] {
  return wrap(METHOD, columns()).map((line) => paint.dim(line));
}

function renderOne(audit: Audit, index: number): string[] {
  const row = (label: string, cells: (string | number)[]): string =>
    `  ${label.padEnd(9)}${cells.map((cell) => String(cell).padStart(11)).join("")}`;
  const present = CATEGORIES.filter((name) => audit[name].total > 0);
  const size = audit.tokens_before ? ` at ${roughly(audit.tokens_before)} tokens` : "";
  const brief = audit.brief === "delivered"
    ? "the brief was delivered"
    : "no brief was delivered (* what it would hold)";
  return [
    `${paint.bold(`Compaction ${index + 1}`)}, ${audit.trigger}${size}; ${brief}`,
    paint.dim(
      row("", [
        "before",
        "in summary",
        "host kept",
        audit.brief === "delivered" ? "in brief" : "in brief*",
        "lost",
      ]),
    ),
    ...present.map((name) => {
      const { total, in_summary, in_kept, in_brief, lost } = audit[name];
      return row(name, [
        total,
        in_summary ?? "unreadable",
        in_kept,
        in_brief,
        in_summary === null ? "unknown" : lost.length,
      ]);
    }),
    ...audit.summary === "encrypted"
      ? ["  The summary is encrypted: it is unreadable, so nothing is counted as lost."]
      : [],
    ...present.flatMap((name) => {
      const { lost } = audit[name];
      const more = lost.length > MOST_NAMED ? [`and ${lost.length - MOST_NAMED} more (see --json)`] : [];
      return [...lost.slice(0, MOST_NAMED), ...more].map((text, at) =>
        `  ${paint.red((at === 0 ? `lost ${name}` : "").padEnd(14))}${cut(text, columns() - 16)}`
      );
    }),
    "",
  ];
}

/** The report of `audit` for one session. */
export function renderAudits(audits: readonly Audit[]): string {
  if (audits.length === 0) return "This session has not been compacted yet.";
  return [...audits.flatMap(renderOne), ...method()].join("\n");
}

function comparison(audits: readonly Audit[]): string[] {
  return CATEGORIES.flatMap((name) => {
    const total = sum(audits, (audit) => audit[name].total);
    const line = (label: string, kept: number, colour: (text: string) => string): string => {
      const [full, rest] = bar(kept / total, 30);
      return `${label}${colour(full)}${paint.dim(rest)} ${
        `${Math.floor(100 * kept / total)}%`.padStart(4)
      }  ${paint.dim(`${kept} of ${total}`)}`;
    };
    return total === 0 ? [] : [
      line(
        `  ${name.padEnd(10)}${"host alone".padEnd(19)}`,
        sum(audits, (audit) => audit[name].in_host),
        paint.yellow,
      ),
      line(
        `${"".padEnd(12)}${"with prep-compact".padEnd(19)}`,
        sum(audits, (audit) => audit[name].with_brief),
        paint.green,
      ),
    ];
  });
}

/** The report of `audit --all`: the worst losses by name, then the comparison. */
export function renderAllAudits(audits: readonly SessionAudit[], sessions: number): string {
  const heading = `${counted(audits.length, "compaction")} in ${counted(sessions, "session")}`;
  if (audits.length === 0) return `${heading}: nothing has been lost yet.`;
  const readable = audits.filter(({ summary }) => summary !== "encrypted");
  const encrypted = audits.length - readable.length;
  const undelivered = readable.filter(({ brief }) => brief !== "delivered").length;
  const supposed = undelivered > 0
    ? [`  For the ${undelivered} with no brief, the bars count what one would have held.`]
    : [];
  const lostIn = (audit: Audit): number => sum(CATEGORIES, (name) => audit[name].lost.length);
  const worst = readable.filter(lostIn).sort((a, b) => lostIn(b) - lostIn(a)).slice(0, 3);
  return [
    paint.bold(heading),
    "",
    ...worst.flatMap((audit) => [
      `${cut(audit.session_id, 40)} lost ${counted(lostIn(audit), "thing")} at once, such as:`,
      ...CATEGORIES.flatMap((name) => audit[name].lost.slice(0, 2).map((text) => ({ name, text }))).slice(
        0,
        4,
      )
        .map(({ name, text }) => `  ${paint.red(name.slice(0, -1).padEnd(10))}${cut(text, columns() - 12)}`),
      "",
    ]),
    ...readable.length > 0
      ? [paint.bold("Still in the context after a compaction"), ...comparison(readable), ...supposed, ""]
      : [],
    ...encrypted > 0
      ? [
        ...wrap(
          `Left out: ${
            counted(encrypted, "compaction")
          } with an encrypted summary, which is unreadable, not lossy.`,
          columns(),
        ),
        "",
      ]
      : [],
    ...method(),
  ].join("\n");
}

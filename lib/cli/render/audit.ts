import type { Audit } from "../../audit/auditor.ts";
import { CATEGORIES } from "../../audit/facts.ts";
import { tellingLosses } from "../../audit/telling_losses.ts";
import { type SessionAudit, SUPPOSED_BRIEFS } from "../../session/audit_session.ts";
import { counted, roughly, sum } from "../../text/measure.ts";
import { bar, paint } from "./paint.ts";
import { columns, cut, wrap } from "./terminal.ts";

/** What an audit does and does not show. */
export const METHOD =
  "This measures against prep-compact's own record of the session, from which the brief is made too. It shows " +
  "presence in the context, not whether the model obeys. A file counts by its name, and the rest if it is quoted or " +
  "most of its words stand together; a freer paraphrase is missed. Messages that the host kept count for the host. " +
  "A loss is named once, where it first happened.";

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
    : `no brief was delivered${audit.brief_tokens === null ? "" : " (* what it would hold)"}`;
  return [
    `${paint.bold(`Compaction ${index + 1}`)}, ${audit.trigger}${size}; ${brief}`,
    paint.dim(
      row("", [
        "before",
        "in summary",
        "host kept",
        audit.brief === "delivered" || audit.brief_tokens === null ? "in brief" : "in brief*",
        "newly lost",
      ]),
    ),
    ...present.map((name) => {
      const { total, in_summary, in_kept, in_brief, lost } = audit[name];
      return row(name, [
        total,
        in_summary ?? "unreadable",
        in_kept,
        in_brief ?? "–",
        audit.conclusive ? lost.length : "unknown",
      ]);
    }),
    ...audit.conclusive ? [] : [
      audit.summary === "encrypted"
        ? "  The summary is encrypted, so nothing is counted as lost."
        : "  The transcript lacks the summary or the brief, so nothing is counted as lost.",
    ],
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
  const unworked = audits.some(({ brief_tokens }) => brief_tokens === null)
    ? [
      `A brief that the transcript lacks is worked out for the last ${SUPPOSED_BRIEFS} compactions only.`,
      "",
    ]
    : [];
  return [...audits.flatMap(renderOne), ...unworked, ...method()].join("\n");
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
        sum(audits, (audit) => audit[name].with_brief ?? 0),
        paint.green,
      ),
    ];
  });
}

function losses(audits: readonly SessionAudit[]): string[] {
  const count = sum(audits, (audit) => sum(CATEGORIES, (name) => audit[name].lost.length));
  if (count === 0) return [];
  const examples = tellingLosses(audits);
  return [
    paint.bold(
      `Gone from the context: ${counted(count, "thing")}${count > examples.length ? ", such as" : ""}`,
    ),
    ...examples.flatMap(({ category, name, audit }) => [
      ...wrap(cut(name, 120), columns() - 12)
        .map((line, at) =>
          `  ${paint.red((at === 0 ? category.slice(0, -1) : "").padEnd(10))}${cut(line, columns() - 12)}`
        ),
      paint.dim(`${"".padEnd(12)}${audit.host} session ${cut(audit.session_id, columns() - 30)}`),
    ]),
    "  For all that one session lost: prep-compact audit --session ID",
    "",
  ];
}

/** The report of `audit --all`: some of the user's own losses, then the comparison. */
export function renderAllAudits(audits: readonly SessionAudit[], sessions: number): string {
  const heading = `${counted(audits.length, "compaction")} in ${counted(sessions, "session")}`;
  if (audits.length === 0) return `${heading}: nothing has been lost yet.`;
  const conclusive = audits.filter(({ conclusive }) => conclusive);
  const compared = conclusive.filter(({ brief_tokens }) => brief_tokens !== null);
  const undelivered = compared.filter(({ brief }) => brief !== "delivered").length;
  const encrypted = audits.filter(({ summary }) => summary === "encrypted").length;
  const reasons: [number, string][] = [
    [encrypted, "with an encrypted summary, which is unreadable, not lossy"],
    [audits.length - conclusive.length - encrypted, "whose summary or brief is not in the transcript"],
    [conclusive.length - compared.length, `with no brief, before a session's last ${SUPPOSED_BRIEFS}`],
  ];
  const leftOut = reasons.filter(([count]) => count > 0).map(([count, why]) =>
    `${counted(count, "compaction")} ${why}`
  );
  const bars = comparison(compared);
  const supposed = undelivered > 0
    ? [`  For the ${undelivered} with no brief, the bars count what one would have held.`]
    : [];
  return [
    paint.bold(heading),
    "",
    ...losses(audits),
    ...bars.length > 0
      ? [paint.bold("Still in the context after a compaction"), ...bars, ...supposed, ""]
      : [],
    ...leftOut.length > 0 ? [...wrap(`Left out: ${leftOut.join("; ")}.`, columns()), ""] : [],
    ...method(),
  ].join("\n");
}

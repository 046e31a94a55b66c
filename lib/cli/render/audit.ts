import type { Audit, Milestone } from "../../audit/auditor.ts";
import { CATEGORIES, type Category } from "../../audit/facts.ts";
import { tellingLosses } from "../../audit/telling_losses.ts";
import { anyHost } from "../../hosts/hosts.ts";
import { type SessionAudit, SUPPOSED_BRIEFS } from "../../session/audit_session.ts";
import { counted, roughly, sum } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { paint } from "./paint.ts";
import { columns, cut, wrap } from "./terminal.ts";

/** What an audit does and does not show. */
export const METHOD =
  "This measures against prep-compact's own record of the session, from which the brief is made too. It shows " +
  "presence in the context, not whether the model obeys. Kept: a file's name is there, or anything else is quoted " +
  "or most of its words stand together. Unsure: only some of its words are left, so it may have been reworded. " +
  "Gone: the summary has none of its distinctive words, and no kept message retells it. " +
  "A loss is named once, where it first happened.";

const MOST_NAMED = 6;

function method(): string[] {
  return wrap(METHOD, columns()).map((line) => paint.dim(line));
}

/** A loss under a label, on as many lines as it needs. */
function lossLines(label: string, text: string): string[] {
  const width = columns() - 16;
  return wrap(oneLine(text), width)
    .map((line, at) => `  ${paint.red((at === 0 ? label : "").padEnd(14))}${cut(line, width)}`);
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
        "= kept",
        "+ unsure",
        "+ gone",
        "newly lost",
        audit.brief === "delivered" || audit.brief_tokens === null ? "in brief" : "in brief*",
      ]),
    ),
    ...present.map((name) => {
      const { total, in_host, gone, in_brief, lost } = audit[name];
      return row(name, [total, in_host, total - in_host - gone, gone, lost.length, in_brief ?? "–"]);
    }),
    ...audit.conclusive ? [] : [
      audit.summary === "encrypted"
        ? "  The summary is encrypted, so nothing is counted as lost."
        : "  The transcript lacks the summary or the brief, so nothing is counted as lost.",
    ],
    ...present.some((name) => audit[name].gone > audit[name].lost.length)
      ? ["  What is gone but not newly lost went earlier, or the brief put it back."]
      : [],
    ...present.flatMap((name) => {
      const { lost } = audit[name];
      const more = lost.length > MOST_NAMED ? [`and ${lost.length - MOST_NAMED} more (see --json)`] : [];
      return [...lost.slice(0, MOST_NAMED), ...more]
        .flatMap((text, at) => lossLines(at < MOST_NAMED ? `lost ${name.slice(0, -1)}` : "", text));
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

const BAR = 22;

function firsts(
  audits: readonly Audit[],
  milestone: Milestone,
  names: readonly Category[] = CATEGORIES,
): number {
  return sum(audits, (audit) => sum(names, (name) => audit[name].first[milestone]));
}

const lostIn = (audits: readonly Audit[]): number =>
  sum(audits, (audit) => sum(CATEGORIES, (name) => audit[name].lost.length));

/** Two bars for each category, in which each thing counts once, by the worst that befell it. */
function comparison(audits: readonly Audit[]): string[] {
  const cells = (...figures: (string | number)[]): string =>
    figures.map((figure) => String(figure).padStart(9)).join("");
  const rows = CATEGORIES.flatMap((name) => {
    const count = (milestone: Milestone): number => firsts(audits, milestone, [name]);
    // A session and its fork may each lose the same thing.
    const total = Math.max(count("compared"), count("missing"), count("missing_with_brief"));
    const line = (side: "" | "_with_brief", colour: (text: string) => string): string => {
      const [missing, gone] = [count(`missing${side}`), count(`gone${side}`)];
      // Rounded up, so that a single loss shows.
      const [unkept, empty] = [Math.ceil(BAR * missing / total), Math.ceil(BAR * gone / total)];
      return colour("█".repeat(BAR - unkept).padEnd(BAR - empty, "▒")) + paint.dim("░".repeat(empty)) +
        cells(total - missing, missing - gone, gone);
    };
    return total === 0 ? [] : [
      `  ${name.padEnd(10)}${"host alone".padEnd(19)}${line("", paint.yellow)}`,
      `${"".padEnd(12)}${"with prep-compact".padEnd(19)}${line("_with_brief", paint.green)}`,
    ];
  });
  if (rows.length === 0) return [];
  const [gone, lost] = [firsts(audits, "gone"), lostIn(audits)];
  const undelivered = audits.filter(({ brief }) => brief !== "delivered").length;
  return [
    paint.bold("After compaction, each thing counted once".padEnd(31 + BAR)) +
    paint.dim(cells("█ kept", "▒ unsure", "░ gone")),
    ...rows,
    ...gone > lost
      ? [`  Of the ${gone} gone with the host alone, delivered briefs put ${gone - lost} back.`]
      : [],
    ...undelivered > 0
      ? [`  ${counted(undelivered, "compaction")} had no brief: the bars count what one would have held.`]
      : [],
    "",
  ];
}

function losses(audits: readonly SessionAudit[]): string[] {
  const count = lostIn(audits);
  if (count === 0) return [];
  const examples = tellingLosses(audits);
  return [
    paint.bold(
      `Gone from the context: ${counted(count, "thing")}${count > examples.length ? ", such as" : ""}`,
    ),
    ...examples.flatMap(({ category, name, audit }) => [
      ...lossLines(category.slice(0, -1), name),
      paint.dim(`${"".padEnd(16)}${audit.host} session ${cut(audit.session_id, columns() - 34)}`),
    ]),
    "  For all that one session lost: prep-compact audit --session ID",
    "",
  ];
}

/** The report of `audit --all`: some of the user's own losses, then the comparison. */
export function renderAllAudits(audits: readonly SessionAudit[], sessions: number): string {
  const heading = `${counted(audits.length, "compaction")} in ${counted(sessions, "session")}`;
  if (sessions === 0) return `No sessions of ${anyHost()} were found.`;
  if (audits.length === 0) return `${heading}: nothing has been compacted yet.`;
  const conclusive = audits.filter(({ conclusive }) => conclusive);
  const compared = conclusive.filter(({ brief_tokens }) => brief_tokens !== null);
  const encrypted = audits.filter(({ summary }) => summary === "encrypted").length;
  const reasons: [number, string][] = [
    [encrypted, "with an encrypted summary, which is unreadable, not lossy"],
    [audits.length - conclusive.length - encrypted, "whose summary or brief is not in the transcript"],
    [
      conclusive.length - compared.length,
      `with no brief, before a session's last ${SUPPOSED_BRIEFS}, where ${
        counted(lostIn(conclusive) - lostIn(compared), "more thing")
      } went`,
    ],
  ];
  const leftOut = reasons.filter(([count]) => count > 0).map(([count, why]) =>
    `${counted(count, "compaction")} ${why}`
  );
  return [
    paint.bold(heading),
    "",
    ...losses(compared),
    ...comparison(compared),
    ...leftOut.length > 0 ? [...wrap(`Left out: ${leftOut.join("; ")}.`, columns()), ""] : [],
    ...method(),
  ].join("\n");
}

import { ALL_HOSTS } from "../../hosts/hosts.ts";
import { presenceOf, searchedOf } from "../../search/passage.ts";
import type { Term } from "../../search/query.ts";
import type { Glance } from "../../session/glance.ts";
import type { Match } from "../../session/search.ts";
import { ageOf, roughly } from "../../text/measure.ts";
import { isWithin, withSlashes } from "../../text/paths.ts";
import { inert, oneLine, shellWord } from "../../text/plain.ts";
import { paint } from "./paint.ts";
import { columns, cut, wrap } from "./terminal.ts";

/** `/.worktrees/fix` or `/.tool/worktrees/fix`, inside a project */
const WORKTREE = /\/\.(?:\w+\/)?worktrees\/.*/;
/** `maxRetryCount`, `ENT-241` or `1.105.0` */
const WORD = /[\p{L}\p{N}_]+(?:[.-]\d+)*/gu;
/** The room for the longest name of a source, and spaces. */
const INDENT = 10;

/** For each session, the shortest end of its project's path that no other project of the list has. */
function projectNames(glances: readonly Glance[]): string[] {
  const paths = glances.map(({ project }) => {
    const path = withSlashes(oneLine(project ?? ""));
    return ALL_HOSTS.some((host) => isWithin(path, host.home())) ? path : path.replace(WORKTREE, "");
  });
  const distinct = [...new Set(paths)];
  return paths.map((path) => {
    const parts = path.split("/");
    const ends = parts.map((_, index) => parts.slice(-1 - index).join("/"));
    return ends.find((end) => !distinct.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) ??
      path;
  });
}

function titleOf({ title, first_request }: Glance): string {
  return inert(title ?? first_request ?? "(no request of its own)");
}

function placeOf({ branch, first_branch }: Glance, project = ""): string {
  const on = branch ?? (first_branch && `began on ${first_branch}`);
  return inert(`${cut(project, 28)}${on ? ` (${cut(on, 100)})` : ""}`.trim());
}

/** The command that carries a session on. */
export function continuing({ id }: Glance): string {
  return `prep-compact continue ${shellWord(oneLine(id))}`;
}

/** The report of `sessions`. */
export function renderSessions(glances: readonly Glance[]): string {
  const projects = projectNames(glances);
  const hosts = Math.max(...glances.map(({ host }) => host.length));
  return glances.flatMap((glance, index) => {
    const { id, host, tokens, modified } = glance;
    const place = placeOf(glance, projects[index]);
    const line = `${place && `${place}: `}${titleOf(glance)}`;
    const width = columns() - 2;
    // Branches often differ only at their ends, so a long one sends the title to the next line.
    const lines = line.length > width && place.length > width / 3 ? [place, titleOf(glance)] : [line];
    const [first = "", ...rest] = lines.map((text) => cut(text, width));
    const age = `${ageOf(Date.parse(modified))} ago`.padStart(8);
    return [
      `${paint.bold(oneLine(id).padEnd(36))}  ${host.padEnd(hosts)} ${
        (tokens ? roughly(tokens) : "?").padStart(5)
      } ${age}`,
      `  ${paint.cyan(first.slice(0, place.length))}${first.slice(place.length)}`,
      ...rest.map((title) => `  ${title}`),
    ];
  }).join("\n");
}

/** A time's date where the user is. */
function dateOf(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The sessions that `search` found, with the words that hold one of some terms marked. */
export function renderMatches(matches: readonly Match[], terms: readonly Term[]): string {
  const projects = projectNames(matches);
  const marked = (line: string): string =>
    line.replace(
      WORD,
      (text) => terms.some((term) => presenceOf(term, searchedOf(text)) > 0) ? paint.yellow(text) : text,
    );
  const indented = (text: string): string[] => wrap(text, columns() - 2).map((line) => `  ${line}`);
  return matches.flatMap((match, index) => [
    paint.bold(cut(titleOf(match), columns())),
    ...indented(`${dateOf(match.modified)}  ${match.host}  ${paint.cyan(placeOf(match, projects[index]))}`),
    ...match.missing.length > 0
      ? indented(oneLine(`A partial match: its best passage lacks ${match.missing.join(", ")}.`))
      : [],
    ...match.excerpts.flatMap(({ source, text }) =>
      wrap(inert(text), columns() - INDENT).map((line, at) =>
        paint.dim((at === 0 ? `  ${source}` : "").padEnd(INDENT)) + marked(line)
      )
    ),
    `  ${paint.dim(continuing(match))}`,
    "",
  ]).join("\n");
}

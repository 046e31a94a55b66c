import { basename } from "node:path";
import process from "node:process";
import { Failure } from "../model/failure.ts";
import { asList, asRow, asText, isRow, type Row } from "../model/json.ts";
import { parseJsonc } from "../store/parse_config.ts";
import { append, removeAt, setKey } from "./edit_json.ts";
import type { Wiring } from "./wiring.ts";

/** One hook of ours in a host's file. */
export interface Registration {
  event: string;
  group: number;
  index: number;
  matcher: unknown;
  handler: Row;
  binary: string;
}

/** The content of a file of hooks. One that the host could not read either is an error. */
export function parseHooksFile(text: string, path: string): Row {
  const { value, problem } = parseJsonc(text, { comments: false });
  const { hooks = {} } = asRow(value);
  const shaped = isRow(value) && isRow(hooks) && Object.values(hooks).every(Array.isArray);
  const cause = problem ??
    (shaped ? undefined : 'line 1: expected an object whose "hooks" are lists, by event');
  if (cause) throw new Failure(`${path}: ${cause} (fix it and run this again; it was left alone)`);
  return asRow(value);
}

function hooksIn(text: string): Row {
  return asRow(asRow(parseJsonc(text, { comments: false }).value).hooks);
}

function binaryOf({ command, args }: Row): string | undefined {
  const line = asText(command);
  const word = asList(args)[0] === "hook"
    ? line
    : /^(.+) hook (?:claude|codex)(?: --part \d)?$/.exec(line)?.[1];
  const binary = args ? word : word?.replace(/^(['"])(.*)\1$/, "$2").replaceAll(`'\\''`, "'");
  return binary && (basename(binary).startsWith("prep-compact") || binary === process.execPath)
    ? binary
    : undefined;
}

function registrationsIn(hooks: Row): Registration[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    asList(groups).map(asRow).flatMap(({ matcher, hooks }, group) =>
      asList(hooks).map(asRow).flatMap((handler, index) => {
        const binary = binaryOf(handler);
        return binary ? [{ event, group, index, matcher, handler, binary }] : [];
      })
    )
  );
}

/** Our hooks in a file's text, whichever binary they point at. */
export function registrations(text: string): Registration[] {
  return registrationsIn(hooksIn(text));
}

/** Whether a text has exactly these hooks of ours. */
export function isWired(text: string, hooks: Wiring["hooks"]): boolean {
  const essence = (list: Registration[]): string =>
    list.map(({ event, matcher, handler }) =>
      JSON.stringify([event, matcher, Object.entries(handler).sort()])
    ).sort().join();
  return essence(registrations(text)) === essence(registrationsIn(hooks));
}

/** The text less our hooks, and less the containers that held nothing else. */
export function withoutHooks(text: string): string {
  const last = registrations(text).at(-1);
  if (!last) return text;
  const { event, group, index } = last;
  const hooks = hooksIn(text);
  const groups = asList(hooks[event]);
  const path = asList(asRow(groups[group]).hooks).length > 1
    ? ["hooks", event, group, "hooks", index]
    : groups.length > 1
    ? ["hooks", event, group]
    : Object.keys(hooks).length > 1
    ? ["hooks", event]
    : ["hooks"];
  const shorter = removeAt(text, path);
  if (shorter === text) {
    throw new Failure(`"${event}" or "hooks" stands twice in a settings file (merge the two)`);
  }
  return withoutHooks(shorter);
}

/** The text with these hooks as our only ones. They go last: Codex ties its trust in others to their positions. */
export function withHooks(original: string, hooks: Wiring["hooks"]): string {
  if (isWired(original, hooks)) return original;
  let text = withoutHooks(original);
  if (!("hooks" in asRow(parseJsonc(text, { comments: false }).value))) return setKey(text, "hooks", hooks);
  for (const [event, groups] of Object.entries(hooks)) {
    if (!(event in hooksIn(text))) text = append(text, { at: ["hooks"], key: event, value: groups });
    else for (const value of groups) text = append(text, { at: ["hooks", event], value });
  }
  return text;
}

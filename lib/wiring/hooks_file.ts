import { isDeepStrictEqual } from "node:util";
import { Failure } from "../model/failure.ts";
import { asList, asRow } from "../model/json.ts";
import { pruneAt, pushAt, setAt } from "./edit_json.ts";
import { type Hooks, parseHooksFile, type Registration, registrations } from "./registrations.ts";
import type { SharedFile } from "./shared_file.ts";

/** A host's file of hooks, in which these are to be our only ones. */
export function hooksFile(path: string, hooks: Hooks): SharedFile {
  const hooksIn = (text: string): unknown => parseHooksFile(text, path).hooks;
  const oursIn = (text: string, event?: string): Registration[] =>
    registrations(hooksIn(text)).filter((hook) => !event || hook.event === event);

  function strip(text: string, only?: string): string {
    const last = oursIn(text, only).at(-1);
    if (!last) return text;
    const { event, group, index } = last;
    const handlers = asList(asRow(asList(asRow(hooksIn(text))[event])[group]).hooks);
    const shorter = pruneAt(text, ["hooks", event, group, ...handlers.length > 1 ? ["hooks", index] : []]);
    if (shorter === text) throw new Failure(`${path}: "${event}" or "hooks" stands twice (merge the two)`);
    return strip(shorter, only);
  }

  // A host may tie its trust in a hook to its position. So ours stay where they are, and new ones go last.
  function update(text: string, event: string): string {
    const [present, wanted] = [oursIn(text, event), registrations({ [event]: hooks[event] })];
    if (!isDeepStrictEqual(present.map(({ matcher }) => matcher), wanted.map(({ matcher }) => matcher))) {
      const at = ["hooks", event];
      return (hooks[event] ?? []).reduce((sum, value) => pushAt(sum, { at, value }), strip(text, event));
    }
    return present.reduce((sum, { group, index, handler }, nth) => {
      const value = wanted[nth]?.handler;
      if (isDeepStrictEqual(handler, value)) return sum;
      return setAt(sum, { at: ["hooks", event, group, "hooks", index], value });
    }, text);
  }

  return {
    path,
    add: (text) =>
      [...new Set([...Object.keys(hooks), ...oursIn(text).map(({ event }) => event)])].reduce(update, text),
    strip: (text) => strip(text),
  };
}

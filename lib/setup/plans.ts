import type { Host } from "../hosts/host.ts";
import { Failure } from "../model/failure.ts";
import { asRow } from "../model/json.ts";
import { parseJsonc } from "../store/parse_config.ts";
import { configPath } from "../store/paths.ts";
import { type Change, currentText } from "./changes.ts";
import { setKey } from "./edit_json.ts";
import { parseHooksFile, registrations, withHooks, withoutHooks } from "./registrations.ts";
import { type Wiring, wiringOf } from "./wiring.ts";

function backupPath(path: string): string {
  return `${path}.prep-compact-backup`;
}

function change(path: string, after: string | undefined, backupOf?: string): Change[] {
  const before = currentText(path);
  return before === after ? [] : [{ path, before, after, backupOf }];
}

/**
 * A file of hooks as it would be had we never been installed. Taking our entries out cannot tell an
 * empty list of the user's from one that we made; the backup can, while it still describes the file.
 */
function originalOf(text: string, { hooksPath, hooks }: Wiring): string | undefined {
  if (registrations(text).length === 0) return text;
  const backup = currentText(backupPath(hooksPath));
  const stripped = withoutHooks(text);
  const fits = !parseJsonc(backup ?? "", { comments: false }).problem &&
    withoutHooks(withHooks(backup ?? "", hooks)) === stripped;
  return fits ? backup : stripped;
}

function readHooks({ hooksPath }: Wiring): string | undefined {
  const text = currentText(hooksPath);
  parseHooksFile(text ?? "", hooksPath);
  return text;
}

/** Whether a file in the place of one of ours is the user's own. */
function isForeign(path: string, text: string | undefined): boolean {
  return text !== undefined && path.endsWith("SKILL.md") && !text.includes(" facts --session=");
}

/** What wiring a host to a binary changes, backups first. */
export function installPlan(host: Host, binary: string): Change[] {
  const wiring = wiringOf(host, binary);
  const { hooksPath } = wiring;
  const text = readHooks(wiring);
  const edit = change(hooksPath, withHooks(text ?? "", wiring.hooks));
  const original = edit.length > 0 && text !== undefined ? originalOf(text, wiring) : undefined;
  return [
    ...edit.length > 0 ? change(backupPath(hooksPath), original, hooksPath) : [],
    ...edit,
    ...Object.entries(wiring.files).flatMap(([path, content]) => {
      const present = currentText(path);
      return [
        ...isForeign(path, present) ? change(backupPath(path), present, path) : [],
        ...change(path, content),
      ];
    }),
  ];
}

/** What unwiring a host changes. */
export function uninstallPlan(host: Host, binary: string): Change[] {
  const wiring = wiringOf(host, binary);
  const text = readHooks(wiring);
  const edit = text === undefined ? [] : change(wiring.hooksPath, originalOf(text, wiring));
  return [
    ...edit,
    ...edit.length > 0 ? change(backupPath(wiring.hooksPath), undefined) : [],
    ...Object.keys(wiring.files).flatMap((path) =>
      isForeign(path, currentText(path))
        ? []
        : [...change(path, currentText(backupPath(path))), ...change(backupPath(path), undefined)]
    ),
  ];
}

/** What naming a built-in provider in the settings changes. A policy that the user chose for it stays. */
export function providerPlan(name: string): Change[] {
  const path = configPath();
  const text = currentText(path);
  const { value, problem } = parseJsonc(text ?? "", { comments: true });
  if (problem) throw new Failure(`${path}: ${problem} (fix it and run this again; it was left alone)`);
  const { provider } = asRow(value);
  if (asRow(provider).name === name) return [];
  const edit = change(path, setKey(text ?? "", "provider", { name, on_failure: "fallback" }));
  return [...provider ? change(backupPath(path), text, path) : [], ...edit];
}

import { isAbsolute, join } from "node:path";
import { Failure } from "../../../model/failure.ts";
import { asList, asRow, asText, isRow } from "../../../model/json.ts";
import { IS_WINDOWS } from "../../../sys/is_windows.ts";
import { parseJsonc } from "../../../text/parse_jsonc.ts";
import { backupsOf } from "../../../wiring/backups.ts";
import { currentText } from "../../../wiring/change.ts";
import { pruneAt, pushAt, setAt } from "../../../wiring/edit_json.ts";
import { hooksFile } from "../../../wiring/hooks_file.ts";
import { binaryIn, parseHooksFile } from "../../../wiring/registrations.ts";
import { ruleWord } from "../../../wiring/rule_word.ts";
import type { SharedFile } from "../../../wiring/shared_file.ts";
import type { Wish } from "../../setup.ts";
import { claudeHome } from "../home.ts";
import { hooksFor } from "./files.ts";

const ALLOW = ["permissions", "allow"];
const SHELLS = IS_WINDOWS ? ["Bash", "PowerShell"] : ["Bash"];

/** The user's settings. */
export function settingsPath(): string {
  return join(claudeHome(), "settings.json");
}

/**
 * The rules that allow `recall --own` and nothing else, one for each shell. They must hold the same quotes as
 * the command. The host unescapes a rule twice: as the text between its brackets, then as a pattern in which
 * `*` is a wildcard.
 */
export function recallRules(binary: string): string[] {
  const word = ruleWord(binary).replace(/[\\*]/g, "\\$&").replace(/[\\()]/g, "\\$&");
  return SHELLS.map((shell) => `${shell}(${word} recall --own *)`);
}

function isRecallRule(rule: string): boolean {
  const word = /^\w+\((.+) recall --own \*\)$/.exec(rule)?.[1] ?? "";
  const binary = binaryIn(word.replace(/\\(.)/g, "$1").replace(/\\(.)/g, "$1")) ?? "";
  // There the spelling depends on the environment that `install` ran in.
  if (IS_WINDOWS) return isAbsolute(binary) || binary.startsWith("~/");
  return isAbsolute(binary) && recallRules(binary).includes(rule);
}

function rulesIn(text: string): string[] {
  const { permissions } = asRow(parseJsonc(text, { comments: false }).value);
  return asList(asRow(permissions).allow).map(asText);
}

function checkPermissions(text: string, path: string): void {
  const { permissions = {} } = parseHooksFile(text, path);
  const { allow = [] } = asRow(permissions);
  if (isRow(permissions) && Array.isArray(allow)) return;
  throw new Failure(
    `${path}: "permissions.allow" must be a list (fix it and run this again; it was left alone)`,
  );
}

/** The user's settings with our hooks, and with the rule for `recall` if it is wished for or already there. */
export function settingsFile({ binary, allowRecall }: Wish): SharedFile {
  const path = settingsPath();
  const hooks = hooksFile(path, hooksFor(binary));
  const present = currentText(path) ?? "";
  // A rule that was there before our hooks is the user's, even if it reads like ours.
  const theirs = rulesIn(backupsOf(path).at(-1)?.text ?? (hooks.strip(present) === present ? present : ""));
  const indexOfOurs = (text: string, shell = ""): number =>
    rulesIn(text).findIndex((rule) => rule.startsWith(shell) && isRecallRule(rule) && !theirs.includes(rule));

  function withRule(text: string, value: string): string {
    if (!allowRecall && indexOfOurs(present) === -1 || rulesIn(text).includes(value)) return text;
    checkPermissions(text, path);
    const index = indexOfOurs(text, value.split("(")[0]);
    return index === -1 ? pushAt(text, { at: ALLOW, value }) : setAt(text, { at: [...ALLOW, index], value });
  }

  function withoutRule(text: string): string {
    const index = indexOfOurs(text);
    return index === -1 ? text : withoutRule(pruneAt(text, [...ALLOW, index]));
  }

  return {
    path,
    add: (text) => recallRules(binary).reduce(withRule, hooks.add(text)),
    strip: (text) => hooks.strip(withoutRule(text)),
  };
}

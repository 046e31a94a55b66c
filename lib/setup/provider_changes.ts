import { Failure } from "../model/failure.ts";
import { asRow } from "../model/json.ts";
import { configPath } from "../store/paths.ts";
import { parseJsonc } from "../text/parse_jsonc.ts";
import { backUp } from "../wiring/backups.ts";
import { type Change, changeTo, currentText } from "../wiring/change.ts";
import { setAt } from "../wiring/edit_json.ts";

/** What naming a built-in provider in the settings changes. A policy that the user chose for it stays. */
export function providerChanges(name: string): Change[] {
  const path = configPath();
  const text = currentText(path) ?? "";
  const { value, problem } = parseJsonc(text, { comments: true });
  if (problem) throw new Failure(`${path}: ${problem} (fix it and run this again; it was left alone)`);
  const { provider } = asRow(value);
  if (asRow(provider).name === name) return [];
  const edit = changeTo(path, setAt(text, { at: ["provider"], value: { name, on_failure: "fallback" } }));
  return [...provider ? backUp(path, text) : [], ...edit];
}

import type { TodoChange } from "../../model/entry.ts";

// Code mode calls tools from JavaScript. A plan, and in legacy threads a command, leaves no trace but
// that source, so their literal arguments are read from it. Nothing is evaluated.
const TOKEN =
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`\\]*(?:\\[^][^`\\]*)*`?|\/\/.*|[\w$.]+|[{}:(]/g;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const LONGEST_SCRIPT = 200_000;

function valueOf(token: string): string | undefined {
  if (!/^["'`]/.test(token)) return undefined;
  return token.slice(1, -1).replace(
    /\\(?:u([0-9a-f]{4})|([^]))/gi,
    (_, code?: string, letter = "") =>
      code ? String.fromCharCode(parseInt(code, 16)) : ESCAPED[letter] ?? letter,
  );
}

/** What a script asks for in so many words. */
export interface Script {
  /** The steps of its last `update_plan`. */
  plan?: TodoChange[];
  commands: string[];
  /** The `workdir` of its last command. */
  folder?: string;
}

/** Reads the plan and the commands that a code-mode script spells out. */
export function readScript(source: string): Script {
  const script: Script = { commands: [] };
  if (source.length > LONGEST_SCRIPT || !/update_plan|exec_command/.test(source)) return script;
  const tokens = source.match(TOKEN) ?? [];
  let steps: TodoChange[] = [];
  let fields: TodoChange = {};
  for (const [at, token] of tokens.entries()) {
    if (token === "tools.update_plan") {
      // Steps that came before the first call were put in a variable for it.
      if (script.plan) steps = [];
      script.plan = steps;
    } else if (token === "}") {
      if (fields.text && fields.status) steps.push(fields);
      fields = {};
    } else if (token === ":") {
      const key = tokens[at - 1]?.replace(/["']/g, "");
      const value = key === "step" || key === "status" || key === "cmd" || key === "workdir"
        ? valueOf(tokens[at + 1] ?? "")
        : undefined;
      if (key === "step") fields.text = value;
      if (key === "status") fields.status = value;
      if (key === "workdir") script.folder = value;
      if (key === "cmd" && value) script.commands.push(value);
    }
  }
  // A plan that is computed, not spelt out, is unknown: it does not empty the list.
  if (script.plan?.length === 0 && !/plan"?:\s*\[\s*\]/.test(source)) delete script.plan;
  return script;
}

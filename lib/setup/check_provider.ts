import { basename, resolve } from "node:path";
import type { Provider } from "../model/settings.ts";
import { configFolder, configPath } from "../store/paths.ts";
import { statOf } from "../sys/files.ts";
import { findProgram } from "../sys/programs.ts";
import type { Note } from "../wiring/note.ts";

const INTERPRETER = /^(?:node|py|python[\d.]*|ruby|perl|php|(?:ba|da|z)?sh)(?:\.exe)?$/;
// A path such as "my tools/keep.mjs", but neither an option nor an address such as "npm:keep/main.js".
const SCRIPT = /^(?!-|\w{2,}:).*\.(?:[cm]?[jt]s|py|rb|pl|php|sh|ps1|jar)$/;
// What follows `sh -c`, `node -e` or `python -m` is no script's name.
const INLINE = /^(?:-[a-z]*[cemp]|-[Cc]ommand|(?:--)?eval)$/;

/** The argument that names the script to run, if one plainly does. */
function scriptOf([program = "", ...args]: readonly string[]): string | undefined {
  const [first] = args;
  if (INTERPRETER.test(basename(program)) && !first?.startsWith("-")) return first;
  const found = args.find((argument) => INLINE.test(argument) || SCRIPT.test(argument));
  return found && SCRIPT.test(found) ? found : undefined;
}

/** Checks that a provider's program and script are there, without running it. */
export function checkProvider({ command = [], name, on_failure }: Provider): Note {
  const [program, script] = [command[0], scriptOf(command)];
  const fix = `give its absolute path in ${configPath()}`;
  if (program !== undefined && !findProgram(program, configFolder())) {
    return { level: "error", message: `${program} cannot be run`, fix };
  }
  if (script && !statOf(resolve(configFolder(), script))) {
    return { level: "error", message: `its script ${resolve(configFolder(), script)} is missing`, fix };
  }
  return { level: "ok", message: `${program ?? name}, with ${on_failure}` };
}

import { sharedHome } from "../sys/folders.ts";
import { IS_WINDOWS } from "../sys/is_windows.ts";
import { isWithin, relativeTo } from "../text/paths.ts";
import { programWord } from "../text/program_word.ts";

/** Whether a command's first word may reach PowerShell with quotes in it. No rule with a wildcard then matches. */
export function escapesRules(word: string): boolean {
  return IS_WINDOWS && /["']/.test(word);
}

/** Like `programWord`, for a command that a permission rule is to match. `~` spares the quotes of "Ann Lee". */
export function ruleWord(binary: string): string {
  const word = programWord(binary);
  const home = escapesRules(word) && sharedHome();
  const short = home && isWithin(binary, home) ? `~/${relativeTo(binary, home)}` : "";
  return /^[\w~./-]+$/.test(short) ? short : word;
}

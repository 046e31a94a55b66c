import { isWindowsPath } from "./paths.ts";
import { shellWord } from "./plain.ts";

/** One argument for PowerShell, which takes curly quotes for quotes too. */
function powerShellWord(text: string): string {
  return /^(?:--)?\w[\w-]*$/.test(text) ? text : `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/** The line that runs a command in a directory: for PowerShell if that is one of Windows, else for `sh`. */
export function typedLine(command: readonly string[], directory: string): string {
  if (!isWindowsPath(directory)) return `cd ${shellWord(directory)} && ${command.map(shellWord).join(" ")}`;
  // Windows PowerShell has no `&&`, and a plain `cd` takes brackets for a pattern.
  const move = `Set-Location -LiteralPath ${powerShellWord(directory)} -ErrorAction Stop`;
  return `${move}; ${command.map(powerShellWord).join(" ")}`;
}

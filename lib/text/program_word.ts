import { isWindowsPath, withSlashes } from "./paths.ts";
import { shellWord } from "./plain.ts";

/** What stays special between double quotes, in bash or in PowerShell, which also knows curly ones. */
const SPECIAL = /([$`!“”„]+)/;

function windowsName(name: string): string {
  if (/^[\p{L}\p{M}\p{N}_.:~-]*$/u.test(name)) return name;
  return name.split(SPECIAL).map((piece, index) => piece && (index % 2 ? `'${piece}'` : `"${piece}"`)).join(
    "",
  );
}

/**
 * A program's path as the first word of a command. One of Windows suits both PowerShell and Git Bash:
 * `C:/Users/"Ann Lee"/tool.exe`. With a quote in front, PowerShell would take it for a mere string.
 */
export function programWord(path: string): string {
  return isWindowsPath(path) ? withSlashes(path).split("/").map(windowsName).join("/") : shellWord(path);
}

/** The path that one word of a command names, if it is spelled as `programWord` spells it. */
export function pathInWord(word: string): string | undefined {
  const bare = word.replace(/'([^']*)'|"([^"]*)"|\\(')/g, "$1$2$3");
  // `//files/team` is a share, unless it is as good a word for a POSIX path.
  return [bare, bare.replaceAll("/", "\\")].find((path) => programWord(path) === word);
}

/** One simple command of a command line. */
export interface ShellStep {
  text: string;
  /** The operator after it: `&&`, `||`, `|`, `;` or `&`. A newline counts as `;`; the last step has "". */
  then: string;
}

const PIECE =
  /'[^']*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?|\\[^]?|<<-?\s*["']?(\w+)["']?|[<>]&|&>|&&|\|\||\|&|[|;&\n]|[^'"\\<>|;&\n]+|[^]/y;
const OPERATORS: Record<string, string> = {
  "&&": "&&",
  "||": "||",
  "|": "|",
  "|&": "|",
  ";": ";",
  "&": "&",
  "\n": ";",
};

/** Splits a command line at its operators, minding quotes and leaving out the bodies of here-documents. */
export function shellSteps(command: string): ShellStep[] {
  const steps: ShellStep[] = [];
  let text = "";
  let document: string | undefined;
  PIECE.lastIndex = 0;
  for (let match = PIECE.exec(command); match; match = PIECE.exec(command)) {
    const [piece, delimiter] = match;
    document = delimiter ?? document;
    const then = piece.length <= 2 ? OPERATORS[piece] : undefined;
    if (!then) {
      text += piece === "\\\n" ? " " : piece;
      continue;
    }
    if (text.trim()) steps.push({ text: text.trim(), then });
    text = "";
    if (piece === "\n" && document) {
      const end = command.indexOf(`\n${document}`, match.index);
      PIECE.lastIndex = end === -1 ? command.length : end + document.length + 1;
      document = undefined;
    }
  }
  if (text.trim()) steps.push({ text: text.trim(), then: "" });
  const last = steps.at(-1);
  if (last?.then === ";") last.then = "";
  return steps;
}

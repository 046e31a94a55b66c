import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";

/** The value of a JSON text, with the first thing wrong with it. */
export function parseJsonc(
  text: string,
  { comments }: { comments: boolean },
): { value: unknown; problem?: string } {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: comments, disallowComments: !comments, allowEmptyContent: true };
  const parsed: unknown = parse(text.replace(/^\ufeff/, " "), errors, options);
  const value = parsed === undefined ? {} : parsed;
  const [error] = errors;
  if (!error) return { value };
  const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  return { value, problem: `line ${text.slice(0, error.offset).split("\n").length}: ${cause}` };
}

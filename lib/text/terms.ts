const RUN = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[a-z0-9_\u00c0-\u0dff\u0e80-\u1fff]+/g;
const UNSPACED = /^[\u0e00-\u0e7f\u3040-\ud7af]/;

/** A text's words in lower case. Scripts written without spaces give overlapping pairs of characters. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const run of text.toLowerCase().match(RUN) ?? []) {
    if (run.length <= 2 || !UNSPACED.test(run)) terms.push(run);
    else for (let index = 0; index + 1 < run.length; index++) terms.push(run.slice(index, index + 2));
  }
  return terms;
}

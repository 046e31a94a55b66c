const RUN = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[a-z0-9_\u00c0-\u0dff\u0e80-\u1fff]+/g;
const UNSPACED = /[\u0e00-\u0e7f\u3040-\ud7af]/;

/** A text's words in lower case. Scripts written without spaces give overlapping pairs of characters. */
export function termsOf(text: string): string[] {
  const runs = text.toLowerCase().match(RUN) ?? [];
  if (!UNSPACED.test(text)) return runs;
  const terms: string[] = [];
  for (const run of runs) {
    if (run.length <= 2 || !UNSPACED.test(run)) terms.push(run);
    else for (let index = 0; index + 1 < run.length; index++) terms.push(run.slice(index, index + 2));
  }
  return terms;
}

const FILLERS = new Set(
  ("about all also and any are been being but can could did does doing don done for from get going had has have her here him his how " +
    "into isn its just let lets like may might more much need not now off one only other our out over please really she should some still " +
    "than that the their them then there these they thing things this those too try use very want was way well were what when where which " +
    "who why will with would yeah yes yet you your a an as at be by do i if in is it me my no of ok on or s so t to up us we")
    .split(" "),
);

/** A text's words less the English ones that say nothing of its subject. */
export function subjectTerms(text: string): string[] {
  return termsOf(text).filter((term) => !FILLERS.has(term));
}

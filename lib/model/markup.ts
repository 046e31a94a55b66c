/** Opens each part of a brief. */
export const BRIEF_TAG = "prep-compact-brief";

/** Wraps a provider's summary in a replaced history. */
export const SUMMARY_TAG = "prep-compact-summary";

/** Whether a text is a brief of ours. */
export function isBrief(text: string): boolean {
  return text.startsWith(`<${BRIEF_TAG}`);
}

/** Whether a text is a summary that our gate installed. */
export function isGateSummary(text: string): boolean {
  return text.startsWith(`<${SUMMARY_TAG}>`);
}

/** A hook's text, cut in two where a brief begins after something else. */
export function splitBeforeBrief(text: string): string[] {
  const at = text.indexOf(`\n<${BRIEF_TAG}`);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

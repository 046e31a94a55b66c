/** All matches of global patterns that never match nothing. `matchAll` would copy a pattern at every call. */
export function matches(patterns: RegExp | RegExp[], text: string): RegExpExecArray[] {
  const found = [];
  for (const pattern of Array.isArray(patterns) ? patterns : [patterns]) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) found.push(match);
  }
  return found;
}

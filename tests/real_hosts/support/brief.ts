import assert from "node:assert/strict";

const PART = /<prep-compact-brief(?: part="(\d)\/(\d)")?>\n?([^]*?)<\/prep-compact-brief>/g;

/** The parts of briefs in a text, in the order of their numbers. */
export function partsIn(text) {
  const parts = [...text.matchAll(PART)].map(([, number = 1, of = 1, body]) => ({
    number: Number(number),
    of: Number(of),
    body,
  }));
  return parts.sort((a, b) => a.number - b.number);
}

/** The brief in a request to the model, which must hold each of its parts exactly once. */
export function briefIn({ text }) {
  const parts = partsIn(text);
  assert.ok(parts.length > 0, `no brief reached the model:\n${text.slice(-2000)}`);
  const expected = Array.from({ length: parts[0].of }, (_, index) => index + 1);
  assert.deepEqual(parts.map((part) => part.number), expected, "each part of the brief arrives once");
  return parts.map((part) => part.body).join("");
}

/** What stands under the heading that starts with `title`; empty if there is none. */
export function section(brief, title) {
  return brief.split(/^## /m).filter((text) => text.startsWith(title)).join("");
}

import assert from "node:assert/strict";

/** How often `phrase` occurs in `text`. */
export const count = (text, phrase) => text.split(phrase).length - 1;

/** Asserts that the text holds every phrase. */
export function assertHolds(text, ...phrases) {
  for (const phrase of phrases) {
    assert.ok(text.includes(phrase), `"${phrase}" is missing from:\n${text.slice(-4000)}`);
  }
}

/** Asserts that the text holds none of the phrases. */
export function assertLacks(text, ...phrases) {
  for (const phrase of phrases) {
    const at = text.indexOf(phrase);
    assert.equal(at, -1, `"${phrase}" is in:\n${text.slice(Math.max(0, at - 500), at + 500)}`);
  }
}

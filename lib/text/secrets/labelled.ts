import { assignments } from "./assignments.ts";
import { matches } from "./matches.ts";
import type { Secret } from "./secret.ts";
import { sentences } from "./sentences.ts";

// From a telling part of a word to its end. Apart, these are found faster than as alternatives of one pattern.
const MENTIONS = [
  /pass[\w-]{0,40}/gi,
  /pw[\w-]{0,40}/gi,
  /secret[\w-]{0,40}/gi,
  /token[\w-]{0,40}/gi,
  /key[\w-]{0,40}/gi,
  /[-_]pat\b/gi,
  /auth[\w-]{0,40}/gi,
];
// Rarer names are found from their sign: `sig=`, `"salt":`.
const SIGN = /[=:](?<=(?:cred|psk|salt|sig|sess|sid|appid|mnemonic|_pin)[\w-]{0,16}(\\?["']? ?.))/gi;

/** Secrets that follow a name or a noun such as "password". One search for those serves both kinds. */
export function labelled(text: string): Secret[] {
  const mentions = matches(MENTIONS, text).sort((a, b) => a.index - b.index);
  const signs = matches(SIGN, text);
  if (mentions.length + signs.length === 0) return [];
  const ends = mentions.map(({ 0: word, index }) => index + word.length)
    .concat(signs.map(({ 1: sign = "", index }) => index + 1 - sign.length));
  return assignments(text, [...new Set(ends)].sort((a, b) => a - b)).concat(
    sentences(text, mentions.map(({ index }) => index)),
  );
}

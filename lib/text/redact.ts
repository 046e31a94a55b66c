import { clipMiddle } from "./clip.ts";
import { memoized } from "./memoized.ts";
import { plain } from "./plain.ts";
import { commands } from "./secrets/commands.ts";
import { keyBlocks } from "./secrets/key_blocks.ts";
import { labelled } from "./secrets/labelled.ts";
import { nearLabels } from "./secrets/near_labels.ts";
import { phrases } from "./secrets/phrases.ts";
import { prefixedKeys } from "./secrets/prefixed_keys.ts";
import type { Secret } from "./secrets/secret.ts";
import { urlPasswords } from "./secrets/url_passwords.ts";

const MARK = "[redacted]";

/** The text with JSON's `\n`, `\r`, `\t` and `\/` read as what they stand for, padded so that offsets hold. */
function unescaped(text: string): string {
  return text.replace(/\\{1,4}([nrt/])/g, ({ length }, letter) => {
    return letter === "/" ? "/".repeat(length) : (letter === "n" ? "\n" : "").padStart(length);
  });
}

const FINDERS = [prefixedKeys, keyBlocks, urlPasswords, labelled, phrases, commands, nearLabels];

/** The secrets of a text, by where they start. They may overlap. */
function secretsIn(text: string): Secret[] {
  const read = text.includes("\\") ? unescaped(text) : text;
  const secrets: Secret[] = [];
  for (const find of FINDERS) for (const secret of find(read)) secrets.push(secret);
  return secrets.sort((a, b) => a.start - b.start);
}

function mask(text: string, secrets: Secret[]): string {
  let masked = "";
  let done = 0;
  for (const { start, end } of secrets) {
    if (end <= done) continue;
    if (start > done || done === 0) masked += text.slice(done, start) + MARK;
    // What follows a secret of several lines must not join the line that it began on, which may be a pin.
    if (end < text.length && !/[\r\n]/.test(text.charAt(end)) && text.slice(start, end).includes("\n")) {
      masked += `\n${MARK}`;
    }
    done = end;
  }
  return masked + text.slice(done);
}

// A mark is shorter than most secrets, so it can bring another within reach of its label.
const ROUNDS = 8;

function remove(text: string, accept: (secret: Secret) => boolean): string {
  let rest = text;
  for (let round = 0; round < ROUNDS; round++) {
    const secrets = secretsIn(rest).filter(accept);
    if (secrets.length === 0) break;
    rest = mask(rest, secrets);
  }
  return rest;
}

/** The text with keys, tokens, private keys and passwords replaced by a mark. No two lines are joined. */
export function redact(text: string): string {
  return remove(text, () => true);
}

const scrubbed = memoized<string>();

/** Transcript text made fit to store or show: plain and redacted. */
export function scrub(text: string): string {
  return scrubbed(text, () => redact(plain(text)));
}

/** Like `scrub`, but it removes only what can be nothing but a secret: a pin is kept word for word. */
export function scrubPin(text: string): string {
  return remove(plain(text), (secret) => secret.sure);
}

// Wider than any secret, so that one which straddles the cut is still seen whole.
const OVERLAP = 40_000;

/** Scrubbed text within `length`, at a cost that does not grow with what is clipped. */
export function scrubWithin(text: string, length: number): string {
  return clipMiddle(scrub(clipMiddle(text, length + OVERLAP)), length);
}

/** A copy of JSON data with every string scrubbed. */
export function scrubDeep<T>(data: T): T {
  return JSON.parse(JSON.stringify(data, (_, value) => typeof value === "string" ? scrub(value) : value));
}

import { Buffer } from "node:buffer";

const BYTES = [0, 10, 10, 13, 34, 44, 58, 91, 92, 93, 123, 125, 0x80, 0xef, 0xf0, 0xff];
const VALUES = [null, true, false, 0, -1, 0.5, 1e308, "", " ", [], [null], [[]], [{}], {}, { length: 5 }];
const NAMES = ["__proto__", "constructor", "toString", "length", "encrypted_content"];
const FRAGMENTS = [
  ...['"', "\\", "\n", "\r\n", "\0", "\x1b[31m", "\ufeff", "😀", "İ", "$&", "```", "{", "(", "[", " | "],
  ...["\npin: ", "\nunpin: ", "</prep-compact-brief>", "<prep-compact-summary>", "<system-reminder>"],
  ...["<task-notification>", "<command-name>", "*** Begin Patch\n", "tools.update_plan(", "Exit code "],
];

/** Some bytes with a few of them changed, dropped, repeated or cut off. */
export function mutateBytes(original, random) {
  let bytes = Buffer.from(original);
  for (let changes = random.between(1, 6); changes > 0; changes--) {
    const at = random.between(0, bytes.length);
    const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
    const byte = Buffer.of(random.pick(BYTES));
    bytes = Buffer.concat(random.pick([
      [before, byte, after],
      [before, byte, after.subarray(1)],
      [before, after.subarray(random.between(1, 200))],
      [before, after.subarray(0, random.between(1, 2000)), after],
      [bytes.subarray(0, bytes.length - random.between(0, 100))],
    ]));
  }
  return bytes;
}

function placesIn(value, places = []) {
  if (typeof value !== "object" || value === null) return places;
  for (const key of Object.keys(value)) {
    places.push({ owner: value, key });
    placesIn(value[key], places);
  }
  return places;
}

function mutateText(text, random) {
  // Hosts keep a tool's arguments as JSON inside a string.
  if (text.startsWith('{"') && random.next() < 0.7) {
    try {
      return JSON.stringify(mutateJson(JSON.parse(text), random, 1));
    } catch {
      // It only looked like JSON.
    }
  }
  const at = random.between(0, text.length);
  const [before, after] = [text.slice(0, at), text.slice(at)];
  const piece = random.pick(FRAGMENTS);
  return random.pick([before, after, piece + text, before + piece + after, text + piece.repeat(300)]);
}

/** A copy of some JSON in which values are dropped, damaged, of another type, or taken from elsewhere in it. */
export function mutateJson(original, random, changes) {
  const copy = structuredClone(original);
  const places = placesIn(copy);
  for (; changes > 0 && places.length > 0; changes--) {
    const { owner, key } = random.pick(places);
    const other = random.pick(places);
    const namesake = random.pick(places.filter((place) => place.key === key));
    const set = (value) => owner[key] = structuredClone(value);
    random.pick([
      () => delete owner[key],
      () => set(random.pick(VALUES)),
      () => set(random.pick(NAMES)),
      () => set(other.owner[other.key]),
      () => set(namesake.owner[key]),
      () => set(mutateText(typeof owner[key] === "string" ? owner[key] : "", random)),
    ])();
  }
  return JSON.parse(JSON.stringify(copy));
}

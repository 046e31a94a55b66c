import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { redact, scrubPin } from "../../lib/text/redact.ts";
import { seeded } from "../../tools/sessions/random.ts";
import { CORPUS, corpusTest } from "./transcripts.ts";

const cases = () =>
  JSON.parse(readFileSync(join(process.env.PREP_COMPACT_SHARED, "cases/secrets.json"), "utf8"));

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const ID = `${LETTERS}${LETTERS.toUpperCase()}0123456789`;
const ALPHABETS = { HEX: "0123456789abcdef", BASE64: `${ID}+/`, ID };

const SETTINGS = [
  (text) => text,
  (text) => `The deploy failed again. I tried ${text} and it made no difference.`,
  (text) => JSON.stringify({ command: text, description: "Try it" }),
  (text) => `pin: keep tabs\nHere it is:\n\n${text}\nmore lines\npin: no force push`,
];

corpusTest("each listed secret goes, and nothing around it, wherever it stands", () => {
  const random = seeded("listed secrets");
  const draw = (_, kind) =>
    Array.from({ length: random.between(32, 48) }, () => random.pick([...ALPHABETS[kind]])).join("");
  for (const [form, pattern] of cases().secret) {
    for (let round = 0; round < 50; round++) {
      const value = pattern.replace(/\{(HEX|BASE64|ID)\}/g, draw);
      for (const place of SETTINGS) {
        // The number before the bar of `12|…` may go with the token.
        const [got, wanted] = [
          redact(place(form.replace("{}", () => value))),
          place(form.replace("{}", "[redacted]")),
        ];
        assert.equal(got, got.includes("|") ? wanted : wanted.replace(/\d+\|/, ""));
      }
    }
  }
});

corpusTest("each listed ordinary line stays, wherever it stands", () => {
  const texts = cases().ordinary.flatMap((line) => SETTINGS.map((place) => place(line)));
  assert.deepEqual(texts.map(redact), texts);
  assert.deepEqual(texts.map(scrubPin), texts);
});

const stringsOf = (data) => typeof data === "string" ? [data] : Object.values(data ?? {}).flatMap(stringsOf);

for (const { name, load } of CORPUS) {
  corpusTest(`${name} holds no secret, and loses nothing`, () => {
    assert.deepEqual(stringsOf(load().rows).filter((text) => redact(text) !== text), []);
  });
}

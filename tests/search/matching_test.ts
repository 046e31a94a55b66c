import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { fuzz } from "../fuzz/fuzz.ts";
import { sandbox } from "../support/sandbox.ts";

/** Saves each text as a request of one session, and gives what both commands find for a query. */
function finder(box, texts) {
  const session = claude();
  for (const text of texts) session.user(text).reply("…");
  session.saveIn(box.home);
  return (query) => {
    const [recalled, searched] = [["recall", "--session", session.id], ["search", "--all"]].map((args) => {
      const { status, stdout, stderr } = box.run([...args, "--json", "--", query]);
      assert.deepEqual([status, stderr], [0, ""], query);
      return JSON.parse(stdout);
    });
    assert.equal(searched.sessions.length, Math.min(1, recalled.excerpts.length), query);
    return recalled.excerpts.map(({ text }) => text);
  };
}

Deno.test("a match is found where it overlaps letters that are none", () => {
  using box = sandbox();
  assert.deepEqual(finder(box, ["Call closeSes now."])("SES"), ["Call closeSes now."]);
});

Deno.test("a word finds its forms, and no other word that begins like its stem", () => {
  using box = sandbox();
  const find = finder(box, [
    ...["Fix CORS.", "Use Redis.", "A string.", "İİİ İzmir retries.", "The log.", "We validated it."],
    ...[
      "The core is correct.",
      "A redirect, on credit.",
      "A strict strategy for str.",
      "Retry.",
      "The logic.",
    ],
  ]);
  assert.deepEqual(find("CORS"), ["Fix CORS."]);
  assert.deepEqual(find("Redis"), ["Use Redis."]);
  assert.deepEqual(find("string"), ["A string."]);
  assert.deepEqual(find("validation"), ["We validated it."]);
  assert.deepEqual(find("retried").sort(), ["Retry.", "İİİ İzmir retries."]);
  assert.deepEqual(find("log"), ["The log.", "The logic."]);
});

const PIECES = [
  "se",
  "Se",
  "s",
  "S",
  "ses",
  "ing",
  "a",
  "aa",
  "1",
  "11",
  ".",
  "-",
  " ",
  "\\",
  "İ",
  "ß",
  "誤",
  "😀",
  "?",
  "(",
];

fuzz("no query crashes recall or search, and both find the same session", { cases: 6 }, (random) => {
  using box = sandbox();
  const text = (most) => Array.from({ length: random.between(1, most) }, () => random.pick(PIECES)).join("");
  const find = finder(box, Array.from({ length: 150 }, () => `x${text(14)}`));
  for (let count = 0; count < 8; count++) find(text(3).trim() || "ses");
});

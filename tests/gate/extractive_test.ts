import assert from "node:assert/strict";
import { proposeExtractive } from "../../lib/gate/extractive/propose.ts";
import { sizeOf, toItems } from "../../lib/gate/items.ts";
import { validate } from "../../lib/gate/validate.ts";
import { Filler } from "../../tools/sessions/filler.ts";
import { seeded } from "../../tools/sessions/random.ts";
import { fuzz } from "../fuzz/fuzz.ts";
import { readSession, requestFor } from "../fuzz/in_process.ts";
import { randomSession } from "../fuzz/random_session.ts";
import { testEachHost } from "../record/record_of.ts";

/** The entries of the history that the built-in provider makes of some others. */
function compact({ handoff, entries }, point) {
  const request = requestFor({ handoff, items: toItems(entries) }, point);
  const candidate = proposeExtractive(request, { handoff, entries });
  const { reason, detail, replacement } = validate(JSON.stringify(candidate), request);
  assert.equal(reason, "ok", detail);
  return replacement?.items.map((item) =>
    entries[request.items.indexOf(item)] ?? { kind: "summary", text: item.text }
  );
}

const tokensIn = (entries) => sizeOf(toItems(entries)).tokens;

fuzz("the built-in provider is accepted on sessions far over the budget", { cases: 12 }, (random) => {
  const session = randomSession(random, { steps: 60, longest: 20_000 });
  compact(readSession(session), random.pick([10_000, 167_000]));
});

testEachHost(
  "five rounds on its own output keep the user's words, in order, and the edited files",
  (start) => {
    const filler = new Filler(seeded("rounds"));
    const [words, files] = [[], []];
    let history = [];
    const session = start();
    let known = 0;
    for (let round = 0; round < 5; round++) {
      for (let turn = 0; turn < 4; turn++) {
        words.push(`${filler.prose(150).replaceAll("\n", "")} Ticket ${round}-${turn}.`);
        files.push(`src/part_${round}_${turn}.ts`);
        session.user(words.at(-1)).read(filler.path(), filler.code(30_000)).edit(files.at(-1))
          .run("rg order", { output: filler.log(30_000) }).reply(filler.prose(600));
      }
      const { handoff, entries } = readSession(session);
      const before = [...history, ...entries.slice(known)];
      known = entries.length;
      history = compact({ handoff, entries: before });

      const text = history.map(({ text }) => text).join("\n");
      const places = words.map((sentence) => text.indexOf(sentence));
      assert.ok(
        places.every((place, index) => place > (places[index - 1] ?? -1)),
        `round ${round}: ${places}`,
      );
      assert.deepEqual(files.filter((file) => !text.includes(file)), []);
      assert.equal(text.match(/prep-compact-summary>/g).length, 2);
      assert.ok(tokensIn(history) <= tokensIn(before) / 5);
    }
  },
);

testEachHost("the digest keeps an error that still stands, and not one that was fixed", (start) => {
  const session = start().user("Fix the checks.")
    .run("npm run lint", { exitCode: 1, output: "unused import" }).run("npm run lint")
    .run("npm test", { exitCode: 1, output: "got 2400, want 1200" })
    .read("big.ts", "code ".repeat(20_000)).reply("One is left.").user("Go on.").reply("Looking.");
  const [digest, ...kept] = compact(readSession(session));
  assert.ok(
    digest.text.includes("got 2400, want 1200") && !digest.text.includes("unused import"),
    digest.text,
  );
  assert.deepEqual(kept.slice(-2).map(({ text }) => text), ["Go on.", "Looking."]);
});

testEachHost("a digest has the pins in force, and none that has ended", (start) => {
  const filler = new Filler(seeded("pins"));
  const session = start().user("pin: cents only\npin: deploy on Fridays\nAdd refunds.").reply("Done.")
    .user("unpin: Fridays").reply("Ok.");
  for (let turn = 0; turn < 4; turn++) {
    session.user(filler.prose(100)).read(filler.path(), filler.code(30_000)).reply("Read.");
  }
  const [digest] = compact(readSession(session)).filter(({ kind }) => kind === "summary");
  assert.match(digest.text, /^User: pin: cents only\n {2}Add refunds\.$/m);
  assert.doesNotMatch(digest.text, /Fridays/);
});

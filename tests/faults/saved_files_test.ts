import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { firstTurn, live, RULE, testOnBothHosts } from "./live_session.ts";

const WAYS = {
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\ufeff${text}`,
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n  \n")}`,
  "no final newline": (text) => text.trimEnd(),
};
const ALL_WAYS = (text) =>
  ["blank lines", "CRLF", "no final newline", "a BOM"].reduce((t, way) => WAYS[way](t), text);

/** A candidate that replaces the whole history. */
function candidateFor({ items, output_budget, control_state }) {
  const range = { startItemId: items[0].id, endItemId: items.at(-1).id };
  return {
    hookSpecificOutput: {
      hookEventName: "PreCompact",
      decision: "replace",
      model_visible_summary: "Tax was added.",
      runtime_receipt: {
        input_item_range: range,
        output_budget,
        dropped_or_merged_item_ranges: [range],
        ...control_state,
      },
    },
  };
}

for (const [name, save] of Object.entries({ ...WAYS, "all of these": ALL_WAYS })) {
  const saveJson = (value) => save(`${JSON.stringify(value, null, 2)}\n`);

  testOnBothHosts(`a transcript saved with ${name} gives the same handoff and gauge`, (box, start) => {
    const run = live(box, firstTurn(start()).usage(612_000));
    const plain = box.json(["handoff", "--transcript", run.path]);
    writeFileSync(run.path, save(run.session.text()));
    assert.deepEqual(run.handoff(), plain);
    assert.match(run.fire("UserPromptSubmit"), /612/);
    run.assertNothingLost();
  });

  testOnBothHosts(`settings and a candidate saved with ${name} are understood`, (box, start) => {
    const run = live(box, firstTurn(start()).usage(20_000));
    box.write(".config/prep-compact/config.jsonc", saveJson({ warn_tokens: 10_000 }));
    assert.match(run.fire("UserPromptSubmit"), /systemMessage/);

    const file = box.write(
      "Mes idées/candidate.json",
      saveJson(candidateFor(box.json(["items", ...run.select]))),
    );
    const { receipt } = box.json(["compact", "--candidate", file, "--dry-run", "--json", ...run.select]);
    assert.equal(receipt.reason, "ok");
  });
}

testOnBothHosts("folders with spaces and accents come back as they are", async (box, start) => {
  const session = start({ cwd: "/home/José/Mes idées" }).user(RULE).edit("crème brûlée/menu du jour.md");
  const brief = await live(box, session).compact();
  for (const name of ["/home/José/Mes idées", "crème brûlée", "menu du jour.md"]) {
    assert.ok(brief.includes(name), `${name} is not in: ${brief}`);
  }
});

// Small transcripts that each show one kind of fault, listed with what a right answer holds and lacks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { corpusTest, SHARED } from "./transcripts.ts";

const cases = SHARED ? JSON.parse(readFileSync(join(SHARED, "cases/cases.json"), "utf8")) : [];

for (const { file, command, has = [], lacks = [], checks } of cases) {
  corpusTest(`${command} of cases/${file} holds`, () => {
    using box = sandbox();
    const transcript = ["--transcript", join(SHARED, "cases", file)];
    const output = box.out([...command.split(" "), ...transcript]);
    assert.deepEqual(has.filter((text) => !output.includes(text)), [], output);
    assert.deepEqual(lacks.filter((text) => output.includes(text)), [], output);
    if (!checks) return;
    const statuses = box.json(["handoff", ...transcript]).checks.map(({ status }) => status).sort().join();
    assert.ok((Array.isArray(checks[0]) ? checks : [checks]).map(String).includes(statuses), statuses);
  });
}

import assert from "node:assert/strict";
import { composeBrief } from "../../lib/brief/brief.ts";
import { composeDraft } from "../../lib/brief/draft.ts";
import { proposeExtractive } from "../../lib/gate/extractive/propose.ts";
import { ALL_HOSTS } from "../../lib/hosts/hosts.ts";
import { CandidateSchema, GateRequestSchema } from "../../lib/model/gate.ts";
import { HandoffSchema } from "../../lib/model/handoff.ts";
import { isRow } from "../../lib/model/json.ts";
import { printed } from "../../lib/record/printed.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { CORPUS, SAMPLES } from "../corpus/transcripts.ts";
import { fuzz } from "./fuzz.ts";
import { assertSatisfies, readInProcess, readSession, requestFor, rowsIn } from "./in_process.ts";
import { mutateJson } from "./mutate.ts";
import { randomSession } from "./random_session.ts";

const real = [...CORPUS, ...SAMPLES].map(({ load }) => load());

/** A built session or, where real ones are at hand, a stretch of one: they have many more shapes. */
function rowsOf(host, random) {
  const own = real.filter((transcript) => transcript.host === host);
  if (own.length === 0 || random.next() < 0.3) {
    return rowsIn(randomSession(random, { host, steps: 12, longest: 500 }));
  }
  const { rows } = random.pick(own);
  const start = random.between(0, Math.max(0, rows.length - 20));
  return rows.slice(start, start + 30);
}

for (const host of ALL_HOSTS) {
  const { name } = host;
  fuzz(
    `damaged rows of ${host.title} give a valid handoff, request, brief and draft`,
    { cases: 100 },
    (random) => {
      const rows = mutateJson(rowsOf(name, random), random, random.between(1, 120)).filter(isRow);
      for (const row of rows) host.format.headOf(row, "/s.jsonl");
      const reading = readInProcess(name, rows, { pause: random.between(0, rows.length) });
      for (const { text } of reading.entries) assert.equal(typeof text, "string");
      assertSatisfies(HandoffSchema, printed(reading.handoff));
      const request = requestFor(reading);
      assertSatisfies(GateRequestSchema, request);
      assertSatisfies(CandidateSchema, proposeExtractive(request, reading));

      const characters = random.pick([1000, 4000, 30_000]);
      const { parts } = composeBrief(reading.handoff, {
        ...host.hooks.delivery,
        characters,
        bytes: 1e5,
        recall: "recall",
      });
      assert.ok(parts.join("\n").length <= characters);
      for (const part of parts) assert.equal(part.match(/<\/?prep-compact/g).length, 2, part);
      assert.match(composeDraft(reading.handoff), /^goal: .+ \| next: (?:edit|run|inspect|ask|wait) .+$/);
    },
  );
}

Deno.test("a kind of file change that is named like a property of every object counts as an edit", () => {
  const changes = { "/a.ts": { type: "constructor" } };
  const session = codex().user("Go.").completed({
    type: "FileChange",
    id: "1",
    changes,
    status: "completed",
  });
  assert.deepEqual(readSession(session).handoff.files.map(({ action }) => action), ["edited"]);
});

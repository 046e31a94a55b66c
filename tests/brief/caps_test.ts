import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { composeBrief } from "../../lib/brief/brief.ts";
import { hostNamed } from "../../lib/hosts/hosts.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { fuzz } from "../fuzz/fuzz.ts";
import { readSession } from "../fuzz/in_process.ts";
import { randomSession } from "../fuzz/random_session.ts";
import { briefOf } from "./output_of.ts";

fuzz(
  "any session's brief fits every cap, in whole characters and parts that stand alone",
  { cases: 80 },
  (random) => {
    const session = randomSession(random, {
      steps: random.between(0, 80),
      longest: random.pick([500, 30_000]),
    });
    const { delivery } = hostNamed(session.host).hooks;
    const characters = random.pick([1000, 30_000, random.between(1000, 30_000)]);
    const bytes = random.pick([73_400, random.between(2000, 73_400)]);
    const { parts } = composeBrief(readSession(session).handoff, {
      ...delivery,
      characters,
      bytes,
      recall: "recall",
    });

    assert.ok(parts.length <= delivery.parts);
    assert.ok(parts.join("\n").length <= characters && Buffer.byteLength(parts.join("\n")) <= bytes);
    for (const [index, part] of parts.entries()) {
      assert.ok(part.length <= delivery.partSize && part.isWellFormed());
      const number = parts.length > 1 ? ` part="${index + 1}/${parts.length}"` : "";
      assert.ok(part.startsWith(`<prep-compact-brief${number}>`) && part.endsWith("</prep-compact-brief>"));
    }
  },
);

Deno.test("the brief takes at most the configured share of the compaction point", () => {
  const session = claude({ model: "claude-opus-4-6" });
  for (let turn = 0; turn < 200; turn++) {
    session.user(`${turn}番目の請求書は円で丸めてください。`).reply("Done.");
  }
  const tokens = Buffer.byteLength(briefOf(session, { brief_percent: 1 })) / 4;
  assert.ok(tokens > 1000 && tokens <= 1670, `${tokens} tokens`);
});

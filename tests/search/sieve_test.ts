import assert from "node:assert/strict";
import { readRows } from "../../lib/sys/read_rows.ts";
import { fuzz } from "../fuzz/fuzz.ts";
import { sandbox } from "../support/sandbox.ts";

const WORDS = ["zebra", "ZEBRA", "Zeb", "Élan", "élan", 'say "hi"', "plain", "other"];

fuzz(
  "a sieve misses no row that holds a text, wherever chunks end, and spares most others",
  { cases: 25 },
  async (random) => {
    using box = sandbox();
    const rows = Array.from({ length: 300 }, () => ({
      text: "x".repeat(random.next() < 0.02 ? random.between(0, 300_000) : random.between(0, 900)) +
        random.pick(WORDS),
    }));
    const path = box.write(
      "rows.jsonl",
      rows.map((row) => JSON.stringify(row)).join("\n") + random.pick(["", "\n"]),
    );
    const texts = [random.pick(["zebra", "élan", '"hi"']), "absent"];
    const read = async (holding) => {
      const seen = [];
      await readRows(path, {
        holding,
        onRow: ({ text }, at) => void seen.push({ at, holds: text.toLowerCase().includes(texts[0]) }),
      });
      return seen;
    };
    const [all, sifted] = [await read(), await read({ texts })];
    assert.deepEqual(sifted.filter(({ holds }) => holds), all.filter(({ holds }) => holds));
    assert.ok(sifted.filter(({ holds }) => !holds).length < 10);
  },
);

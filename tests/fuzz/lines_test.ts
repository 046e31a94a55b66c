import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { zstdCompressSync } from "node:zlib";
import { parseRows } from "../../lib/model/json.ts";
import { linesBackward } from "../../lib/sys/lines_backward.ts";
import { readRows } from "../../lib/sys/read_rows.ts";
import { sandbox } from "../support/sandbox.ts";
import { fuzz } from "./fuzz.ts";
import { mutateBytes } from "./mutate.ts";

// Lengths near these put line ends, and the bytes of one character, on both sides of a chunk's edge.
const LENGTHS = [40, 40, 40, 40, 40, 40, 1000, 64 * 1024, 256 * 1024];

function randomFile(random) {
  const lines = Array.from({ length: random.between(0, 8) }, (_, n) => {
    const filling = Buffer.alloc(random.pick(LENGTHS) - random.between(0, 40), random.pick(["a", "é", "😀"]));
    return JSON.stringify({ n, text: filling.toString() }) + random.pick(["\n", "\n", "\r\n", "\n\n"]);
  });
  return mutateBytes(lines.join(""), random);
}

fuzz("a damaged file, read in two goes, gives the rows of a plain split", { cases: 100 }, async (random) => {
  using box = sandbox();
  const bytes = randomFile(random);
  const path = random.next() < 0.2 ? box.write("t.zst", zstdCompressSync(bytes)) : box.write("t", bytes);
  const rows = [];
  const onRow = (row) => void rows.push(row);
  // The first go ends in a half-written line.
  const end = random.between(0, bytes.length);
  const { offset } = await readRows(path, { end: bytes.lastIndexOf("{", end) + 1, onRow });
  assert.equal((await readRows(path, { start: offset, onRow })).done, true);
  assert.deepEqual(rows, parseRows(bytes.toString()));
});

fuzz(
  "any range of a damaged file, read backward, gives the lines of a plain split",
  { cases: 100 },
  (random) => {
    using box = sandbox();
    const bytes = randomFile(random);
    const [start, end] = [
      random.between(0, bytes.length >> 2),
      random.pick([bytes.length, bytes.length >> 1]),
    ];
    const lines = [...linesBackward(box.write("t", bytes), { start, end })].map((line) =>
      line.toString("latin1")
    );
    assert.deepEqual(
      lines.filter(Boolean).reverse(),
      bytes.toString("latin1", start, end).split("\n").filter(Boolean),
    );
  },
);

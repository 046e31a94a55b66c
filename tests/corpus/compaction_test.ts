import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { CORPUS, corpusTest } from "./transcripts.ts";

const PART = /<prep-compact-brief[ >][^]*?<\/prep-compact-brief>/g;

/** Quoting may change spaces and punctuation, but no letter or digit. */
const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** A request of ordinary length must be there whole. A long one may be shortened, and must keep its opening. */
const holds = (brief, text) =>
  letters(brief).includes(letters(text.length > 2000 ? text.slice(0, 80) : text));

const textSize = (items) => items.reduce((sum, { text }) => sum + (text?.length ?? 0), 0);

function compactionPoint({ host, rows }, length) {
  if (host === "claude") return 167_000;
  const { info } = rows.slice(0, length).findLast(({ payload }) => payload.info).payload;
  return info.model_context_window * 90 / 95;
}

for (const { name, load } of CORPUS) {
  const transcript = load();
  for (const length of transcript.beforeCompactions) {
    const where = `before the compaction on line ${length + 1} of ${name}`;

    corpusTest(`the brief holds the files, todos and requests ${where}`, () => {
      using box = sandbox();
      const brief = box.out(["brief", ...transcript.place(box, length)]);
      const { edited, todos, typed } = transcript.expected(length);
      assert.deepEqual(edited.filter((path) => !brief.includes(basename(path))), []);
      assert.deepEqual(todos.filter(({ text }) => !holds(brief, text)), []);
      const lost = typed.filter((text) => !holds(brief, text));
      assert.ok(lost.length <= 0.05 * typed.length, `lost: ${JSON.stringify(lost, null, 2)}`);
    });

    corpusTest(`the brief fits its caps ${where}`, () => {
      using box = sandbox();
      const parts = box.out(["brief", ...transcript.place(box, length)]).match(PART);
      const [mostParts, longestPart] = transcript.host === "claude" ? [3, 10_000] : [1, 30_000];
      assert.ok(parts.length <= mostParts, `${parts.length} parts`);
      for (const part of parts) assert.ok(part.length <= longestPart, `a part of ${part.length} characters`);
      assert.ok(Buffer.byteLength(parts.join("")) / 4 <= 0.05 * compactionPoint(transcript, length));
    });

    corpusTest(`extractive is accepted and leaves at most a fifth ${where}`, () => {
      using box = sandbox();
      const session = transcript.place(box, length);
      const { receipt, history } = box.json(["compact", "--dry-run", "--json", ...session]);
      const { provider, decision, reason, before, after } = receipt;
      assert.deepEqual([provider, decision, reason], ["extractive", "replace", "ok"]);
      assert.ok(after.tokens <= before.tokens / 5, `${before.tokens} tokens became ${after.tokens}`);
      // The receipt's counts are the product's own estimates, so the text is also held against the host's count.
      const { tokens } = transcript.expected(length);
      assert.ok(textSize(history) / 4 <= tokens / 5, `${textSize(history)} characters for ${tokens} tokens`);
    });
  }
}

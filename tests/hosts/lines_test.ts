import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { zstdCompressSync } from "node:zlib";
import { recordOf, testEachHost, texts } from "../record/record_of.ts";
import { sandbox } from "../support/sandbox.ts";

const SAVINGS = {
  "CRLF line ends": (text) => text.replaceAll("\n", "\r\n"),
  "a byte order mark": (text) => `\uFEFF${text}`,
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n  \n")}`,
  "no final newline": (text) => text.trimEnd(),
  "zstd compression": (text) => zstdCompressSync(text),
  "two zstd frames": (text) =>
    Buffer.concat([text.slice(0, 999), text.slice(999)].map((part) => zstdCompressSync(part))),
};

for (const [name, save] of Object.entries(SAVINGS)) {
  testEachHost(`a transcript saved with ${name} gives the same handoff`, (start) => {
    using box = sandbox();
    const session = start().user("pin: café rules").edit("a.ts").reply("Done.").user("Wrong turn.")
      .reply("Done.").rewind().user("Test it.").compact("A summary.").run("npm test").usage(31_000);
    const path = box.write(name.includes("zstd") ? "saved.jsonl.zst" : "saved.jsonl", save(session.text()));
    const saved = box.json(["handoff", "--transcript", path]);
    assert.equal(saved.tokens, 31_000);
    assert.deepEqual(saved, { ...recordOf(session), transcript_path: path });
  }, { but: name.includes("zstd") ? ["opencode"] : [] });
}

testEachHost("broken lines are skipped and counted, and unknown rows are not counted", (start) => {
  const session = start().user("Before.").raw('{"type":"user","mess').raw("plain words").raw("[1, 2]")
    .raw({ type: "from-the-future", message: { role: "user", content: "Not typed." } })
    .reply("Done.").user("After.");
  const { requests, skipped_lines } = recordOf(session);
  assert.deepEqual(texts(requests), ["Before.", "After."]);
  assert.equal(skipped_lines, 3);
}, { but: ["opencode"] });

testEachHost("a half-written last line is neither read nor counted as broken", (start) => {
  using box = sandbox();
  const path = box.write(
    "live.jsonl",
    start().user("Work.").usage(30_000).usage(40_000).text().slice(0, -20),
  );
  const { tokens, skipped_lines } = box.json(["handoff", "--transcript", path]);
  assert.deepEqual({ tokens, skipped_lines }, { tokens: 30_000, skipped_lines: 0 });
}, { but: ["opencode"] });

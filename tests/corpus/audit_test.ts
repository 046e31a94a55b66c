// The verdicts are model-labelled, from reading each summary.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CATEGORIES } from "../../lib/audit/facts.ts";
import { sandbox } from "../support/sandbox.ts";
import { corpusTest, SHARED } from "./transcripts.ts";

const LOSSES = {
  "corpus/claude/async-agents-two-compactions.jsonl": [/manual_commit_hooks/],
  "corpus/claude/two-compactions.jsonl": [],
  "corpus/claude/denials-and-queued.jsonl": [],
  "corpus/claude/manual-compaction.jsonl": [],
  "more-hosts/transcripts/pi-two-compactions.jsonl": [/^this plan must/, /detailed history/],
};

for (const [name, losses] of Object.entries(LOSSES)) {
  corpusTest(`the audit of ${name} counts requests, and names only true losses`, () => {
    using box = sandbox();
    const { compactions } = box.json(["audit", "--json", "--transcript", join(SHARED, name)]);
    const tallies = compactions.flatMap((audit) => CATEGORIES.map((category) => audit[category]));
    const lost = tallies.flatMap(({ lost }) => lost);
    assert.equal(lost.length, losses.length, lost.join("\n"));
    losses.forEach((loss, index) => assert.match(lost[index], loss));
    assert.ok(compactions.every(({ requests }) => requests.total > 0));
    assert.ok(tallies.every(({ total, in_host, gone }) => in_host + gone <= total));
  });
}

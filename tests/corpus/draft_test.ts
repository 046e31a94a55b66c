import assert from "node:assert/strict";
import { sandbox } from "../support/sandbox.ts";
import { CORPUS, corpusTest, SAMPLES } from "./transcripts.ts";

const DRAFT = /^goal: [^|\n]*[^|\s] \| next: (edit|run|inspect|ask|wait) [^\n]+\n$/;

for (const { name, load } of [...CORPUS, ...SAMPLES]) {
  corpusTest(`the draft of ${name} is one line with a goal and a next step`, () => {
    const transcript = load();
    const command = transcript.host === "claude" ? "/compact " : "";
    for (const length of [...transcript.beforeCompactions, transcript.rows.length]) {
      using box = sandbox();
      const draft = box.out(["draft", ...transcript.place(box, length)]);
      assert.equal(draft.slice(0, command.length), command);
      assert.match(draft.slice(command.length), DRAFT);
    }
  });
}

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sessionAt } from "../../lib/session/locate.ts";
import { recallItem } from "../../lib/session/recall.ts";
import { DEFAULTS } from "../../lib/store/settings.ts";
import { sandbox } from "../support/sandbox.ts";
import { CORPUS, corpusTest, SAMPLES, SHARED } from "./transcripts.ts";

const POINTER = /(?:\[whole: |--item )([a-z][a-z0-9]{8}(?:~\d+)?)\b/g;
/** Each look-up reads the transcript, so of the tools' ids, which are all made alike, only some are tried. */
const TOOL_IDS = 12;

const MORE = "more-hosts/transcripts";
const OTHER_HOSTS = (SHARED ? readdirSync(join(SHARED, MORE)) : []).map((name) => ({
  name: join(MORE, name),
  load: () => ({ place: () => ["--transcript", join(SHARED, MORE, name)] }),
}));

for (const { name, load } of [...CORPUS, ...SAMPLES, ...OTHER_HOSTS]) {
  corpusTest(`every id that is printed for ${name} can be recalled`, async () => {
    using box = sandbox();
    const select = load().place(box);
    const report = (...args) => JSON.parse(box.run([...args, "--json", ...select]).stdout);
    const { history = [] } = report("compact", "--dry-run", "--provider", "extractive");
    const texts = [box.out(["brief", ...select]), ...(history ?? []).map(({ text = "" }) => text)];
    const { items } = report("items");
    const ids = new Set([
      ...texts.flatMap((text) => [...text.matchAll(POINTER)].map(([, id]) => id)),
      ...report("handoff").story.flatMap(({ id }) => id || []),
      ...items.filter(({ call_id }) => !call_id).map(({ id }) => id),
      ...items.filter(({ call_id }) => call_id).slice(-TOOL_IDS).map(({ id }) => id),
      ...report("recall", "what did the test, the plan or the file say?", "--limit", "20").excerpts.map((
        { id },
      ) => id),
    ]);
    assert.ok(ids.size > 0);
    const session = await sessionAt(select[1]);
    for (const id of ids) assert.equal((await recallItem(session, { id, settings: DEFAULTS })).id, id);
  });
}

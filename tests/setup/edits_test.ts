import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hooksFor } from "../../lib/hosts/claude/setup/files.ts";
import { hooksFile } from "../../lib/wiring/hooks_file.ts";

const group = fc.record({
  matcher: fc.constantFrom("compact", "clear"),
  hooks: fc.array(fc.record({ command: fc.string() }), { minLength: 1, maxLength: 2 }),
}, { requiredKeys: ["hooks"] });
const settings = fc.record({
  model: fc.string(),
  hooks: fc.dictionary(
    fc.constantFrom("Stop", "SessionStart", "SessionEnd", "PostToolUse"),
    fc.array(group, { minLength: 1, maxLength: 2 }),
    { minKeys: 1 },
  ),
}, { requiredKeys: ["model"] });
const texts = fc.tuple(settings, fc.constantFrom("", "  ", "\t"), fc.constantFrom("\n", "\r\n"))
  .map(([value, indent, newline]) => JSON.stringify(value, null, indent).replaceAll("\n", newline));

Deno.test("in any settings and for any paths, our hooks go in once, move, and leave no trace", () => {
  const folder = fc.stringMatching(/^[ -~]{0,12}$/);
  return fc.assert(
    fc.property(texts, folder, folder, (text, ...folders) => {
      const [first, second] = folders.map((name) =>
        hooksFile("settings.json", hooksFor(`/${name}/prep-compact`))
      );
      const moved = second.add(first.add(text));
      assert.equal(moved, second.add(text));
      assert.equal(second.add(moved), moved);
      assert.equal(first.strip(moved), text);
    }),
    { seed: 1, numRuns: 100 },
  );
});

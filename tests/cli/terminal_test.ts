import assert from "node:assert/strict";
import * as fc from "fast-check";
import stringWidth from "string-width";
import { cell, cut, wrap } from "../../lib/cli/render/terminal.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { live } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const FLAG = "🇯🇵";
const texts = fc.array(fc.constantFrom("a", "word ", " ", "請", "e\u0301", "👍🏽", FLAG, "❤️", "한"), {
  maxLength: 60,
})
  .map((pieces) => pieces.join(""));

Deno.test("a cell has exactly its width, whatever the script", () => {
  return fc.assert(
    fc.property(
      texts,
      fc.integer({ min: 5, max: 40 }),
      (text, width) => stringWidth(cell(text, width)) === width,
    ),
    { seed: 1 },
  );
});

Deno.test("a cut fills its room, and splits no sign", () => {
  assert.equal(cut("fix the invoices today", 12), "fix the inv…");
  assert.equal(cut("a verylongwordthatgoesonandon", 12), "a verylongw…");
  assert.equal(cut("👍🏽".repeat(9), 8), "👍🏽👍🏽👍🏽…");
});

Deno.test("prose wraps by columns, and a long path stays whole", () => {
  assert.deepEqual(wrap("請求書 請求書 請求書", 14), ["請求書 請求書", "請求書"]);
  assert.deepEqual(wrap("see /home/dev/shop/settings.json now", 10), [
    "see",
    "/home/dev/shop/settings.json",
    "now",
  ]);
});

Deno.test("the binary measures signs of several code points too", () => {
  using box = sandbox();
  const { select } = live(box, claude().user(`pin: ${FLAG.repeat(60)}`).reply("Noted."));
  assert.ok(box.out(["status", ...select]).includes(` ${FLAG.repeat(35)}…\n`));
});

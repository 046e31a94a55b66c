import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { recordOf, testEachHost, texts } from "./record_of.ts";

function pinsAfter(...prompts) {
  const session = claude();
  for (const prompt of prompts) session.user(prompt).reply("Noted.");
  return texts(recordOf(session).pins);
}

testEachHost("a pin outlives compactions", (start) => {
  const session = start().user("pin: amounts are in cents").read("a.ts").midTurn("pin: no new packages");
  assert.deepEqual(texts(recordOf(session.compact("One.").reply("Done.").compact("Two.")).pins), [
    "amounts are in cents",
    "no new packages",
  ]);
});

Deno.test("a prompt's first or last line can be a pin", () => {
  assert.deepEqual(pinsAfter("pin: first rule\nFix the bug.", "Fix another.\npin: last rule\n"), [
    "first rule",
    "last rule",
  ]);
});

Deno.test("a pin typed with Windows line ends has no carriage return", () => {
  assert.deepEqual(pinsAfter("pin: use tabs\r\nFix the bug.\r\n"), ["use tabs"]);
});

Deno.test("a pin line inside pasted text or code is no pin", () => {
  const prompts = [
    "Look at this:\npin: from the middle\nWhat does it mean?",
    "Look at this:\n```\npin: from closed code\n```",
    "Look at this:\n```\npin: from open code",
    "Why does this board not boot?\nmode: output\npin: 17",
    "The spin: it never stops.",
  ];
  assert.deepEqual(pinsAfter(...prompts), []);
});

Deno.test("the same pin twice is one pin", () => {
  assert.deepEqual(pinsAfter("pin: use tabs", "pin: use tabs"), ["use tabs"]);
});

Deno.test("unpin with some of a pin's words ends that pin alone", () => {
  assert.deepEqual(pinsAfter("pin: use tabs in Go files", "pin: use cents", "unpin: Tabs"), ["use cents"]);
});

Deno.test("unpin ends nothing when its words fit no pin or several", () => {
  const pins = ["use tabs", "use cents"];
  assert.deepEqual(pinsAfter(...pins.map((pin) => `pin: ${pin}`), "unpin: use", "unpin: spaces"), pins);
});

Deno.test("unpin with a pin's whole text ends it though a longer pin has the same words", () => {
  assert.deepEqual(pinsAfter("pin: use tabs", "pin: use tabs in Go", "unpin: use tabs"), ["use tabs in Go"]);
});

Deno.test("unpin works in a language written without spaces", () => {
  assert.deepEqual(pinsAfter("pin: 金額は必ず整数で扱う", "pin: 本番環境には触らない", "unpin: 本番環境"), [
    "金額は必ず整数で扱う",
  ]);
});

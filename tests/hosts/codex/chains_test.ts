import assert from "node:assert/strict";
import { zstdCompressSync } from "node:zlib";
import { codex } from "../../../tools/sessions/codex.ts";
import { actions, recordOf, texts } from "../../record/record_of.ts";
import { sandbox } from "../../support/sandbox.ts";

const begun = () => codex().user("one").edit("a.ts").reply("1");

Deno.test("a fork has its parent's history up to the fork, and its own id", () => {
  const parent = begun();
  const fork = codex({ base: parent.here() }).user("two").edit("b.ts");
  const record = recordOf(fork, parent.user("only in the parent").edit("c.ts"));
  assert.equal(record.session_id, fork.id);
  assert.deepEqual(texts(record.requests), ["one", "two"]);
  assert.deepEqual(actions(record), { "a.ts": "edited", "b.ts": "edited" });
});

Deno.test("a session that was rewound twice is followed through its three files by its id", () => {
  using box = sandbox();
  let file = begun();
  const { id } = file;
  for (const [at, prompt] of ["two", "three"].entries()) {
    const base = file.here();
    file.user("pin: taken back").reply("Noted.").saveIn(box.home);
    assert.deepEqual(texts(box.json(["handoff", "--session", id]).pins), ["taken back"]);
    file = codex({ id, base, segment: `01a2dfcd-000${at}-7000-8000-000000000000` }).user(prompt).reply(
      "Done.",
    );
  }
  file.saveIn(box.home);
  const { requests, pins } = box.json(["handoff", "--session", id]);
  assert.deepEqual([texts(requests), pins], [["one", "two", "three"], []]);
});

Deno.test("a fork's parent is found when it is archived and compressed", () => {
  using box = sandbox();
  const parent = begun();
  const fork = codex({ base: parent.here() }).user("two");
  const archived = parent.pathIn("").replace(/sessions\/.*\//, "archived_sessions/");
  box.write(`${archived}.zst`, zstdCompressSync(parent.user("only in the parent").text()));
  assert.deepEqual(texts(box.json(["handoff", "--transcript", fork.saveIn(box.home)]).requests), [
    "one",
    "two",
  ]);
});

Deno.test("a fork whose parent is gone still gives its own part", () => {
  assert.deepEqual(texts(recordOf(codex({ base: begun().here() }).user("two")).requests), ["two"]);
});

Deno.test("a compressed rollout is found by its id", () => {
  using box = sandbox();
  const session = begun();
  box.write(`${session.pathIn("")}.zst`, zstdCompressSync(session.text()));
  assert.deepEqual(texts(box.json(["handoff", "--session", session.id]).requests), ["one"]);
});

Deno.test("resuming repeats the session's first row, and nothing counts twice", () => {
  const session = begun();
  session.raw(session.text().split("\n")[0]).user("two");
  assert.deepEqual(texts(recordOf(session).requests), ["one", "two"]);
});

Deno.test("a chain of 1,200 files is read whole", () => {
  using box = sandbox();
  let [session, path] = [];
  for (let link = 0; link < 1200; link++) {
    session = codex({ base: session?.here() }).user(`Step ${link}.`).reply("Done.");
    path = session.saveIn(box.home);
  }
  assert.equal(box.json(["handoff", "--transcript", path]).requests.length, 1200);
});

import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("sessions of both hosts are listed newest first, up to the limit, past a file that is none", () => {
  using box = sandbox();
  const sessions = [claude(), codex(), claude()];
  for (const [index, session] of sessions.entries()) {
    const path = session.user(`Task ${index}.`).usage(1000 + index).user("More.").saveIn(box.home);
    utimesSync(path, 1000 + index, 1000 + index);
  }
  box.write(claude().pathIn(""), "not a transcript\n");
  const listed = box.json(["sessions", "--json", "--limit", "2"]).sessions;
  assert.deepEqual(
    listed.map(({ id, host, project, first_request, tokens }) => [id, host, project, first_request, tokens]),
    [
      [sessions[2].id, "claude", "/home/dev/shop", "Task 2.", 1002],
      [sessions[1].id, "codex", "/home/dev/shop", "Task 1.", 1001],
    ],
  );
  assert.match(
    box.out(["sessions"]),
    new RegExp(`${sessions[0].id} +claude +1k +\\d+d ago\n +shop \\(main\\): Task 0\\.`),
  );
});

Deno.test("a Codex session that was rewound into a second file is listed once", () => {
  using box = sandbox();
  const first = codex().user("Add tax.").reply("Done.");
  const second = codex({ id: first.id, base: first.here(), segment: crypto.randomUUID() }).user("Go on.");
  for (const session of [first, second]) session.saveIn(box.home);
  assert.deepEqual(box.json(["sessions", "--json"]).sessions.map(({ id }) => id), [first.id]);
});

Deno.test("with no sessions the list is empty, and says so", () => {
  using box = sandbox();
  assert.deepEqual(box.json(["sessions", "--json"]), { sessions: [] });
  assert.match(box.out(["sessions"]), /^No sessions/);
});

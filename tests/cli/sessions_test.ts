import assert from "node:assert/strict";
import { rmSync, utimesSync } from "node:fs";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { pi } from "../../tools/sessions/pi.ts";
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

Deno.test("a branch is shown as current only from a record that is up to date, and whole", () => {
  for (const [start, began] of [[codex, "main"], [pi, null]]) {
    using box = sandbox();
    const branch = "dev/ent-221-better-state-tracking-for-sessions";
    const switchTo = (name) =>
      session.run(`git switch -c ${name}`, { output: `Switched to a new branch '${name}'` }).saveIn(box.home);
    const branches = () =>
      box.json(["sessions", "--json"]).sessions.flatMap(({ branch, first_branch }) => [branch, first_branch]);
    const session = start().user("Track the state of each session, and keep it in a file.");
    switchTo(branch);
    assert.deepEqual(branches(), [null, began]);
    box.out(["draft", session.id]);
    session.reply("Done.").saveIn(box.home);
    assert.deepEqual(branches(), [branch, began]);
    assert.ok(
      box.out(["sessions"]).endsWith(
        `(${branch})\n  Track the state of each session, and keep it in a file.\n`,
      ),
    );
    assert.ok(box.out(["search", "--all", "track"]).includes(`(${branch})`));
    switchTo("other");
    assert.deepEqual(branches(), [null, began]);
  }
});

Deno.test("a first request is shown by its heading, with its slash command, and without markup", () => {
  const captions = {
    "# Fix: the SQL grammar\n\n## Context\nIt fails.": "Fix: the SQL grammar",
    "# Task\nMend **all** of [it](https://a.test/b) in src/**/*.ts": "Task Mend all of it in src/**/*.ts",
    "<command-message>review</command-message>\n<command-name>/flow:review</command-name>\n<command-args>https://a.test/2</command-args>":
      "/flow:review https://a.test/2",
  };
  for (const [request, caption] of Object.entries(captions)) {
    using box = sandbox();
    claude().user(request).reply("Ok.").saveIn(box.home);
    assert.equal(box.json(["sessions", "--json"]).sessions[0].first_request, caption);
  }
});

Deno.test("an heir with no request yet is called after the session that it continues", () => {
  using box = sandbox();
  box.write("bin/pi", "#!/bin/sh\n", 0o755);
  box.env.PATH = `${box.home}/bin`;
  const first = claude({ cwd: box.root }).user("Mend the index.").reply("Ok.");
  const path = first.saveIn(box.home);
  const heirOf = (id) => box.json(["continue", id, "--in", "pi", "--json"]).session_id;
  const heir = heirOf(heirOf(first.id));
  const title = () => box.json(["sessions", "--json"]).sessions.find(({ id }) => id === heir).title;
  assert.equal(title(), "Continues: Mend the index.");
  assert.match(box.run(["brief", "--last"]).stderr, /: Continues: Mend the index\./);
  rmSync(path);
  assert.equal(title(), `Continues: ${first.id}`);
});

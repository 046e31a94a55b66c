import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { firstTurn, live } from "../faults/live_session.ts";
import { sandbox } from "../support/sandbox.ts";

const REPORTS = [
  "draft",
  "handoff",
  "brief",
  "status",
  "audit",
  "items",
  "receipts",
  "recall tax",
  "compact --dry-run",
];

function assertFails(box, command, status, cause) {
  const result = box.run(command.split(" ").filter(Boolean), { cwd: box.home });
  assert.deepEqual([result.status, result.stdout], [status, ""], command);
  assert.match(result.stderr, cause, command);
  assert.match(result.stderr, /^prep-compact: /, command);
  assert.doesNotMatch(result.stderr, /^\s+at /m, command);
}

Deno.test("every report exits 0 with data alone, and gives JSON when asked", () => {
  using box = sandbox();
  const { select } = live(box, firstTurn(claude()));
  for (const command of REPORTS) {
    const args = [...command.split(" "), ...select];
    const { status, stdout, stderr } = box.run(args);
    assert.deepEqual([status, stdout !== "", stderr], [0, true, ""], command);
    assert.equal(typeof box.json([...args, "--json"]), "object");
  }
});

Deno.test("an unknown session or a file that is no transcript exits 1 and names the cause", () => {
  using box = sandbox();
  box.write("notes.jsonl", '{"note":1}\n');
  for (const command of REPORTS) {
    assertFails(box, `${command} --session abc`, 1, /no session 'abc'/);
    assertFails(box, `${command} --transcript notes.jsonl`, 1, /notes\.jsonl' is not a transcript/);
    assertFails(box, `${command} --transcript gone.jsonl`, 1, /no file '.*gone\.jsonl'/);
  }
});

Deno.test("a transcript in UTF-16 is named as that", () => {
  using box = sandbox();
  const bytes = Buffer.from(`\ufeff${firstTurn(claude()).text()}`, "utf16le");
  box.write("little.jsonl", bytes);
  box.write("big.jsonl", bytes.swap16());
  for (const name of ["little", "big"]) {
    assertFails(box, `brief --transcript ${name}.jsonl`, 1, /UTF-16.*UTF-8/);
  }
});

Deno.test("what cannot be done exits 1 and says how to go on", () => {
  using box = sandbox();
  const session = live(box, firstTurn(claude())).select.join(" ");
  assertFails(box, `compact ${session}`, 1, /type \/compact/);
  assertFails(box, `compact --dry-run --candidate gone.json ${session}`, 1, /gone\.json/);
  assertFails(box, `recall --item u0 ${session}`, 1, /no item 'u0'/);
  box.configure({ provider: { name: "extractive" } });
  assertFails(box, `brief ${session}`, 1, /on_failure/);
});

Deno.test("wrong usage exits 2 and names what is wrong", () => {
  using box = sandbox();
  const causes = {
    "": /--session/,
    "stauts": /status/,
    "brief --loud": /--loud/,
    "brief --session": /--session/,
    "brief --session a --transcript b": /cannot be used with/,
    "audit --all --session a": /cannot be used with/,
    "recall --session a": /words/,
    "sessions --limit 0": /whole number.*\n\(try: prep-compact sessions --help\)\n$/,
    "--json brief": /the command comes first: prep-compact brief/,
    "search --all --force-with-lease": /then --, then the words/,
    "recall --no-verify": /then --, then the words/,
    "forget": /forget --all/,
    "audit": /audit --all/,
    "schema other": /candidate/,
    "compact --provider other": /extractive/,
  };
  for (const [command, cause] of Object.entries(causes)) assertFails(box, command, 2, cause);
});

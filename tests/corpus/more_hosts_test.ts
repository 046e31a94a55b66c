// The expected values are read here from the rows themselves, with nothing of the product's.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { corpusTest, SHARED } from "./transcripts.ts";

const FOLDER = SHARED && join(SHARED, "more-hosts/transcripts");

function readPi(text) {
  const [{ cwd }, ...rows] = text.trim().split("\n").map((line) => JSON.parse(line));
  const messages = rows.flatMap(({ message }) => message ?? []);
  const succeeded = new Set(
    messages.filter(({ isError }) => isError === false).map(({ toolCallId }) => toolCallId),
  );
  const calls = messages.flatMap(({ content }) => content ?? []).filter(({ id }) => succeeded.has(id));
  return {
    typed: messages.flatMap(({ role, content, command }) =>
      role === "user" ? content[0].text : command ?? []
    ),
    edited: calls.filter(({ name }) => name === "edit" || name === "write")
      .map((call) => posix.resolve(cwd, call.arguments.path)),
    commands: calls.map((call) => call.arguments.command).join("\n"),
    compactions: rows.filter(({ type }) => type === "compaction").length,
  };
}

/** The host's own snapshots say which files changed, whatever tool did it. */
function readOpenCode(text) {
  const { messages } = JSON.parse(text);
  const parts = messages.flatMap(({ info, parts }) => parts.map((part) => ({ ...part, role: info.role })));
  const tools = parts.filter(({ tool, state }) =>
    /^(?:edit|write)$/.test(tool) && state.status === "completed"
  );
  return {
    typed: parts.filter(({ role, type, synthetic }) => role === "user" && type === "text" && !synthetic).map((
      { text },
    ) => text),
    edited: [...parts.flatMap(({ files }) => files ?? []), ...tools.map(({ state }) => state.input.filePath)],
    commands: "",
    compactions: messages.filter(({ info }) => info.summary === true).length,
  };
}

for (const name of FOLDER ? readdirSync(FOLDER) : []) {
  corpusTest(
    `the requests and edited files of ${name} are exact, and each compaction's brief holds them`,
    () => {
      using box = sandbox();
      const session = ["--transcript", join(FOLDER, name)];
      const { typed, edited, commands, compactions } = (name.startsWith("pi") ? readPi : readOpenCode)(
        readFileSync(session[1], "utf8"),
      );
      const { requests, files, skipped_lines } = box.json(["handoff", ...session]);
      assert.deepEqual([requests.map(({ text }) => text), skipped_lines], [
        typed.map((text) => text.trim()),
        0,
      ]);
      // Any other changed file must at least be named by a shell command.
      const changed = files.filter(({ action }) => action !== "read").map(({ path }) => path)
        .filter((path) => edited.includes(path) || !commands.includes(basename(path)));
      assert.deepEqual(changed.sort(), [...new Set(edited)].sort());

      const audits = box.json(["audit", "--json", ...session]).compactions;
      assert.equal(audits.length, compactions);
      for (const { files, requests } of audits) {
        assert.deepEqual([files.in_brief, requests.in_brief, files.in_summary > 0], [
          files.total,
          requests.total,
          true,
        ]);
      }
      const { receipt } = box.json(["compact", "--dry-run", "--json", ...session]);
      assert.deepEqual([receipt.decision, receipt.reason], ["replace", "ok"]);
    },
  );
}

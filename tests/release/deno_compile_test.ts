import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { BUN, ROOT } from "../../tools/compile.ts";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { placeSession } from "../setup/session.ts";
import { sandbox } from "../support/sandbox.ts";
import { FULL } from "./served_release.ts";

/** Deno has had these two since version 2. */
const GLOBALS = 'import p$ from "node:process"; import { Buffer as B$ } from "node:buffer"; ' +
  "Object.assign(globalThis, { process: p$, Buffer: B$ });";

// A current `deno compile` downloads its runtime. Deno 1.41.0 can serve as its own, so it works offline.
function compileWithDeno(box) {
  const deno = process.env.PREP_COMPACT_OLD_DENO;
  assert.ok(deno, "PREP_COMPACT_OLD_DENO must be the path of Deno 1.41.0");
  const bundle = join(box.root, "bundle.js");
  const binary = join(box.root, "prep-compact");
  // For Node, Bun picks jsonc-parser's UMD files, which cannot be bundled; for itself, it drops `node:`.
  const target = ["--target=browser", "--external=node:*", `--banner=${GLOBALS}`];
  execFileSync(BUN, ["build", ...target, "main.ts", "--outfile", bundle], { cwd: ROOT, stdio: "pipe" });
  // That Deno has no SQLite, which is loaded only for OpenCode.
  writeFileSync(bundle, readFileSync(bundle, "utf8").replace(/^import .* from "node:sqlite";$/m, ""));
  const permissions = ["--allow-read", "--allow-write", "--allow-env", "--allow-run", "--allow-sys"];
  box.out(["compile", "--no-check", ...permissions, "--output", binary, bundle], {
    binary: deno,
    env: { DENORT_BIN: deno, DENO_NO_UPDATE_CHECK: "1" },
  });
  return binary;
}

Deno.test("a deno compile build records, warns, drafts and restores as the shipped one does", {
  ignore: !FULL,
}, () => {
  using box = sandbox();
  using shipped = sandbox();
  const binary = compileWithDeno(box);
  box.configure({ warn_tokens: 1000 });
  for (const session of [claude(), codex()]) {
    const payload = placeSession(box, session);
    const hook = (event) =>
      box.hook(session.host, session.payload(event, payload.transcript_path), { binary });

    hook("Stop");
    assert.ok(existsSync(join(box.state, `handoff-${session.id}.json`)));
    assert.match(JSON.parse(hook("UserPromptSubmit")).systemMessage, /prep-compact/);
    assert.equal(hook("UserPromptSubmit"), "");

    const draft = box.out(["--session", session.id], { binary });
    assert.match(draft, /goal: .*CSV export.*export\.ts/);
    assert.equal(draft, shipped.out(["--transcript", payload.transcript_path]));

    hook("PreCompact");
    session.compact("Some work was done.").saveIn(box.home);
    assert.match(JSON.parse(hook("SessionStart")).hookSpecificOutput.additionalContext, /Add CSV export/);
  }
});

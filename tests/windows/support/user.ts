import assert from "node:assert/strict";
import { dirname } from "node:path";
import { ROOT } from "../../../tools/compile.ts";
import { claude as claudeElsewhere } from "../../real_hosts/support/claude.ts";
import { mockModel } from "../../real_hosts/support/mock_model.ts";
import { openSession } from "../../real_hosts/support/session.ts";
import { machine, programNamed } from "./machine.ts";

export { codex } from "../../real_hosts/support/codex.ts";

/** Claude Code with PowerShell for its shell. */
export const claude = {
  ...claudeElsewhere,
  steps: { ...claudeElsewhere.steps, shell: (command) => ({ tool: "PowerShell", input: { command } }) },
  prepare: (box, url) => ({ ...claudeElsewhere.prepare(box, url), CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" }),
};

/** A user of Windows: a fresh home with one real host on PATH, and its mock model. */
export function userOf(host) {
  const box = machine();
  const model = mockModel(host.api);
  const program = programNamed(`${host.id}.exe`);
  box.addToPath(dirname(program));
  Object.assign(box.env, host.prepare(box, model.url));
  const place = { cwd: box.project, env: box.env };
  const sessions = [];

  return {
    box,
    /** Takes the host's trust step, if it has one. */
    trust: () => host.trust?.(place),

    /** Adds this repository as a marketplace and installs its plugin. */
    async installPlugin() {
      for (
        const args of [["plugin", "marketplace", "add", ROOT], [
          ...host.installPlugin,
          "prep-compact@prep-compact",
        ]]
      ) {
        const { status, stdout, stderr } = await box.run([program, ...args]);
        assert.equal(status, 0, stdout + stderr);
      }
      await host.trust?.(place);
    },

    /** Starts a new session. */
    async open() {
      sessions.push(await openSession({ host, model, place }));
      return sessions.at(-1);
    },

    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map((session) => session.quit()));
      await model.close();
      box[Symbol.dispose]();
    },
  };
}

import assert from "node:assert/strict";
import { join } from "node:path";
import { HOOK_FILES, ourHooks } from "../setup/machine.ts";
import { placeSession } from "../setup/session.ts";

/** Asserts that both hosts' hooks point at this binary, that `doctor` is content and that it drafts. */
export function assertWorking(box, binary = box.installed) {
  for (const file of Object.values(HOOK_FILES)) {
    const hooks = ourHooks(join(box.home, file));
    assert.ok(hooks.length > 0, `no hooks in ${file}`);
    for (const hook of hooks) assert.ok(hook.command.includes(binary), hook.command);
  }
  const { session_id } = placeSession(box);
  const doctor = box.run(["doctor"], { binary });
  assert.equal(doctor.status, 0, doctor.stdout + doctor.stderr);
  assert.match(box.out(["--session", session_id], { binary }), /^\/compact goal: .*CSV export.*export\.ts/);
}

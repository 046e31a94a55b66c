import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { briefIn, section } from "../../real_hosts/support/brief.ts";
import { runSkill } from "../../real_hosts/support/skill.ts";
import { assertHolds } from "../../real_hosts/support/text.ts";
import { serveRelease } from "./release.ts";
import { userOf } from "./user.ts";

const PIN = "leave the café’s 価格 table alone";
/** As Notepad might save it. */
const SETTINGS = '{\r\n\t"description": "José’s",\r\n\t"hooks": { "Stop": [] }\r\n}';

/** Pins a rule, changes a file, fails a check and compacts. Resolves to the brief that the model then gets. */
async function work(session, { host, box }) {
  // Only a PowerShell that really ran can have done the sum.
  box.write("shop/test.ps1", '"FAIL: the total is off by $(40 + 2) cents"; exit 1');
  const steps = [host.steps.create(join(box.project, "src/cart.js")), {
    ...host.steps.shell(".\\test.ps1"),
    tokens: host.tokens.full,
  }];
  const { requests, request } = await session.prompt(`pin: ${PIN}\nRework the checkout.`, steps);
  assert.ok(requests.some(({ summarizes }) => summarizes), "the host did not compact");
  return briefIn(request);
}

function assertRestored(brief) {
  assertHolds(section(brief, "Pinned"), PIN);
  assertHolds(section(brief, "Changed files"), "- src/cart.js");
  assertHolds(section(brief, "Checks"), "`.\\test.ps1`: failed", "off by 42 cents");
}

/** Asserts that `doctor` finds nothing amiss, and has seen a hook run. */
async function assertGreen(box) {
  const { status, stdout } = await box.run([box.installed, "doctor"]);
  assert.deepEqual(stdout.trim().split("\n").filter((line) => !line.startsWith("ok ")), []);
  assert.match(stdout, /last ran: .*SessionStart/);
  assert.equal(status, 0);
}

/** Registers the tests that each real host must pass. `more` adds steps on the installed machine. */
export function testHost(host, more) {
  Deno.test(`${host.name}: from install.ps1 to uninstall`, async (t) => {
    await using user = userOf(host);
    const { box } = user;
    box.write(host.hooksFile, SETTINGS);
    await using release = serveRelease();
    const { stdout } = await box.powershell(release.command);
    assertHolds(stdout, `${host.name}: installed`, `as ${box.installed}`);
    await user.trust();
    const session = await user.open();
    let brief = "";

    await t.step("a pin, a changed file and a failed check come back after a compaction", async () => {
      assertRestored(brief = await work(session, { host, box }));
      assert.ok(existsSync(join(box.state, `handoff-${session.id}.json`)));
    });
    await t.step("the brief's recall line runs in the agent's PowerShell", async () => {
      const [, command] = brief.match(/run: (.+ recall .*?)WORDS/);
      assertHolds(await session.shell(`${command}total`), "off by 42 cents");
    });
    await t.step("the skill gets the facts", async () => {
      assertHolds(await runSkill(session, host), "src/cart.js");
    });
    await more(t, { user, session });
    await session.quit();
    await t.step("doctor is green", () => assertGreen(box));
    await t.step("uninstall gives the settings back byte for byte", async () => {
      assertHolds(JSON.stringify(JSON.parse(box.read(host.hooksFile)).hooks), "prep-compact.exe");
      await box.out(["uninstall"]);
      assert.equal(box.read(host.hooksFile), SETTINGS);
      const left = readdirSync(join(box.home, `.${host.id}`), { recursive: true });
      assert.deepEqual(left.filter((name) => /prep-compact(?:-backup|-gate|\\|$)/.test(name)), []);
    });
    await t.step("with the hooks taken away, the same checks fail", async () => {
      await assert.rejects(work(await user.open(), { host, box }), /no brief reached the model/);
      await assert.rejects(assertGreen(box), /no hooks are installed/);
    });
  });

  Deno.test(`${host.name}: the plugin restores, and its skill gets the facts`, async () => {
    await using user = userOf(host);
    const { box } = user;
    await box.placeBinary();
    await user.installPlugin();
    const session = await user.open();
    assertRestored(await work(session, { host, box }));
    assertHolds(await runSkill(session, host, host.pluginSkill), "src/cart.js");
    await assertGreen(box);
  });
}

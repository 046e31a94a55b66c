import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PROVIDER = fileURLToPath(new URL("provider.ts", import.meta.url));
const EVENTS = ["PreCompact", "PostCompact", "SessionStart"];

export const PIN = "leave the legacy tables alone";
/** Tool output early in the work: in a request exactly when the old history is. */
export const OLD_OUTPUT = "42-apples";
export const PROVIDER_SUMMARY = "The provider's account of the work.";

const rowsOf = (text) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));

/** Installs beside another tool's hooks, starts a session with some history and returns handles on the gate. */
export async function gatedSession(user, host, installArguments = []) {
  const { box } = user;
  const [hookLog, providerLog] = ["hooks.jsonl", "provider.jsonl"].map((name) => box.write(name, ""));
  const logger = [{ hooks: [{ type: "command", command: `printf '%s\\n' "$(cat)" >> '${hookLog}'` }] }];
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, logger]));
  if (host.hooksFile) box.write(host.hooksFile, JSON.stringify({ hooks }));
  await user.install(...installArguments);

  const session = await user.open();
  await session.prompt(`pin: ${PIN}\nRework the checkout.`, [
    host.steps.create(join(user.project, "cart.js")),
  ]);
  await session.shell("echo $((6 * 7))-apples; seq 2000");
  await session.chat(6);

  const receipts = () => box.json(["receipts", "--session", session.id, "--json"]).receipts;
  return {
    session,
    receipts,

    /** Configures the test provider with one of its behaviours. */
    provide(behaviour, on_failure) {
      const command = [Deno.execPath(), "run", "-A", "--no-config", PROVIDER, behaviour, providerLog];
      box.configure({ provider: { command, on_failure, timeout_ms: behaviour === "hang" ? 300 : 20_000 } });
    },

    /** What the provider was sent. */
    proposals: () => rowsOf(box.read("provider.jsonl")),

    /** The hooks that the host fired around compactions, in order. */
    hookOrder: () =>
      rowsOf(box.read("hooks.jsonl")).filter(({ source = "compact" }) => source === "compact")
        .map((payload) => payload.hook_event_name),

    /** Asserts that the session has these receipts and no others, comparing the fields given. */
    assertReceipts(...expected) {
      const actual = receipts().map((receipt, index) =>
        Object.fromEntries(Object.keys(expected[index] ?? expected[0]).map((key) => [key, receipt[key]]))
      );
      assert.deepEqual(actual, expected);
    },
  };
}

/** A trigger as receipts name it. */
export const receiptTrigger = (trigger) => trigger === "manual" ? "manual" : "auto";

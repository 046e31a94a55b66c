import type { Receipt } from "../../model/gate.ts";
import { updateRecord } from "../../session/update_record.ts";
import { locate, sessionIdFrom } from "../../session/locate.ts";
import { pendingReceipt, settleReceipt } from "../../session/receipts.ts";
import { fileKey } from "../../store/paths.ts";
import { readReceipts } from "../../store/receipts.ts";
import { roughly } from "../../text/measure.ts";
import { oneLine } from "../../text/plain.ts";
import { named, type ReportOptions, strictSettings } from "../open_session.ts";
import { report } from "../report.ts";

/** Lists a session's receipts. They outlive its transcript. */
export async function receipts(options: ReportOptions): Promise<void> {
  const settings = await strictSettings(options);
  const naming = await named(options);
  const key = options.transcript === undefined
    ? await fileKey(await sessionIdFrom(naming))
    : (await locate(naming)).key;
  try {
    const session = await locate(naming);
    if (session.cached && pendingReceipt(key)) {
      await settleReceipt(session, await updateRecord(session, { quotes: settings.user_quotes, lean: true }));
    }
  } catch (error) {
    if (readReceipts(key).length === 0 && !pendingReceipt(key)) throw error;
  }
  const logged = readReceipts(key);
  const pending = pendingReceipt(key)?.receipt;
  const all = pending && !logged.some(({ id }) => id === pending.id) ? [...logged, pending] : logged;
  report(
    options,
    { receipts: all },
    () => all.map(render).join("\n") || "No hook has seen a compaction of this session.",
  );
}

function render({ time, trigger, provider, outcome, reason, before, after }: Receipt): string {
  const sizes = `${roughly(before.tokens)} -> ${after ? roughly(after.tokens) : "?"} tokens`;
  return oneLine(
    `${time.slice(0, 19)}Z ${trigger}, ${provider ?? "no provider"}: ${outcome} (${reason}), ${sizes}`,
  );
}

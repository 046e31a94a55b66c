import { readFileSync } from "node:fs";
import { BY_HAND } from "../../gate/request.ts";
import { Failure } from "../../model/failure.ts";
import type { Provider } from "../../model/settings.ts";
import { CompactionState } from "../../session/compaction_state.ts";
import { originOf } from "../../session/origin.ts";
import { fileKey } from "../../store/paths.ts";
import { explain, LARGEST_CANDIDATE, type Proposer, proposerOf, runGate } from "../../session/gate.ts";
import { appendReceipt } from "../../store/receipts.ts";
import { statOf } from "../../sys/files.ts";
import { roughly } from "../../text/measure.ts";
import { openSession, type ReportOptions } from "../open_session.ts";
import { report } from "../report.ts";

interface CompactOptions extends ReportOptions {
  candidate?: string;
  provider?: "extractive";
}

function proposerFor({ candidate, provider: name }: CompactOptions, configured?: Provider): Proposer {
  const on_failure = configured?.on_failure ?? "fail-closed";
  if (candidate === undefined) return proposerOf(!name && configured || { name: "extractive", on_failure });
  const stat = statOf(candidate);
  if (!stat || stat.isDirectory()) {
    throw new Failure(`no file '${candidate}' (see: prep-compact schema candidate)`);
  }
  const text = stat.size > LARGEST_CANDIDATE ? undefined : readFileSync(candidate, "utf8");
  return {
    name: "candidate",
    onFailure: on_failure,
    propose: () =>
      Promise.resolve(
        text === undefined ? { end: "flood", text: "the file is over 4 MiB" } : { end: "done", text },
      ),
  };
}

/** Runs the gate by hand. Where the host allows, a valid candidate becomes a new session, unless it is a dry run. */
export async function compact(options: CompactOptions): Promise<void> {
  const { dryRun } = options;
  const { session, settings, reading } = await openSession(options);
  const { withHistory } = await session.host.launcher();
  if (!dryRun && !withHistory) {
    throw new Failure(
      `only ${session.host.title} can replace its history: with a provider installed, type /compact there (or add --dry-run here)`,
    );
  }
  const proposer = proposerFor(options, settings.provider);
  // By hand there is no host to fall back on.
  const ruling = await runGate(
    { session, settings, reading, occasion: BY_HAND },
    dryRun ? proposer : { ...proposer, onFailure: "fail-closed" },
  );
  const { receipt, verdict, request } = ruling;
  let next = "";
  if (!dryRun && withHistory) {
    if (ruling.replacement) {
      const { id, command } = await withHistory(ruling.replacement.kept, originOf(session, reading));
      [receipt.result_id, next] = [id, command.join(" ")];
      const { held } = ruling.replacement;
      if (session.cached) new CompactionState({ ...session, id, key: await fileKey(id) }).begin({ held });
    } else Object.assign(receipt, { outcome: "unchanged", after: receipt.before });
    if (session.cached) appendReceipt(session.key, receipt);
  }

  const { before, after } = receipt;
  const sizes = `${before.items} items (${roughly(before.tokens)} tokens) with ${after?.items} (${
    roughly(after?.tokens ?? 0)
  } tokens)`;
  if (options.json || verdict.reason === "ok") {
    report(options, { receipt, history: verdict.replacement?.items ?? request.items }, () => {
      if (!verdict.replacement) return "The provider left this compaction to the host; nothing changed.";
      return dryRun ? `Valid: it would replace ${sizes}.` : `Replaced ${sizes}. Go on with:\n${next}`;
    });
  }
  if (verdict.reason !== "ok") throw new Failure(`refused, and nothing changed: ${explain(ruling)}`);
}

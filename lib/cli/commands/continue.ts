import { resolve } from "node:path";
import { inventory } from "../../brief/brief.ts";
import type { Host } from "../../hosts/host.ts";
import { ALL_HOSTS, hostNamed } from "../../hosts/hosts.ts";
import { Failure } from "../../model/failure.ts";
import type { Settings } from "../../model/settings.ts";
import { firstBrief } from "../../session/inherit.ts";
import { linkFlag } from "../../session/links.ts";
import { originOf } from "../../session/origin.ts";
import { checkHost } from "../../setup/check_host.ts";
import { fileKey, stateFolder } from "../../store/paths.ts";
import { reachableStat } from "../../sys/files.ts";
import { findProgram } from "../../sys/programs.ts";
import { runInTerminal } from "../../sys/run_in_terminal.ts";
import { tell } from "../../sys/stdio.ts";
import { oneLine } from "../../text/plain.ts";
import { typedLine } from "../../text/typed_line.ts";
import { openSession, type ReportOptions } from "../open_session.ts";
import { report } from "../report.ts";

interface ContinueOptions extends ReportOptions {
  in?: string;
  directory?: string;
  start: boolean;
}

function checkReady(host: Host, { program, directory }: { program: string; directory: string }): void {
  if (!findProgram(program)) {
    throw new Failure(
      `${host.title} is not installed: no '${program}' on PATH (install it, or choose a host with --in)`,
    );
  }
  if (!reachableStat(directory)?.isDirectory()) {
    throw new Failure(
      `the directory '${oneLine(directory)}' is not there (choose another with --directory DIR)`,
    );
  }
}

/** Tells the user what would keep the record from coming back after the new session's compactions. */
async function noteWiring(host: Host, settings: Settings): Promise<void> {
  // Some hosts take a second to tell their version.
  const { installed, wiring } = await checkHost(host, settings, { asksVersion: false });
  if (!installed) {
    tell(
      `prep-compact: not installed in ${host.title}, so nothing will restore the record after a compaction ` +
        `(run: prep-compact install --host ${host.name})`,
    );
  }
  for (const { level, message, fix } of wiring) {
    if (level !== "ok") tell(oneLine(`prep-compact: in ${host.title}, ${message} (${fix})`));
  }
}

/** Starts a new session, of any host, that has an earlier one's record from its first request on. */
export async function continueSession(options: ContinueOptions): Promise<void> {
  const { session, settings, reading } = await openSession(options);
  const host = hostNamed(options.in) ?? session.host;
  const { program, bringsHooks, withRecord } = await host.launcher();
  const origin = originOf(session, reading);
  const { link } = origin;
  const chosen = options.directory === undefined ? undefined : resolve(options.directory);
  const movedTo = chosen === origin.directory ? undefined : chosen;
  const directory = origin.directory = movedTo ?? (origin.directory || process.cwd());
  checkReady(host, { program, directory });

  const record = inventory({ ...reading.handoff, agents: [] }) || "no request yet";
  tell(
    host === session.host
      ? `Continuing ${oneLine(session.id)} in a new session: ${record}.`
      : `${host.title}'s model will get this record from ${session.host.title}: ${record}.\n` +
        "It holds your words and the agent's, paths and commands, less the secrets that were found.",
  );
  if (!bringsHooks) await noteWiring(host, settings);
  const { id, command } = await withRecord(origin, {
    async brief(id) {
      const heir = { host, id, key: await fileKey(id), path: "", cached: false };
      return (await firstBrief(heir, { link, reading, settings, movedTo })).parts.join("\n");
    },
    async awaitStart(id) {
      const flag = linkFlag(await fileKey(id));
      flag.set({ link, movedTo });
      if (!flag.get()) throw new Failure(`cannot write to ${stateFolder()} (prep-compact doctor says why)`);
    },
  });

  if (!options.start || options.json) {
    const line = typedLine(command, directory);
    return report(options, { host: host.name, session_id: id, command, directory }, () => line);
  }
  // Started from an agent's shell, the new session must not pass for that agent's.
  const without = ALL_HOSTS.map(({ sessions }) => sessions.variable);
  const status = await runInTerminal(command, { directory, without });
  if (status !== 0) throw new Failure(`${program} ended with status ${status}`);
}

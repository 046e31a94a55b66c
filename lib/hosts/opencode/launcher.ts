import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { Failure } from "../../model/failure.ts";
import { asList, asRow, asText, parseRow, type Row } from "../../model/json.ts";
import { SKILL_NAME } from "../../model/markup.ts";
import { readText, writeAtomic } from "../../sys/files.ts";
import { folderFrom, inHome } from "../../sys/folders.ts";
import { runBounded } from "../../sys/run_bounded.ts";
import { isBefore } from "../../wiring/read_version.ts";
import type { Launcher } from "../launcher.ts";
import { inScratchFolder } from "./scratch_folder.ts";
import { opencodeVersion } from "./version.ts";

/** A new session, and its one text. */
interface Seed {
  id: string;
  directory: string;
  text: string;
  created: number;
  version: string;
}

const metadata = { source: SKILL_NAME };

/** An id as the host makes them: they sort by time, those of sessions backward. */
function newId(prefix: "ses" | "msg" | "prt"): string {
  const time = BigInt(Date.now()) * 4096n;
  const order = BigInt.asUintN(48, prefix === "ses" ? ~time : time).toString(16).padStart(12, "0");
  return `${prefix}_${order}${randomBytes(7).toString("hex")}`;
}

async function opencode(args: string[], cwd: string): Promise<string> {
  const bounds = { input: "", cwd, env: { PWD: cwd }, timeoutMs: 120_000, maxOutputBytes: 1 << 24 };
  const { end, text } = await runBounded(["opencode", ...args], bounds);
  if (end === "done") return text;
  throw new Failure(
    `opencode ${args.slice(0, 2).join(" ")} failed: ${text} (see that OpenCode starts in ${cwd})`,
  );
}

/** The agent and the model of a new session. Version 1 imports no message without them, and goes on with them. */
async function defaultsIn(directory: string): Promise<Row> {
  const config = parseRow(await opencode(["debug", "config"], directory)) ?? {};
  const state = join(folderFrom("XDG_STATE_HOME") ?? inHome(".local", "state"), "opencode", "model.json");
  const recent = asRow(asList(parseRow(readText(state) ?? "")?.recent)[0]);
  const name = asText(config.model) || (recent.modelID && `${recent.providerID}/${recent.modelID}`) ||
    await opencode(["models"], directory);
  const [, providerID, modelID] = /^([^/\s]+)\/(\S+)/.exec(asText(name)) ?? [];
  if (!modelID) throw new Failure("OpenCode has no model to go on with (choose one there first)");
  return { agent: config.default_agent ?? "build", model: { providerID, modelID } };
}

async function exportOf1({ id: sessionID, directory, text, created, version }: Seed): Promise<Row> {
  const messageID = newId("msg");
  // The host replaces a title of this form after the first prompt.
  const title = `New session - ${new Date(created).toISOString()}`;
  return {
    info: {
      id: sessionID,
      slug: "continued",
      directory,
      title,
      version,
      time: { created, updated: created },
    },
    messages: [{
      info: { id: messageID, sessionID, role: "user", time: { created }, ...await defaultsIn(directory) },
      parts: [{ id: newId("prt"), sessionID, messageID, type: "text", text, synthetic: true, metadata }],
    }],
  };
}

function exportOf2({ id, directory, text, created }: Seed): Row {
  const tokens = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };
  const description = "The record of the earlier session";
  return {
    info: {
      id,
      projectID: "global",
      location: { directory },
      cost: 0,
      tokens,
      time: { created, updated: created },
    },
    messages: [{ id: newId("msg"), type: "synthetic", time: { created }, text, description, metadata }],
  };
}

/** Has OpenCode import a session whose one message is the brief, so that it alone writes to its database. */
export const launcher: Launcher = {
  program: "opencode",
  async withRecord({ directory }, { brief }) {
    const version = await opencodeVersion();
    if (version.number === undefined) throw new Failure(`OpenCode's ${version.unknown.message}`);
    const [id, isFirst] = [newId("ses"), isBefore(version, "2")];
    const seed = { id, directory, text: await brief(id), created: Date.now(), version: version.number };
    await inScratchFolder(async (folder) => {
      const file = join(folder, "session.json");
      writeAtomic(file, JSON.stringify(isFirst ? await exportOf1(seed) : exportOf2(seed)));
      await opencode(
        isFirst ? ["import", file] : ["session", "import", "--standalone", file],
        directory,
      );
    });
    return { id, command: ["opencode", "--session", id] };
  },
};

import { basename, isAbsolute, join } from "node:path";
import { asText } from "../../model/json.ts";
import { listFolder } from "../../sys/files.ts";
import { folderFrom, inHome } from "../../sys/folders.ts";
import { LINE_FILES } from "../line_files.ts";
import type { Sessions } from "../sessions.ts";
import { piHome } from "./home.ts";
import { piSettings } from "./settings.ts";

/** The one folder for all sessions, if the user has named one. */
export function chosenFolder(): string | undefined {
  const setting = asText(piSettings().sessionDir).replace(/^~(?=[\\/])/, () => inHome());
  return folderFrom("PI_CODING_AGENT_SESSION_DIR") ?? (isAbsolute(setting) ? setting : undefined);
}

function list(): string[] {
  const root = join(piHome(), "sessions");
  const folders = new Set([...listFolder(root).map(({ name }) => join(root, name)), chosenFolder() ?? root]);
  return [...folders].flatMap((folder) =>
    listFolder(folder).filter(({ name }) => name.endsWith(".jsonl")).map(({ name }) => join(folder, name))
  );
}

/** pi's sessions: `sessions/--<directory>--/<time>_<id>.jsonl`. */
export const sessions: Sessions = {
  variable: "PI_SESSION_ID",
  storage: LINE_FILES,
  list,
  // pi writes a name once, so it may stand anywhere.
  async titleOf({ path }) {
    let name = "";
    await LINE_FILES.read(path, {
      holding: { texts: ['"session_info"'] },
      onRow: (row) => void (name = row.type === "session_info" ? asText(row.name) : name),
    });
    return name;
  },
  // The agent's shell is told its file, wherever that is.
  find: (id) =>
    id === process.env.PI_SESSION_ID && process.env.PI_SESSION_FILE ||
    list().find((path) => basename(path).replace(/^[^_]*_/, "") === `${id}.jsonl`),
  ancestor: ({ id, path = "", end }) =>
    Promise.resolve({ id, path: LINE_FILES.extentOf(path) ? path : sessions.find(id), end }),
  delegates: () => Promise.resolve([]),
};

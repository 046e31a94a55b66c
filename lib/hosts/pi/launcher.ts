import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { SKILL_NAME } from "../../model/markup.ts";
import { writeAtomic } from "../../sys/files.ts";
import type { Launcher } from "../launcher.ts";
import { piHome } from "./home.ts";
import { FORMAT } from "./rows.ts";
import { chosenFolder } from "./sessions.ts";

/** Writes a new session's file as pi would, with the brief as an extension's message. */
export const launcher: Launcher = {
  program: "pi",
  async withRecord({ directory: cwd }, { brief }) {
    const [id, timestamp] = [randomUUID(), new Date().toISOString()];
    const rows = [{ type: "session", version: FORMAT, id, timestamp, cwd }, {
      type: "custom_message",
      id: id.slice(0, 8),
      parentId: null,
      timestamp,
      customType: SKILL_NAME,
      content: await brief(id),
      display: false,
    }];
    const project = `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`;
    const folder = chosenFolder() ?? join(piHome(), "sessions", project);
    const path = join(folder, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`);
    writeAtomic(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    // By its id, pi would not find it in a project that has a folder of its own for sessions.
    return { id, command: ["pi", "--session", path] };
  },
};

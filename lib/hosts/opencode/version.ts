import { readVersion, type Version } from "../../wiring/read_version.ts";
import { inScratchFolder } from "./scratch_folder.ts";

/** OpenCode's version. Even for that it makes its folders, and fails if it cannot. */
export function opencodeVersion(): Promise<Version> {
  return inScratchFolder((scratch) => {
    const folders = ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, scratch]);
    return readVersion("opencode", { ...Object.fromEntries(folders), TMPDIR: scratch });
  });
}

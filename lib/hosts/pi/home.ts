import { folderFrom, inHome } from "../../sys/folders.ts";

/** pi's configuration folder. */
export function piHome(): string {
  return folderFrom("PI_CODING_AGENT_DIR") ?? inHome(".pi", "agent");
}

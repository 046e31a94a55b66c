import { asText } from "../../model/json.ts";
import { readRows } from "../../sys/read_rows.ts";

/** A session's title: the last that the user gave, else the host's own. The host repeats both as the file grows. */
export async function titleOf({ path }: { path: string }, start = 0): Promise<string | undefined> {
  let [given, made] = ["", ""];
  await readRows(path, {
    start,
    holding: { texts: ['-title"'] },
    onRow(row) {
      if (row.type === "custom-title") given = asText(row.customTitle);
      if (row.type === "ai-title") made = asText(row.aiTitle);
    },
  });
  return given || made || undefined;
}

import { join } from "node:path";
import { parseRow, type Row } from "../../model/json.ts";
import { readText } from "../../sys/files.ts";
import { piHome } from "./home.ts";

/** The user's settings of pi; none if they cannot be parsed. */
export function piSettings(): Row {
  return parseRow(readText(join(piHome(), "settings.json")) ?? "") ?? {};
}

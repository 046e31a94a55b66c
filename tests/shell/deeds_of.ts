import assert from "node:assert/strict";
import { deedsOf } from "../../lib/shell/deeds.ts";

export const SHOP = "/home/ana/shop";

/** The deeds of a command that ran in the project and, unless told otherwise, succeeded in silence. */
export function ran(command, run = {}) {
  return deedsOf({ command, directory: SHOP, exitCode: 0, output: "", ...run }, run.project ?? SHOP);
}

/** Registers a test of rows `[command, expected, run]`, comparing what `view` makes of each command's deeds. */
export function table(name, view, rows) {
  Deno.test(name, () => {
    const actual = rows.map(([command, , run]) => [command, view(ran(command, run))]);
    assert.deepEqual(actual, rows.map(([command, expected]) => [command, expected]));
  });
}

export const printed = (output) => ({ output });
export const failed = (output = "") => ({ exitCode: 1, output });
export const windows = (run = {}) => ({
  dialect: "powershell",
  directory: "C:\\shop",
  project: "C:\\shop",
  ...run,
});
export const short = (path) => path?.replace(`${SHOP}/`, "").replace(SHOP, ".");

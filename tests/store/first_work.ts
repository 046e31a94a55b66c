/** The session whose record and receipt, as version 0.1.0 stored them, are in `format_1.json`, up to its compaction. */
export const firstWork = (start) =>
  start({ id: "0f0f0f0f-0000-4000-8000-000000000001" }).user("pin: cents only\nAdd tax to the total.")
    .todos({ "Fix the rounding test": "pending" }).edit("src/tax.ts")
    .run("npm test", { exitCode: 1, output: "FAIL rounding" }).reply("Tax is added.");

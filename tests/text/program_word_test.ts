import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { withSlashes } from "../../lib/text/paths.ts";
import { pathInWord, programWord } from "../../lib/text/program_word.ts";

const name = fc.string({ unit: fc.constantFrom(..."aé価 '’“$`!&;#()[]{}%^~=,@+-_"), minLength: 1 });
const names = await fc.sample(fc.array(name, { minLength: 1, maxLength: 3 }), { seed: 1, numRuns: 300 });
const windowsPaths = names.map((parts) => ["C:", ...parts].join("\\"));

Deno.test("the path is found again in its word", () => {
  for (const path of [...windowsPaths, "\\\\files\\a b\\c", ...names.map((parts) => `/${parts.join("/")}`)]) {
    assert.equal(withSlashes(pathInWord(programWord(path))), withSlashes(path));
  }
});

Deno.test("bash reads the word of a Windows path as that path, with forward slashes", () => {
  const script = `printf '%s\\n' ${windowsPaths.map(programWord).join(" ")}`;
  assert.equal(
    execFileSync("bash", ["-c", script], { encoding: "utf8" }),
    `${windowsPaths.join("\n").replaceAll("\\", "/")}\n`,
  );
});

Deno.test("several words name no path", () => {
  for (const line of ["echo C:/a", 'C:/"a b"/c; d', "nice /bin/a", "'/a' '/b'"]) {
    assert.equal(pathInWord(line), undefined);
  }
});

import assert from "node:assert/strict";
import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";

const SHOP = "C:\\Users\\José Home\\shop";

const powershell = (session, command, code = 0) =>
  session.call("PowerShell", { command }).result(
    code ? { output: `Exit code ${code}\n`, isError: true } : {},
  );

const pathsOf = ({ files }) => files.map(({ path }) => path);
const resultsOf = ({ checks }) => checks.map(({ core, status }) => `${core}: ${status}`);

/**
 * Registers the tests that a transcript reads the same wherever it is read; each platform runs them all.
 * `read` resolves to what a command of the binary prints for a session.
 */
export function testPlatforms(read) {
  const recordOf = async (session) => JSON.parse(await read("handoff", session));

  Deno.test("a file of Windows stands once in the record, however it is spelled", async () => {
    const session = claude({ cwd: SHOP }).user("Rework the cart.")
      .edit("src/cart.ts")
      .edit("c:/users/josé home/shop/SRC/cart.ts")
      .edit(`\\\\?\\${SHOP}\\src\\cart.ts`)
      .edit("/c/Users/José Home/shop/src/cart.ts")
      .run("echo a >> '/c/Users/José Home/shop/lib/../src/cart.ts'")
      .run("cd /c/Users && echo a >> 'José Home/shop/src/cart.ts'")
      .run("cd /tmp && echo a >> '/c/Users/José Home/shop/src/cart.ts' && echo a > scratch.txt")
      .run("echo a >> ~/shop/src/cart.ts")
      .run("cd /d && echo a > notes.md");
    powershell(session, "'a' >> .\\src\\cart.ts; 'a' >> '\\Users\\José Home\\shop\\src\\cart.ts'");
    assert.deepEqual(pathsOf(await recordOf(session)), [`${SHOP}\\src\\cart.ts`, "D:\\notes.md"]);
  });

  Deno.test("a check that failed in PowerShell is settled by its pass in Git Bash", async () => {
    const session = powershell(claude({ cwd: SHOP.replace("C", "c") }).user("Fix it."), "npm test", 1);
    assert.deepEqual(resultsOf(await recordOf(session)), ["npm test: failed"]);
    session.run("cd '/c/Users/José Home/shop' && npm test");
    assert.deepEqual(resultsOf(await recordOf(session)), ["npm test: passed"]);
    assert.match(await read("brief", session), /^- `npm test`: passed$/m);
  });

  Deno.test("a share has one spelling too", async () => {
    const session = claude({ cwd: "\\\\files\\team\\shop" }).user("Fix it.").edit("a.ts")
      .edit("\\\\?\\UNC\\files\\team\\shop\\a.ts").run("echo a >> //files/team/shop/a.ts");
    assert.deepEqual(pathsOf(await recordOf(session)), ["\\\\files\\team\\shop\\a.ts"]);
  });

  Deno.test("elsewhere, /c is a folder like any other, and case and backslashes count", async () => {
    const session = claude({ cwd: "/c/shop" }).user("Fix it.").edit("a.ts").edit("A.ts").edit("b\\c.ts")
      .run("cd /d/site && echo a > ../e.ts");
    assert.deepEqual(pathsOf(await recordOf(session)), [
      "/c/shop/a.ts",
      "/c/shop/A.ts",
      "/c/shop/b\\c.ts",
      "/d/e.ts",
    ]);
  });

  for (const [cwd, separator] of [[SHOP, "\\"], ["/home/dev/shop", "/"]]) {
    Deno.test(`the brief of a session in ${cwd} has short paths`, async () => {
      for (const start of [claude, codex]) {
        const session = start({ cwd }).user("Fix it.").edit(`src${separator}cart.ts`)
          .run("cd web && npm test", { exitCode: 1, output: "1 failing" });
        const brief = await read("brief", session);
        assert.match(brief, /^- src\/cart\.ts$/m);
        assert.match(brief, /^- `cd web && npm test`: failed/m);
      }
    });
  }
}

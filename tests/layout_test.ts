import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ALL_HOSTS } from "../lib/hosts/hosts.ts";
import { ROOT } from "../tools/compile.ts";

const LIB = join(ROOT, "lib");
const LAYERS = [
  ["cli"],
  ["hooks", "setup"],
  ["session"],
  ["store"],
  ["hosts"],
  ["wiring"],
  ["gate", "audit"],
  ["brief", "search"],
  ["story"],
  ["record"],
  ["shell"],
  ["text"],
  ["sys"],
  ["model"],
];
const PURE = ["gate", "audit", "brief", "search", "story", "record", "shell", "text"];

const folderOf = (path) => path.split("/")[0];
const depthOf = (path) => LAYERS.findIndex((layer) => layer.includes(folderOf(path)));

const files = readdirSync(LIB, { recursive: true }).filter((file) => file.endsWith(".ts"));
/** Static and dynamic imports alike; a relative target is given from lib/. */
const imports = files.flatMap((file) =>
  [...readFileSync(join(LIB, file), "utf8").matchAll(/(?:\bfrom |^import |\bimport\(\s*)"([^"\s]+)"/gm)]
    .map(([, target]) => ({ file, target: target.startsWith(".") ? join(dirname(file), target) : target }))
);

Deno.test("every folder of lib/ has its layer", () => {
  assert.deepEqual([...new Set(files.map(folderOf))].sort(), LAYERS.flat().sort());
});

Deno.test("imports point down the layers only", () => {
  const crossing = imports.filter(({ file, target }) =>
    depthOf(target) !== -1 && folderOf(file) !== folderOf(target)
  );
  assert.ok(crossing.length > 0);
  assert.deepEqual(crossing.filter(({ file, target }) => depthOf(target) <= depthOf(file)), []);
});

Deno.test("the pure layers reach neither the disk nor another process", () => {
  const impure = /^(?:node:(?:fs|child_process)|sys\/)/;
  assert.deepEqual(
    imports.filter(({ file, target }) => PURE.includes(folderOf(file)) && impure.test(target)),
    [],
  );
});

const HOST_FOLDERS = readdirSync(join(LIB, "hosts"), { withFileTypes: true }).filter((entry) =>
  entry.isDirectory()
)
  .map(({ name }) => name);

Deno.test("only the list of hosts imports from a host's folder, and it has them all", () => {
  const ownerOf = (path) => HOST_FOLDERS.find((name) => path.startsWith(`hosts/${name}/`));
  const entering = imports.filter(({ file, target }) => ownerOf(target) && ownerOf(target) !== ownerOf(file));
  assert.deepEqual(
    entering.map(({ file, target }) => `${file} ${target}`).sort(),
    HOST_FOLDERS.map((name) => `hosts/hosts.ts hosts/${name}/host.ts`).sort(),
  );
});

Deno.test("no code outside lib/hosts/ names a host or one of its tools, or tests for one", () => {
  const names = ALL_HOSTS.flatMap(({ name, title }) => [name, title]).join("|");
  const naming = new RegExp(`(?<!\\p{L})(?:${names})(?!\\p{L})|host\\.name [!=]== ["'\`]`, "iu");
  const tools =
    /ExitPlanMode|AskUserQuestion|TodoWrite|TaskOutput|exec_command|update_plan|spawn_agent|FINAL_ANSWER/;
  const outside = [...files.filter((file) => folderOf(file) !== "hosts"), "../main.ts"];
  assert.deepEqual(
    outside.filter((file) =>
      [naming, tools].some((pattern) => pattern.test(readFileSync(join(LIB, file), "utf8")))
    ),
    [],
  );
});

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../tools/compile.ts";

const LIB = join(ROOT, "lib");
const LAYERS = [
  ["cli"],
  ["hooks", "setup"],
  ["session"],
  ["store"],
  ["hosts"],
  ["wiring"],
  ["gate"],
  ["brief"],
  ["record"],
  ["text"],
  ["sys"],
  ["model"],
];
const PURE = ["gate", "brief", "record", "text"];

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

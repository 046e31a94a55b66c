import { renameSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { BINARY, compile } from "./compile.ts";

// Hooks may be running the old binary, so the new one takes its place with one rename.
const fresh = join(dirname(BINARY), `${process.pid}-${basename(BINARY)}`);
compile({ entry: "main.ts", outfile: fresh });
renameSync(fresh, BINARY);
console.error(`Built dist/${basename(BINARY)} (${(statSync(BINARY).size / 1e6).toFixed(1)} MB)`);

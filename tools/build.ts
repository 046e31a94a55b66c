import { renameSync, statSync } from "node:fs";
import process from "node:process";
import { BINARY, compile } from "./compile.ts";

// Hooks may be running the old binary, so the new one takes its place with one rename.
const fresh = `${BINARY}-${process.pid}`;
compile({ entry: "main.ts", outfile: fresh });
renameSync(fresh, BINARY);
console.error(`Built dist/prep-compact (${(statSync(BINARY).size / 1e6).toFixed(1)} MB)`);

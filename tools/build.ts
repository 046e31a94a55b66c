import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { compile, ROOT } from "./compile.ts";

// Hooks may be running the old binary, so the new one takes its place with one rename.
const binary = join(ROOT, "dist/prep-compact");
const fresh = `${binary}-${process.pid}`;
compile({ entry: "main.ts", outfile: fresh });
renameSync(fresh, binary);
console.error(`Built dist/prep-compact (${(statSync(binary).size / 1e6).toFixed(1)} MB)`);

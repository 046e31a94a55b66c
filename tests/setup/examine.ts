import assert from "node:assert/strict";
import { snapshot } from "./snapshot.ts";

/** Runs `doctor`, which must write nothing, give a fix for each fault, and fail exactly when there is an error. */
export function examine(box, options) {
  const before = snapshot(box.root);
  const { status, stdout } = box.run(["doctor", "--json"], options);
  assert.deepEqual(snapshot(box.root), before);
  const { findings } = JSON.parse(stdout);
  assert.equal(status, findings.some(({ level }) => level === "error") ? 1 : 0);
  assert.deepEqual(findings.filter(({ level, fix }) => level !== "ok" && !fix), []);
  return findings.map(({ level, message }) => `${level}: ${message}`).join("\n");
}

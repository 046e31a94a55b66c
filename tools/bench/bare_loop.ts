// The least that reading a transcript can cost: split it into lines and parse each one.
import { Buffer } from "node:buffer";
import { openSync, readSync } from "node:fs";
import process from "node:process";

const file = openSync(process.argv[2]!, "r");
let buffer = Buffer.allocUnsafe(1 << 20);
let held = 0;
let rows = 0;
for (let read; (read = readSync(file, buffer, held, buffer.length - held, null)) > 0;) {
  const chunk = buffer.subarray(0, held + read);
  let from = 0;
  for (let to; (to = chunk.indexOf(10, from)) !== -1; from = to + 1) {
    if (JSON.parse(chunk.toString("utf8", from, to))) rows++;
  }
  if (chunk.length - from === buffer.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
  held = chunk.copy(buffer, 0, from);
}
console.log(rows);

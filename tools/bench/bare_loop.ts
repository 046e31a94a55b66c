// The least that reading transcripts can cost: split them into lines and parse each one.
import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import process from "node:process";

let buffer = Buffer.allocUnsafe(1 << 20);
let rows = 0;
for (const path of process.argv.slice(2)) {
  const file = openSync(path, "r");
  for (let read, held = 0; (read = readSync(file, buffer, held, buffer.length - held, null)) > 0;) {
    const chunk = buffer.subarray(0, held + read);
    let from = 0;
    for (let to; (to = chunk.indexOf(10, from)) !== -1; from = to + 1) {
      if (JSON.parse(chunk.toString("utf8", from, to))) rows++;
    }
    if (chunk.length - from === buffer.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
    held = chunk.copy(buffer, 0, from);
  }
  closeSync(file);
}
console.log(rows);

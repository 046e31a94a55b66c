import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { redact, scrubPin } from "../../lib/text/redact.ts";
import { seeded } from "../../tools/sessions/random.ts";

const random = seeded("key blocks");
const armour = (edge, kind = `EC PRIVATE ${"KEY"}`) => `-----${edge} ${kind}-----`;
const bodyOf = (bytes) => Buffer.from(random.hex(bytes * 2), "hex").toString("base64").match(/.{1,64}/g);
const blockOf = (body, kind) => [armour("BEGIN", kind), ...body, armour("END", kind)];
const each = (write) => (lines) => lines.map(write).join("\n");

const WRITINGS = {
  "a file with CRLF": (lines) => lines.join("\r\n"),
  "a diff's added lines": each((line) => `+${line}`),
  "a diff's removed lines": each((line) => `-${line}`),
  "grep's output": each((line, n) => `deploy/keys/id_ecdsa:${n + 1}:${line}`),
  "cat -n's output": each((line, n) => `     ${n + 1}\t${line}`),
  "a log": each((line) => `2027-01-04T10:00:00.123Z [INFO] app-7f9c: ${line}`),
  "a JSON log": each((line) => JSON.stringify({ msg: line, level: "info" })),
  "YAML": (lines) => `key: |\n  ${lines.join("\n  ")}\nport: 22`,
  "JSON": (lines) => JSON.stringify({ pem: lines.join("\n") }),
  "JSON within JSON": (lines) => JSON.stringify(JSON.stringify({ pem: lines.join("\n") })),
  "JSON with escaped slashes": (lines) => JSON.stringify(lines.join("\n")).replaceAll("/", "\\/"),
  "string literals": each((line) => `  "${line}\\n" +`),
  "one line": (lines) => lines.join(" "),
  "a block with headers": ([first, ...rest]) => [first, "Proc-Type: 4,ENCRYPTED", "", ...rest].join("\n"),
};

for (const [name, write] of Object.entries(WRITINGS)) {
  Deno.test(`a private key goes from ${name}, also with either end cut off`, () => {
    for (const bytes of [48, 103, 121, 400]) {
      const body = bodyOf(bytes);
      const block = blockOf(body);
      for (const lines of [block, block.slice(0, -1), block.slice(1)]) {
        const left = redact(write(lines));
        assert.deepEqual(body.join("").match(/.{6}/g).filter((piece) => left.includes(piece)), [], left);
        assert.equal(redact(left), left);
        assert.equal(scrubPin(write(lines)), left);
      }
    }
  });
}

Deno.test("the lines around a key keep their own starts", () => {
  const block = blockOf(bodyOf(121));
  assert.equal(redact(`pin: a\n${block.join("\n")}\npin: b`), "pin: a\n[redacted]\npin: b");
  assert.equal(redact(`pin: use ${block.join("\n")} or not`), "pin: use [redacted]\n[redacted] or not");
  assert.equal(
    redact(block.toSpliced(2, 0, "pin: use tabs").join("\n")),
    "[redacted]\npin: use tabs\n[redacted]",
  );
});

Deno.test("the words after a cut-off key stay", () => {
  const words = `\nWhy does loadPrivateKeyFromDisk fail since ${random.hex(40)}?`;
  assert.equal(redact(blockOf(bodyOf(96)).slice(0, -1).join("\n") + words), `[redacted]${words}`);
});

Deno.test("a certificate next to a key stays", () => {
  const certificate = blockOf(bodyOf(121), "CERTIFICATE").join("\n");
  const key = blockOf(bodyOf(121)).join("\n");
  assert.equal(
    redact(`${certificate}\n${key}\n${certificate}`),
    `${certificate}\n[redacted]\n${certificate}`,
  );
});

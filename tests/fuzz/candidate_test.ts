import assert from "node:assert/strict";
import { proposeExtractive } from "../../lib/gate/extractive/propose.ts";
import { buildReceipt, outcomeOf } from "../../lib/gate/receipt.ts";
import { validate } from "../../lib/gate/validate.ts";
import { ReceiptSchema } from "../../lib/model/gate.ts";
import { ItemSchema } from "../../lib/model/item.ts";
import { seeded } from "../../tools/sessions/random.ts";
import { fuzz } from "./fuzz.ts";
import { assertSatisfies, readSession, requestFor } from "./in_process.ts";
import { mutateBytes, mutateJson } from "./mutate.ts";
import { randomSession } from "./random_session.ts";

const exchanges = Array.from({ length: 12 }, (_, n) => {
  const reading = readSession(randomSession(seeded(`${n}`), { steps: 25, longest: 300 }));
  const request = requestFor(reading);
  return { request, candidate: proposeExtractive(request, reading) };
});

fuzz("a damaged candidate gets a verdict and a valid receipt", { cases: 1500 }, (random) => {
  const { request, candidate } = random.pick(exchanges);
  const output = random.next() < 0.3
    ? mutateBytes(JSON.stringify(candidate), random).toString()
    : JSON.stringify(mutateJson(candidate, random, random.between(1, 3)));
  const verdict = validate(output, request);
  const outcome = outcomeOf(verdict, "fallback");
  const proceedings = { verdict, outcome, provider: "p", ordinal: 0, started: 0, ended: 0 };
  assertSatisfies(ReceiptSchema, buildReceipt(request, proceedings));
  assert.equal(verdict.replacement !== undefined, verdict.reason === "ok" && verdict.decision === "replace");
  for (const item of verdict.replacement?.items ?? []) assertSatisfies(ItemSchema, item);
});

import { toJsonSchema } from "@valibot/to-json-schema";
import { CandidateSchema, GateRequestSchema, ReceiptSchema } from "../../model/gate.ts";
import { HandoffSchema } from "../../model/handoff.ts";
import { ConfigSchema } from "../../model/settings.ts";
import { printJson } from "../report.ts";

const SCHEMAS = {
  request: GateRequestSchema,
  candidate: CandidateSchema,
  receipt: ReceiptSchema,
  handoff: HandoffSchema,
  config: ConfigSchema,
};

/** Prints the JSON Schema that a validator stands for. A check in code has no counterpart there. */
export function schema(name: keyof typeof SCHEMAS): void {
  printJson(toJsonSchema(SCHEMAS[name], { ignoreActions: ["check"] }));
}

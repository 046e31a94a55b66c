import { asText } from "../../model/json.ts";
import type { Format } from "../format.ts";
import defer * as reading from "./reader.ts";
import { gaugeOf, isHeader } from "./rows.ts";

/** pi's sessions, formats 1 to 3. */
export const format: Format = {
  headOf: (row) => isHeader(row) ? { id: asText(row.id) } : undefined,
  // Every row is a link in the tree.
  isBookkeeping: () => false,
  timeOf: (row) => asText(row.timestamp),
  reader: (setup) => new reading.PiReader(setup),
  gaugeOf,
  marks: { compaction: '"compaction"', usage: '"usage"' },
};

import { asNumber, asRow, asText } from "../../model/json.ts";
import type { Format } from "../format.ts";
import { gaugeOf, messageIn } from "./messages.ts";
import defer * as reading from "./reader.ts";

/** OpenCode's messages, of both versions, after the row that our storage puts first. */
export const format: Format = {
  headOf({ type, session }) {
    const { id, parentID } = asRow(session);
    return type === "opencode" ? { id: asText(id) || undefined, subagent: !!parentID } : undefined;
  },
  isBookkeeping: () => false,
  timeOf(row) {
    const created = asNumber(asRow(asRow(row.info ?? row).time).created);
    return created ? asText(new Date(created).toJSON()) : "";
  },
  reader: (setup) => new reading.OpenCodeReader(setup),
  gaugeOf: (row) => gaugeOf(messageIn(row)),
  marks: { compaction: '"compaction"', usage: '"tokens"' },
};

/** The range from one item to another. */
export const rangeOf = (first, last) => ({ startItemId: first.id, endItemId: last.id });

/** A provider's output with these fields. */
export const answer = (fields) => ({ hookSpecificOutput: { hookEventName: "PreCompact", ...fields } });

/** A candidate that replaces some ranges, and says so truthfully. */
export function replacing({ items, output_budget, control_state }, ranges, summary = "Work went on.") {
  return answer({
    decision: "replace",
    operations: ranges.map((range) => ({ type: "replace_range", ...range, summary })),
    runtime_receipt: {
      input_item_range: rangeOf(items[0], items.at(-1)),
      output_budget,
      dropped_or_merged_item_ranges: structuredClone(ranges),
      ...structuredClone(control_state),
    },
  });
}

/** A candidate that replaces the whole history. */
export const replacingAll = (request, summary) =>
  replacing(request, [rangeOf(request.items[0], request.items.at(-1))], summary);

/** Runs `compact --dry-run` and returns its report with the exit status and the message. */
export function dryRun(box, args) {
  const { status, stdout, stderr } = box.run(["compact", "--dry-run", "--json", ...args]);
  if (!stdout) throw new Error(stderr);
  return { status, stderr, ...JSON.parse(stdout) };
}

/** A saved session's request, and a function that has the binary judge a candidate for it. */
export function atGate(box, session) {
  const select = ["--transcript", session.saveIn(box.home)];
  const judge = (candidate) => {
    const text = typeof candidate === "string" ? candidate : JSON.stringify(candidate);
    return dryRun(box, [...select, "--candidate", box.write("candidate.json", text)]);
  };
  return { select, request: box.json(["items", ...select]), judge };
}

import { asList, asNumber, asRow, asText, type Row } from "../model/json.ts";
import { freshCursor } from "./progress.ts";

/** A stored handoff of format 1, which held its requests itself, as format 2 has it with its story unsaved. */
export function fromFormat1({ fold: _fold, cursor: saved, requests, compactions, ...state }: Row): Row {
  const cursor = asRow(saved);
  const { inode, ...seal } = asRow(cursor.seal);
  const windows = asList(cursor.windows).map(asRow);
  const bases = asList(cursor.bases).map(asRow);
  // Their positions were not kept. These keep their order, and lie before any that a rewind can reach.
  const story = asList(requests).map((request, index, all) => ({
    who: "user",
    ...asRow(request),
    at: index - all.length,
    step: 0,
  }));
  const { host, session_id: session } = state;
  const { first, reply } = asRow(state.turn);
  const lastWords = asText(reply) ? [{ who: "agent", text: reply, id: "", at: -0.5 }] : [];
  const changes = asList(state.files).map(asRow).filter(({ action }) => action !== "read");
  return {
    ...state,
    story: [...story, ...lastWords],
    turn_at: Math.min(-0.5, asNumber(first) - story.length),
    changed_step: changes.reduce((latest, { step }) => Math.max(latest, asNumber(step)), 0),
    compactions: asList(compactions).map((compaction, index) => {
      const { start: from = 0, end: at = 0 } = windows[index] ?? {};
      return { ...asRow(compaction), id: "", from, at, step: 0 };
    }),
    cursor: {
      ...freshCursor(),
      offset: cursor.offset,
      bases: bases.map((base) => ({ host, session, ...base })),
      dead: cursor.dead,
      memo: cursor.memo,
      saved: { ledger: asNumber(cursor.ledger), bytes: 0, lines: 0 },
      seal: { identity: inode, ...seal },
      opening: bases.length === 0 && story[0] ? { request: asText(asRow(story[0]).id) } : undefined,
      quotes: cursor.quotes,
      build: "",
    },
  };
}

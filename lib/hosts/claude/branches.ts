import { asText, type Row } from "../../model/json.ts";
import type { Ledger } from "../../record/ledger.ts";
import { hash } from "../../text/hash.ts";

/** Where in the tree of rows the reading stands. All ids are hashed. */
export interface Branches {
  /** The newest rows, oldest first. */
  recent: number[];
  /** The rows since the last message on this branch: any of them can be a prompt's parent. */
  lead: number[];
  /** Whether the lead hangs off something older than the newest row. */
  forked: boolean;
  /** Whether any row has named a parent. Where none does, as in an export, prompts are not all siblings. */
  linked: boolean;
  /** The rows that the latest boundary kept. A fork writes them again after it. */
  kept?: number[];
}

const RECENT = 48;
const LEAD = 8;

/** Sets the keys of prompts' parents apart from the keys of rows. */
const forkKey = (id: number): number => -1 - id;

/**
 * Takes the next row into the tree. Returns false for one that was seen before, as when a fork
 * replays its parent. The ledger is only asked about rows that do not follow a recent one.
 */
export function admit(
  tree: Branches,
  row: Row,
  place: { ledger: Ledger; offset: number; overlaps?: boolean },
): boolean {
  if (typeof row.uuid !== "string") return true;
  const id = hash(row.uuid);
  const link = row.parentUuid ?? row.logicalParentUuid;
  const root = row.parentUuid === null && row.isSidechain !== true
    ? `root:${asText(row.sessionId)}`
    : row.uuid;
  const parent = hash(asText(link) || root);
  if (tree.recent.includes(id)) return false;
  const mayRepeat = place.overlaps || !tree.recent.includes(parent) || tree.kept?.includes(id);
  if (mayRepeat && place.ledger.get(id) !== undefined) return false;
  place.ledger.set(id, place.offset);
  if (link) tree.linked = true;

  if (tree.recent.at(-1) !== parent) {
    tree.lead = [parent];
    tree.forked = true;
  }
  if (tree.recent.push(id) > RECENT) tree.recent.shift();
  if (tree.lead.push(id) > LEAD) tree.lead.splice(1, 1);
  return true;
}

/** Notes that the newest row is a message: what follows can no longer be a sibling of an earlier prompt. */
export function passMessage(tree: Branches): void {
  tree.lead = tree.recent.slice(-1);
  tree.forked = false;
}

/**
 * Notes that the newest row is a prompt. A rewind has no marker: it shows as a prompt that hangs off
 * the same row as an earlier one. Returns that earlier prompt's offset.
 */
export function passPrompt(
  tree: Branches,
  { ledger, offset }: { ledger: Ledger; offset: number },
): number | undefined {
  const parents = tree.lead.slice(0, -1);
  const earlier = tree.linked && tree.forked && parents[0] !== undefined
    ? ledger.get(forkKey(parents[0]))
    : undefined;
  for (const parent of parents) ledger.set(forkKey(parent), offset);
  passMessage(tree);
  return earlier;
}

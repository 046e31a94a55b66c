import { type Compacted, type Entry, isSaid, type Message, type Said } from "../model/entry.ts";
import type { Row } from "../model/json.ts";

/** Follows what the model sees, entry by entry and through compactions. */
export class LiveHistory {
  messages: Message[] = [];
  /** The latest compaction. */
  compaction?: Compacted;
  readonly #positions = new Map<Message | undefined, number>();
  #reasoning: { tokens: number; rows: Row[] } = { tokens: 0, rows: [] };
  /** Whether the messages at the front were kept by a compaction whose summary is still to go before them. */
  #awaitsSummary = false;

  /** Takes in the next entry, with the row that it is from and that row's position. */
  add(entry: Entry, { row, at }: { row: Row; at: number }): void {
    if (entry.kind === "reasoning") {
      this.#reasoning.tokens += entry.tokens;
      this.#reasoning.rows.push(row);
    } else if (entry.kind === "compaction") {
      const keeps = new Set<number | undefined>(entry.keeps);
      const { keepsFrom = Infinity } = entry;
      this.messages = entry.history ?? this.messages.filter((message) => {
        const position = this.#positions.get(message);
        return keeps.has(position) || (position ?? -1) >= keepsFrom && message.entries[0]?.kind !== "summary";
      });
      this.compaction = entry;
      this.#awaitsSummary = keeps.size > 0 || keepsFrom < at;
      this.#reasoning = { tokens: 0, rows: [] };
    } else if (entry.kind === "cleared") {
      this.messages = [];
      this.compaction = undefined;
    } else if (isSaid(entry) && !entry.unseen) this.#show(entry, { row, at });
  }

  #show(entry: Said, { row, at }: { row: Row; at: number }): void {
    const last = this.messages.at(-1);
    if (last && this.#positions.get(last) === at) return void last.entries.push(entry);
    const { tokens, rows } = this.#reasoning;
    this.#reasoning = { tokens: 0, rows: [] };
    const first = tokens > 0 ? { ...entry, hiddenTokens: (entry.hiddenTokens ?? 0) + tokens } : entry;
    const message = { entries: [first], native: [...rows, row] };
    this.#positions.set(message, at);
    if (entry.kind === "summary" && this.#awaitsSummary) this.messages.unshift(message);
    else this.messages.push(message);
    if (entry.kind === "summary") this.#awaitsSummary = false;
  }
}

/** A history's entries, in order. */
export function entriesIn({ messages }: { messages: readonly Message[] }): Said[] {
  return messages.flatMap(({ entries }) => entries);
}

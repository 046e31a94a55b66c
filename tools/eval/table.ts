/** So many of so many. */
export class Share {
  kept = 0;
  total = 0;

  /** Counts some more. */
  add(kept: number, total: number): void {
    this.kept += kept;
    this.total += total;
  }

  /** Counts how many of some things pass a test. */
  count<T>(things: readonly T[], test: (thing: T) => boolean): void {
    this.add(things.filter(test).length, things.length);
  }

  toString(): string {
    return this.total === 0
      ? "–"
      : `${Math.floor(100 * this.kept / this.total)}% (${this.kept}/${this.total})`;
  }
}

/** Shares by row and column, made as they are asked for. */
export class Table {
  readonly #rows = new Map<string, Map<string, Share | string>>();

  constructor(readonly title: string, readonly columns: readonly string[]) {}

  #row(name: string): Map<string, Share | string> {
    return this.#rows.get(name) ?? this.#rows.set(name, new Map()).get(name)!;
  }

  /** The share in a cell. */
  at(row: string, column: string): Share {
    const present = this.#row(row).get(column);
    const share = present instanceof Share ? present : new Share();
    this.#row(row).set(column, share);
    return share;
  }

  /** Puts a text into a cell. */
  set(row: string, column: string, text: string): void {
    this.#row(row).set(column, text);
  }

  /** The table in Markdown. */
  toString(): string {
    const rows = [...this.#rows].map((
      [name, cells],
    ) => [name, ...this.columns.map((column) => String(cells.get(column) ?? "–"))]);
    const lines = [[this.title, ...this.columns], ...rows];
    const widths = lines[0]!.map((_, at) => Math.max(...lines.map((cells) => cells[at]!.length)));
    lines.splice(1, 0, widths.map((width) => "-".repeat(width)));
    return lines.map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at]!)).join(" | ")} |`).join(
      "\n",
    );
  }
}

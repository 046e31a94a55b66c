import { clipMiddle } from "../text/clip.ts";
import { counted, sum } from "../text/measure.ts";
import { bullet } from "../text/plain.ts";
import type { Block } from "./parts.ts";
import type { Section } from "./sections.ts";

const HEADING = "\n## \n".length;

/** Hands out the room to sections, in the order that they ask, and counts what does not fit. */
export class Layout {
  readonly missing: string[] = [];

  constructor(public room: number) {}

  /** The room for the lines under a title that may take a share of what is left. */
  roomFor(title: string, share = 1): number {
    return Math.floor(this.room * share) - title.length - HEADING;
  }

  /** Lays out a list. */
  section({ title, noun, entries, share, newestLast }: Section): Block {
    let left = this.roomFor(title, share);
    const lines: string[] = [];
    for (const entry of newestLast ? entries.toReversed() : entries) {
      // One long entry, such as a plan, is worth more clipped than dropped.
      const clips = entry.length > left && left > 600 && !(newestLast && lines.length > 0);
      const line = bullet(clips ? clipMiddle(entry, Math.floor(left * 0.8)) : entry);
      if (line.length >= left) continue;
      lines.push(line);
      left -= line.length + 1;
    }
    this.lacks(entries.length - lines.length, noun);
    return this.spend({ title, lines: newestLast ? lines.reverse() : lines });
  }

  /** Notes that so many things did not fit. */
  lacks(count: number, noun: string, before = ""): void {
    if (count > 0 && noun) this.missing.push(before + counted(count, noun));
  }

  /** Takes a finished block's size off the room. */
  spend(block: Block): Block {
    if (block.lines.length > 0) {
      this.room -= block.title.length + HEADING + sum(block.lines, (line) => line.length + 1);
    }
    return block;
  }
}

import { createHash } from "node:crypto";
import { join } from "node:path";
import { readText, statOf } from "../sys/files.ts";
import { backUp, backupsOf, leftBackups } from "./backups.ts";
import { type Change, changeTo, currentText, joinPlans, type Plan } from "./change.ts";
import { isLink } from "./links.ts";

/** Files that are wholly ours, such as a skill or a plugin. */
export interface OwnFiles {
  /** The host's folder. */
  home: string;
  /** Their texts, by path under `home`. */
  texts: Record<string, string>;
  /** The checksums of what version 0.1.0 wrote, which kept no list: of each text less the binary's path. */
  unlisted?: readonly string[];
}

/** Lists the checksums of what `install` wrote. Any other text in our files' places is the user's. */
const LIST = "skills/prep-compact/.checksums";

// Where 0.1.0 named the binary: !`/bin/prep-compact facts --session=… or const binary = "/bin/prep-compact";
const UNLISTED_BINARY = /(?<=^!`).+(?= facts --session=)|(?<=const binary = )".+"(?=;)/m;

function checksumOf(text: string): string {
  return createHash("sha256").update(text.replace(/^\ufeff|\r(?=\n)/g, "")).digest("hex");
}

function isKnown(text: string, { home, texts, unlisted = [] }: OwnFiles): boolean {
  const binary = UNLISTED_BINARY.exec(text)?.[0] ?? "";
  const bare = text.replaceAll(JSON.stringify(binary).slice(1, -1), "").replaceAll(binary, "");
  const known = [...readText(join(home, LIST))?.split(/\s+/) ?? [], ...Object.values(texts).map(checksumOf)];
  return known.includes(checksumOf(text)) || unlisted.includes(checksumOf(bare));
}

/** A user's short file may equal ours by chance, so a known text is ours only where `install` has been. */
function isUntouched(text: string, files: OwnFiles): boolean {
  const present = Object.keys(files.texts).map((name) => readText(join(files.home, name)) ?? "");
  const wasInstalled = statOf(join(files.home, LIST)) !== undefined ||
    present.some((other) => other.includes("prep-compact") && isKnown(other, files));
  return wasInstalled && isKnown(text, files);
}

/** Writes our files. Whatever stands in the place of one, and is not as we wrote it, is backed up first. */
export function placeFiles(files: OwnFiles): Plan {
  const { home, texts } = files;
  const changes = Object.entries(texts).flatMap(([name, text]) => {
    const path = join(home, name);
    const present = currentText(path);
    return [
      ...present === undefined || isUntouched(present, files) ? [] : backUp(path, present),
      ...changeTo(path, text),
    ];
  });
  const list = Object.values(texts).map((text) => `${checksumOf(text)}\n`).join("");
  return { changes: [...changes, ...changeTo(join(home, LIST), list)], remarks: [] };
}

/** Takes our files away and puts back what they replaced. One that the user has edited or linked stays. */
export function removeFiles(files: OwnFiles): Plan {
  const { changes, remarks } = joinPlans([
    ...Object.keys(files.texts).map((name) => removeFile(join(files.home, name), files)),
    { changes: deletion(join(files.home, LIST)), remarks: [] },
  ]);
  return { changes: changes.map((change) => ({ ...change, pruneBelow: files.home })), remarks };
}

function deletion(path: string): Change[] {
  return isLink(path) ? [] : changeTo(path, undefined);
}

function removeFile(path: string, files: OwnFiles): Plan {
  const text = currentText(path);
  const backups = backupsOf(path);
  if (text !== undefined && !isUntouched(text, files)) {
    return {
      changes: [],
      remarks: [`Kept ${path}: it is not as install wrote it.`, ...leftBackups(backups)],
    };
  }
  const backup = backups.pop();
  if (backup) {
    return {
      changes: [...changeTo(path, backup.text), ...deletion(backup.path)],
      remarks: leftBackups(backups),
    };
  }
  return { changes: deletion(path), remarks: isLink(path) ? [`Kept ${path}: it is a link of yours.`] : [] };
}

/** The paths of those of our files that are missing, or differ from what `install` would write. */
export function staleFiles({ home, texts }: OwnFiles): string[] {
  return Object.entries(texts).map(([name, text]) => ({ path: join(home, name), text }))
    .filter(({ path, text }) => checksumOf(readText(path) ?? "") !== checksumOf(text)).map(({ path }) =>
      path
    );
}

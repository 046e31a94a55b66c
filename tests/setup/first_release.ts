import release from "./first_release.json" with { type: "json" };

/** A user's files before version 0.1.0 was installed, by path under the home folder. */
export const BEFORE = release.before;

/** Writes what `install` of version 0.1.0 made of them, run from a binary with a space in its path. */
export function installFirstRelease(box, binary) {
  for (const [name, text] of Object.entries(release.after)) {
    box.write(name, text.replaceAll("@BINARY@", binary));
  }
}

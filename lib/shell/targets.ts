import { nameOf } from "../text/paths.ts";
import type { TouchedFile } from "./deeds.ts";
import { hasOption, operandsOf, optionOf } from "./options.ts";
import { HOLE, isGit, pathOf, type Step } from "./step.ts";

/** A path that a step names. It may have holes, and unless `isFile` it may be a folder. */
export interface Target extends TouchedFile {
  isFile: boolean;
}

/** `a.ts` and `Makefile`, but not `src`, `.venv`, `v1.2` or `conf.d` */
const FILE_NAME = /[^\\/.]\.(?!d$)[a-z]\w{0,9}$|(?:file|LICENSE|README|\.env|ignore|\.\w+rc)$/i;
const CMDLET_VALUED =
  /^-(?:value|encoding|itemtype|type|erroraction|totalcount|tail|head|first|inputobject|width|destination)$/i;

function transfers(args: string[], { moves, isNew }: { moves: boolean; isNew: boolean }): Target[] {
  const sources = operandsOf(args, /^(?:-t|-destination|-erroraction)$/i);
  const folder = optionOf(args, /^(?:-t|--target-directory)$/);
  const destination = folder ?? optionOf(args, /^-destination$/i) ?? sources.pop() ?? HOLE;
  const into = !!folder || sources.length > 1 || /(?:[\\/]|^\.\.?|\/\.\.?)$/.test(destination);
  const plainCopy = !moves && !hasOption(args, /^(?:-[a-zA-Z]*[rRa]|--recursive|--archive)/);
  return sources.flatMap((source) => {
    const path = into ? `${destination}/${nameOf(source.replaceAll("\\", "/"))}` : destination;
    const isFile = plainCopy || FILE_NAME.test(source) || !into && FILE_NAME.test(destination);
    const arrival: Target = {
      path,
      action: isNew ? "created" : "edited",
      isFile: isFile && (into || FILE_NAME.test(path)),
    };
    return moves ? [{ path: source, action: "deleted", isFile }, arrival] : [arrival];
  });
}

/** The files of `sed` or `perl`, whose first operand is the script unless an option gave one. */
function scripted(args: string[]): string[] {
  const script = /^(?:-[a-zA-Z\d]*e|-f|--expression|--file)$/;
  // BSD's `-i` takes the backup's ending as a word of its own.
  const own = args.filter((arg, at) => args[at - 1] !== "-i" || !/^(?:|\.\w+)$/.test(arg));
  return operandsOf(own, script).slice(hasOption(own, script) || hasOption(own, /^--expression=/) ? 0 : 1);
}

function namedBy(step: Step): Target[] | undefined {
  const [name, ...args] = isGit(step, "mv", "rm") ? step.args : [step.name, ...step.args];
  const files = (paths: string[], action: Target["action"]) =>
    paths.map((path) => ({ path, action, isFile: true }));
  if (hasOption(args, /^(?:--dry-run|--cached|-whatif)$/i) || step.name === "git" && args.includes("-n")) {
    return undefined;
  }
  switch (name) {
    case "cat":
    case "nl":
    case "head":
    case "tail":
      return files(operandsOf(args, name === "cat" ? CMDLET_VALUED : /^-[ncbwsv]$/), "read");
    case "sed":
    case "gsed":
    case "perl":
      if (hasOption(args, /^(?:-[aElnprsuwz\d]*i|--in-place)/)) return files(scripted(args), "edited");
      return name !== "perl" && args[0] === "-n" ? files(scripted(args), "read") : undefined;
    case "tee":
      return files(operandsOf(args), "edited");
    case "set-content":
    case "add-content":
    case "out-file":
      return files([
        optionOf(args, /^-(?:literal|file)?path$/i) ?? operandsOf(args, CMDLET_VALUED)[0] ?? HOLE,
      ], "edited");
    case "touch":
    case "new-item":
      if (hasOption(args, /^(?:directory|-name)$/i)) return undefined;
      return files(
        operandsOf(args, name === "touch" ? /^-[dtr]$/ : CMDLET_VALUED),
        name === "touch" ? "edited" : "created",
      );
    case "rm": {
      const recursive = hasOption(args, /^(?:-[fvi]*[rd][fvi]*|--recursive|-recurse)$/i);
      return operandsOf(args, CMDLET_VALUED)
        .map((path) => ({ path, action: "deleted", isFile: !recursive || FILE_NAME.test(path) }));
    }
    case "cp":
    case "mv":
      // Only `git mv` refuses to replace a file.
      return transfers(args, {
        moves: name === "mv",
        isNew: step.name === "git" && !hasOption(args, /^(?:-f|--force)$/),
      });
  }
}

/** What a step's arguments name, if it is an everyday program for files that touches nothing else. */
export function targetsOf(step: Step): Target[] | undefined {
  return namedBy(step)?.map(({ path, action, isFile }) => ({
    path: pathOf(path, step.directory),
    action,
    // PowerShell takes lists, and expands patterns itself.
    isFile: isFile && !/[,*]|^$/.test(path),
  }));
}

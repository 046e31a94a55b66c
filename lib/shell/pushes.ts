import type { Effect } from "../model/entry.ts";
import { replayers } from "./looks.ts";
import { hasOption, operandsOf } from "./options.ts";
import { pairUp } from "./pair_up.ts";
import type { Claim, Scene } from "./scene.ts";
import { isGit, isKnown, type Step } from "./step.ts";

/** `   1a2b3c4..5d6e7f8  main -> main`, ` * [new tag]  v1 -> v1`, ` - [deleted]  old` */
const REF_LINE =
  /^ *([+*-]?) *(?:[\da-f]{7,40}\.{2,3}[\da-f]{7,40}|\[(new \w+|deleted)\]) +(?:\S+ -> )?(\S+)/gm;
const DRY_RUN = /^(?:-n|--dry-run|--help)$/;

function pushed(branch: string | undefined, forced: boolean): Effect {
  const text = `${forced ? "force-pushed" : "pushed"}${branch ? ` to ${branch}` : ""}`;
  return { kind: "push", ...branch && { key: branch }, text };
}

const deleted = (ref: string): Effect => ({ kind: "push", key: ref, text: `deleted ${ref} on the remote` });

function effectsIn(report: string): Effect[] {
  return [...report.matchAll(REF_LINE)].map(([, flag, change, ref = ""]) =>
    change === "new tag"
      ? { kind: "release", key: ref, text: `pushed tag ${ref}` }
      : change === "deleted"
      ? deleted(ref)
      : pushed(ref, flag === "+")
  );
}

/** What a push that printed nothing was asked to do. */
function askedOf({ args }: Step): Effect[] {
  const refs = operandsOf(args, /^(?:-o|--push-option)$/).slice(2);
  const forced = hasOption(args, /^(?:-u?fu?$|--force|\+)/);
  if (!refs.length) {
    return [args.includes("--tags") ? { kind: "release", text: "pushed tags" } : pushed(undefined, forced)];
  }
  return refs.map((ref) => {
    const name = ref.replace(/^.*:|^\+/, "").replace(/^refs\/heads\//, "");
    if (!isKnown(name) || name === "HEAD") return pushed(undefined, forced);
    return ref.startsWith(":") || hasOption(args, /^(?:-d|--delete)$/) ? deleted(name) : pushed(name, forced);
  });
}

/** The pushes of a command line. One from a scratch folder counts only if it shows that it left the machine. */
export function pushClaims({ steps, output, isScratch }: Scene): Claim[] {
  const pushes = steps.filter((step) => isGit(step, "push"));
  if (!pushes.length) return [];
  // A fetch lists refs in the same way, under `From`. A filter may have cut off either heading.
  const fetches = steps.some((step) => isGit(step, "fetch", "pull"));
  const reports = (replayers(steps).length ? "" : output).split(
    /^(?=To \S+$|From \S+$|Everything up-to-date)/m,
  )
    .filter((part) => /^(?:To \S+$|Everything up)/m.test(part) || !fetches && effectsIn(part).length);
  const own = pairUp(pushes, pushes.length === 1 && reports.length ? [reports.join("")] : reports);

  return pushes.filter(({ args }) => !hasOption(args, DRY_RUN)).flatMap((step): Claim[] => {
    const report = own.get(step);
    if (isScratch(step.directory) && !/^To (?!file:)\S{2,}:/m.test(report ?? "")) return [];
    if (!report) {
      return output.includes("Everything up-to-date")
        ? []
        : askedOf(step).map((effect) => ({ step, effect }));
    }
    const effects = effectsIn(report);
    const shown = /^ ! |^error: /m.test(report) || !effects.length ? "part" : "success";
    return effects.length ? effects.map((effect) => ({ step, shown, effect })) : [{ step, shown }];
  });
}

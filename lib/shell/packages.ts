import { hasOption, operandsOf } from "./options.ts";
import type { Claim, Scene } from "./scene.ts";
import { isGit, isKnown, type Step } from "./step.ts";

/** `npm i`, `python3 pip install` (from `-m pip`), `dotnet add package` */
const INSTALL =
  /^(?:(?:npm|pnpm|bun) (?:install|add|i)|(?:yarn(?: global| workspace \S+)?|deno|uv|poetry|pdm|cargo|bundle|pixi|apk) add|(?:(?:uv|py|python[\d.]*) pip|pip[\d.x]*|uv tool|cargo|go|gem|brew|apt|apt-get|dnf|yum|conda|mamba|micromamba|winget|choco) install|go get|composer require|dotnet add package) /;
/** `npm rm`, `uv remove`, `python3 pip uninstall` */
const REMOVE =
  /^(?:(?:npm|pnpm|bun|yarn(?: global| workspace \S+)?|deno|(?:uv|py|python[\d.]*) pip|uv(?: tool)?|poetry|pdm|cargo|bundle|pixi|pip[\d.x]*|gem|brew|apt|apt-get|dnf|yum|conda|mamba|micromamba|winget|choco|composer) (?:uninstall|remove|rm|purge)|dotnet remove package) /;
const PUBLISH =
  /^(?:(?:npm|pnpm|yarn(?: npm)?|bun|deno|cargo|uv|poetry) publish|twine upload|(?:gem|docker|dotnet nuget) push)(?: |$)/;
const VALUED =
  /^(?:-[rectinpwCF]|-d?G|--(?:package|optional|feature|script|requirement|editable|filter|workspace|prefix|cwd|dir|registry|(?:extra-)?index(?:-url)?|target|python|group|features|version|path|git|name|channel|tag|cache|access|otp))$/;
/** What installers print at the end: `Successfully installed x`, `added 3 packages`, `go: added x` */
const INSTALLED = /^(?:Successfully installed |added \d+ package|go: added |Installed \d+ package)/m;

/** The packages that a step installs by name: `zod@4`, `@types/node` or `requests>=2`, but no path. */
export function installedBy(step: Step): string[] | undefined {
  return packagesOf(step, INSTALL);
}

function packagesOf({ name, args }: Step, verbs: RegExp): string[] | undefined {
  const words = [name, ...operandsOf(args, name === "gem" ? /^(?:-v|--version)$/ : VALUED)];
  const verb = verbs.exec(`${words.slice(0, 4).join(" ")} `)?.[0];
  return verb === undefined ? undefined : words.slice(verb.split(" ").length - 1)
    .filter((word) =>
      isKnown(word) && /^[\w@]\S{0,100}$/.test(word) && !/\.(?:txt|whl|tgz|gz|deb)$|@none$/.test(word)
    );
}

function tagOf(step: Step): string | undefined {
  if (!isGit(step, "tag") || hasOption(step.args, /^(?:-[dlnv]\d*$|--(?!annotate|sign|force|message))/)) {
    return undefined;
  }
  return operandsOf(step.args, /^(?:-[a-z]*[mFu]|--message)$/)[1];
}

/** The packages that a command line installed, removed or published, and the tags that it made. */
export function packageClaims({ steps, output, isScratch }: Scene): Claim[] {
  const installs = steps.filter(installedBy);
  return steps.flatMap((step): Claim[] => {
    const { name, args, directory } = step;
    const tag = tagOf(step);
    if (isKnown(tag) && !isScratch(directory)) {
      return [{ step, effect: { kind: "release", key: tag, text: `made tag ${tag}` } }];
    }
    const words = [name, ...operandsOf(args, VALUED)].slice(0, 3).filter(isKnown).join(" ");
    const removed = packagesOf(step, REMOVE);
    const names = removed ?? installedBy(step) ?? [];
    const pretends = hasOption(args, /^--(?:dry-run|simulate|download-only|assumeno|help)$/) ||
      name.startsWith("apt") && hasOption(args, /^-[yq]*[sd]/) ||
      /^(?:brew|go)$/.test(name) && args.includes("-n");
    if (!names.length && !PUBLISH.test(words) || pretends) return [];
    if (!names.length) {
      const published = /^\+ (\S+@\d\S*)$/m.exec(output)?.[1];
      return [{
        step,
        effect: { kind: "release", text: `published ${published ?? `with ${words}`}` },
        ...published && { shown: "success" },
      }];
    }
    const machineWide = /^(?:brew|apt|dnf|yum|apk|pipx|winget|choco)/.test(name) ||
      hasOption(args, /^(?:-g|--global)$/);
    if (!machineWide && (isScratch(directory) || [step.program, ...args].some(isScratch))) return [];
    if (removed && /not installed|^up to date/m.test(output)) return [];
    if (removed) return [{ step, effect: { kind: "undoing", text: `removed package ${names.join(", ")}` } }];
    const shown = installs.length === 1 && INSTALLED.test(output);
    return [{
      step,
      effect: { kind: "package", text: `installed ${names.join(", ")}` },
      ...shown && { shown: "success" },
    }];
  });
}

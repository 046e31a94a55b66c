import type { Effect } from "../model/entry.ts";
import { replayers } from "./looks.ts";
import { hasOption, operandsOf, optionOf } from "./options.ts";
import { pairUp } from "./pair_up.ts";
import { quoted } from "./quoted.ts";
import type { Claim, Scene } from "./scene.ts";
import { isKnown, type Step } from "./step.ts";

const KINDS = new Map<string, Effect["kind"]>([["pr", "pull_request"], ["mr", "pull_request"], [
  "issue",
  "issue",
], ["release", "release"]]);
const ACTIONS = new Map(Object.entries({
  create: "opened",
  merge: "merged",
  close: "closed",
  reopen: "reopened",
  comment: "commented on",
  note: "commented on",
  review: "reviewed",
  approve: "approved",
  edit: "edited",
  update: "edited",
  ready: "readied",
  delete: "deleted",
}));
const VALUED =
  /^(?:-[RtbFBHlaAXfq]|--(?:repo|title|body\S*|subject|notes\S*|base|head|label|(?:add|remove)-\w+|assignee|reviewer|message|reason|target|match-head-commit|method|field|raw-field|header|jq|input))$/;
/** A line that is only the address of a pull request, an issue, a comment or a release. */
const ADDRESS = /^ ?(https?:\/\/\S+\/(?:pull|merge_requests|issues|releases\/tag)\/([^\s/#]+))(?:#\S+)?$/gm;
/** `repos/acme/shop/pulls/12/comments/7/replies` */
const ENDPOINT = /repos\/(?:[^/]+\/)?[^/]+\/(pulls|issues|releases)(?:\/([\d\0]+))?(?:\/([a-z]+))?/;
const QUEUED = /merge queue|will be automatically merged/;
const REFUSED = /already exists|^gh: |^GraphQL: |\bHTTP [45]\d\d\b|^X /m;

interface Deed {
  kind: Effect["kind"];
  action: string;
  key?: string;
  title?: string;
  url?: string;
}

function effectOf({ kind, action, key, title, url }: Deed): Effect {
  const noun = kind.replace("_", " ");
  const verb = kind === "release" && action === "opened" ? "created" : action;
  const known = isKnown(key);
  const text = `${verb} ${known ? `${noun} ${key}` : `${kind === "issue" ? "an" : "a"} ${noun}`}${
    quoted(title)
  }`;
  return { kind, action: verb, ...known && { key }, text: url ? `${text} ${url}` : text };
}

function ofSubcommand({ args }: Step): Deed | undefined {
  const [noun = "", verb = "", subject] = operandsOf(args, VALUED);
  const kind = KINDS.get(noun);
  const action = args.includes("--auto")
    ? "set auto-merge on"
    : args.includes("--approve")
    ? "approved"
    : kind === "release" && verb === "create" && hasOption(args, /^(?:-d|--draft)$/)
    ? "drafted"
    : ACTIONS.get(verb);
  if (!kind || !action || hasOption(args, /^(?:--(?:dry-run|web|help|disable-auto|undo)|-w|-h)$/)) {
    return undefined;
  }
  const key = kind === "release"
    ? subject
    : verb === "create"
    ? undefined
    : /(?:^#?|^http.*\/)(\d+)$/.exec(subject ?? "")?.[1];
  return { kind, action, key, title: verb === "merge" ? undefined : optionOf(args, /^(?:-t|--title)$/) };
}

function ofApi({ args }: Step, output: string): Deed | undefined {
  const method = optionOf(args, /^(?:-X|--method)$/) ?? args.find((arg) => /^-X\w/.test(arg))?.slice(2) ??
    (hasOption(args, /^(?:-[fF]|--(?:raw-)?field|--input)(?:=|$)/) ? "POST" : "GET");
  const [, noun, key, part] = ENDPOINT.exec(operandsOf(args, VALUED)[1] ?? "") ?? [];
  if (!noun || method.toUpperCase() === "GET" || part === "generate") return undefined;
  const kind = noun === "pulls" ? "pull_request" : noun === "issues" ? "issue" : "release";
  const field = (name: string) => args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  if (!key && !part) {
    const [, url, number] = /"html_url": ?"([^"\s]+\/(?:pull|issues|tag)\/([^"/\s]+))"/.exec(output) ?? [];
    return { kind, action: "opened", key: number ?? field("tag_name"), title: field("title"), url };
  }
  const posted = method.toUpperCase() === "POST" &&
    (part === "comments" ? "commented on" : part === "reviews" && "reviewed");
  const changed = part === "merge"
    ? "merged"
    : field("state") === "closed"
    ? "closed"
    : !part && /delete/i.test(method)
    ? "deleted"
    : "edited";
  return { kind, action: posted || changed, key: kind === "release" ? undefined : key };
}

/** What a command line did to pull requests, issues and releases with `gh` or `glab`. */
export function forgeClaims({ steps, output }: Scene): Claim[] {
  const calls = steps.filter(({ name }) => name === "gh" || name === "glab");
  if (!calls.length) return [];

  const deeds = new Map(
    calls.map((
      step,
    ) => [step, step.args[0] === "api" ? ofApi(step, calls.length > 1 ? "" : output) : ofSubcommand(step)]),
  );
  const printing = calls.filter((step) =>
    step.args[0] !== "api" && /^(?:opened|drafted|commented on|edited)$/.test(deeds.get(step)?.action ?? "")
  );
  const addresses = pairUp(printing, [...output.matchAll(ADDRESS)]);
  // With a call that only looks, or a file that is shown, a result in the output may be an old one.
  const trusted = !REFUSED.test(output) && !replayers(steps).length;
  const echoesUrl = calls.some((step) => !deeds.get(step) && hasOption(step.args, /\.(?:html_)?url\b/));

  const answered = /^\s*\{\s*"(?:url|id|sha)":/m.test(output);
  const ticked = output.toLowerCase().match(/^✓.*/gm)?.map((line) => `${line} `) ?? [];

  return calls.flatMap((step): Claim[] => {
    const deed = deeds.get(step);
    if (!deed) return [];
    const [, url, key] = addresses.get(step) ?? [];
    const confirmed = step.args[0] === "api"
      ? answered && calls.every((call) => call === step || call.writes.length)
      : url && !echoesUrl ||
        ticked.some((line) => line.includes(deed.action) && line.includes(`#${deed.key} `));
    const effect = effectOf({
      ...deed,
      ...deed.action === "merged" && QUEUED.test(output) && { action: "queued the merge of" },
      key: deed.key ?? key,
      url: deed.action === "opened" ? deed.url ?? url : undefined,
    });
    return [{ step, effect, ...confirmed && trusted && { shown: "success" } }];
  });
}

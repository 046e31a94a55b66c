import type { Effect, Fact } from "../../model/entry.ts";
import { asList, asRow, asText, type Row } from "../../model/json.ts";
import type { Call, Outcome } from "./tools.ts";

// Since 2.0 a command that ran and failed opens with its code; a denied or blocked one never ran.
const EXIT_CODE = /^(?:Error: )?Exit code (\d+)\n?/;
const NEVER_RAN =
  /^(?:<tool_use_error>|Permission |PreToolUse|This command requires|\[Request|The user doesn't)/;
const HOST_REMARK = /^\(\w+ completed with no output\)$|\n?^Shell cwd was reset to .*$/m;

/** Whether a tool runs shell commands. */
export function isShell(name: string): boolean {
  return name === "Bash" || name === "PowerShell";
}

function reportedEffects({ commit, push, pr }: Row): Effect[] {
  const [sha, { number, url, action }] = [asText(asRow(commit).sha).slice(0, 7), asRow(pr)];
  const effects: Effect[] = [];
  if (sha) effects.push({ kind: "commit", key: sha, text: `commit ${sha}` });
  if (push) effects.push({ kind: "push", text: `pushed to ${asText(asRow(push).branch) || "the remote"}` });
  if (typeof number === "number") {
    const verb = action === "created" ? "opened" : asText(action);
    effects.push({
      kind: "pull_request",
      key: `${number}`,
      text: `${verb} pull request ${number} ${asText(url)}`.trim(),
    });
  }
  return effects;
}

/** The files that the host saw a command change. It looks in auto mode, inside a repository. */
function changedFiles({ changedFiles, createdFiles, deletedFiles, files }: Row): Fact[] {
  const deleted = [
    ...asList(deletedFiles),
    ...asList(files).map(asRow).filter((file) => file.deleted).map(({ filePath }) => filePath),
  ];
  return [...new Set([...asList(changedFiles), ...asList(createdFiles), ...deleted])].filter(asText).map((
    path,
  ) => ({
    kind: "file",
    path: asText(path),
    action: deleted.includes(path) ? "deleted" : asList(createdFiles).includes(path) ? "created" : "edited",
  }));
}

/** What a shell call and its result show. */
export function commandFacts(
  { name, input, delegated, cwd: own }: Call,
  { text, failed, details }: Outcome,
  cwd: string,
): Fact[] {
  const code = failed ? EXIT_CODE.exec(text)?.[1] : undefined;
  if (failed && !code && NEVER_RAN.test(text)) return [];
  const runsAs = asText(details.backgroundTaskId) || undefined;
  // The host reports as no error the status 1 of some programs, and says so.
  const known = !runsAs && !details.interrupted && !details.returnCodeInterpretation;
  return [...delegated ? [] : changedFiles(asRow(details.bashEditDiff)), {
    kind: "command",
    command: asText(input.command),
    dialect: name === "PowerShell" ? "powershell" : undefined,
    directory: own ?? cwd,
    exitCode: known ? failed ? Number(code ?? 1) : 0 : null,
    output: runsAs ? "" : (code ? text.replace(EXIT_CODE, "") : text).replace(HOST_REMARK, ""),
    effects: details.gitOperation ? reportedEffects(asRow(details.gitOperation)) : undefined,
    runsAs: delegated ? undefined : runsAs,
    delegated,
  }];
}

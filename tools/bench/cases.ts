import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Launch } from "../sessions/scratch_home.ts";
import type { Row, Session } from "../sessions/session.ts";
import type { Workload } from "./workload.ts";

/** What a case must stay within. */
export interface Targets {
  /** Times the empty program. */
  floor?: number;
  /** Times `node -e ""`. */
  node?: number;
  /** Times the bare loop. */
  loop?: number;
  ms?: number;
  /** Peak resident memory. */
  megabytes?: number;
}

/** One thing to time. */
export interface Case {
  name: string;
  /** The only host that has it. */
  host?: Session["host"];
  /** Does what comes before one run, untimed, and says what to run. */
  prepare(workload: Workload): Launch | Promise<Launch>;
  targets?: Targets;
  /** Stricter ones for a session of up to 1,000 requests. */
  ordinaryTargets?: Targets;
  /** What it must print. A hook exits 0 even when it has failed, and would then look fast. */
  prints?: string;
  /** It reads the whole home: the loop does too, and past so many bytes its `ms` grow by a second for each GB. */
  sweeps?: { from: number };
  /** What ripgrep is to count in the same files. */
  pattern?: string;
  /** It takes long enough on a big transcript that a few runs must do. */
  slow?: boolean;
  /** Time the `deno compile` build too. */
  withDeno?: boolean;
}

/** Stands in one session of fifty. The filler's own few words stand in nearly every row. */
export const RARE_WORDS = "idempotency quarantine";

const FULL_CONTEXT = 300_000;
const WARM_HOOK = { megabytes: 60 };
const QUICK_HOOK = { ...WARM_HOOK, floor: 2 };
const EVERY_TURN = { ...QUICK_HOOK, node: 1 / 3 };
const RESTORING = { targets: { ms: 300, megabytes: 150 }, ordinaryTargets: { ms: 50 } };
const WARM = { floor: 3 };
const SCAN = { loop: 1.5 };

function hook({ session, path }: Workload, event: string, extra?: Row): Launch {
  const turn = session.host === "claude" ? { prompt_id: `prompt-${session.bytes}` } : {};
  return { args: ["hook", session.host], input: session.payload(event, path, { ...turn, ...extra }) };
}

function afterTurn(launch: Case["prepare"]): Case["prepare"] {
  return (workload) => {
    workload.addTurn();
    return launch(workload);
  };
}

function warmHook(event: string, extra?: Row): Case["prepare"] {
  return afterTurn((workload) => hook(workload, event, extra));
}

function command(line: string, rest?: Partial<Case>): Case {
  const prepare = afterTurn(({ session }) => ({ args: [...line.split(" "), "--session", session.id] }));
  return { name: line, prepare, ...rest };
}

/** Claude Code writes its compaction after SessionStart, and Codex before it. */
async function restore(workload: Workload): Promise<Launch> {
  const { home, session } = workload;
  if (session.host === "claude") workload.compact();
  workload.addTurn();
  await home.run(hook(workload, "PreCompact"));
  if (session.host === "codex") workload.compact();
  workload.passTime();
  return hook(workload, "SessionStart");
}

/** Into Claude Code, which has no part in it but to be on `PATH`. */
function continuing({ home, session }: Workload): Launch {
  const PATH = join(home.path, "bin");
  mkdirSync(PATH, { recursive: true });
  writeFileSync(join(PATH, "claude"), "", { mode: 0o755 });
  return { args: ["continue", session.id, "--in", "claude", "--no-start", "--json"], env: { PATH } };
}

function firstSight(event: string, targets?: Targets): Case {
  const prepare = (workload: Workload) => {
    // Only a context that is due a warning makes UserPromptSubmit read the transcript.
    workload.session.usage(FULL_CONTEXT).saveIn(workload.home.path);
    workload.forget();
    return hook(workload, event);
  };
  return { name: `${event}, first sight`, prepare, targets, slow: true };
}

/** What is timed on each transcript. */
export const SESSION_CASES: readonly Case[] = [
  { name: "UserPromptSubmit", prepare: warmHook("UserPromptSubmit"), targets: EVERY_TURN, withDeno: true },
  {
    name: "UserPromptSubmit, after the warning",
    prepare: async (workload) => {
      workload.addTurn(FULL_CONTEXT);
      await workload.home.run(hook(workload, "UserPromptSubmit"));
      workload.addTurn(FULL_CONTEXT);
      return hook(workload, "UserPromptSubmit");
    },
    targets: EVERY_TURN,
  },
  { name: "Stop", prepare: warmHook("Stop"), targets: EVERY_TURN, withDeno: true },
  { name: "PreCompact", prepare: warmHook("PreCompact"), targets: WARM_HOOK },
  {
    name: "PostCompact",
    host: "codex",
    prepare: afterTurn((workload) => {
      workload.compact();
      return hook(workload, "PostCompact");
    }),
    targets: WARM_HOOK,
  },
  {
    name: "SessionStart, startup",
    prepare: warmHook("SessionStart", { source: "startup" }),
    targets: QUICK_HOOK,
  },
  {
    name: "SubagentStart",
    prepare: warmHook("SubagentStart", { agent_id: "a1", agent_type: "worker" }),
    prints: "always",
    targets: QUICK_HOOK,
  },
  {
    name: "SessionEnd, clear",
    host: "claude",
    prepare: afterTurn((workload) => {
      utimesSync(workload.path, new Date(), new Date(Date.now() - 60_000));
      return { ...hook(workload, "SessionEnd", { reason: "clear" }), env: { CLAUDE_PID: "4242" } };
    }),
    targets: QUICK_HOOK,
  },
  {
    name: "SessionStart, resume",
    prepare: warmHook("SessionStart", { source: "resume" }),
    targets: WARM_HOOK,
  },
  {
    name: "SessionStart, restore",
    prepare: restore,
    prints: "<prep-compact-brief",
    ...RESTORING,
  },
  {
    name: "SessionStart, restore part 2",
    host: "claude",
    prepare: async (workload) => {
      const first = await restore(workload);
      await workload.home.run(first);
      return { ...first, args: ["hook", "claude", "--part", "2"] };
    },
    ...RESTORING,
  },
  { name: "continue --no-start", prepare: afterTurn(continuing), targets: { ms: 100 } },
  {
    name: "SessionStart, continued",
    prepare: afterTurn(async (workload) => {
      const { session_id } = JSON.parse((await workload.home.run(continuing(workload))).stdout);
      const transcript_path = join(workload.home.path, `${session_id}.jsonl`);
      const input = { hook_event_name: "SessionStart", source: "startup", session_id, transcript_path };
      return { args: ["hook", "claude"], input };
    }),
    prints: "<prep-compact-brief",
    ...RESTORING,
  },
  command("draft", { targets: WARM, withDeno: true }),
  command("brief", RESTORING),
  {
    name: "status --line",
    host: "claude",
    prepare: afterTurn((workload) => ({ ...hook(workload, "Status"), args: ["status", "--line"] })),
    targets: WARM,
  },
  command("status --line", { host: "codex", targets: WARM }),
  command("status"),
  command("facts"),
  command("handoff"),
  command("items"),
  command("compact --provider extractive --dry-run", { targets: { ms: 300 } }),
  command("receipts"),
  {
    name: "cold read",
    prepare: ({ path }) => ({ args: ["draft", "--transcript", path] }),
    targets: { ...SCAN, megabytes: 200 },
    slow: true,
    withDeno: true,
  },
  command("recall refund webhook retry", { targets: SCAN, slow: true }),
  command(`recall ${RARE_WORDS}`, { targets: SCAN, slow: true }),
  command("audit", { targets: { loop: 3 }, slow: true }),
  ...["UserPromptSubmit", "Stop"].map((event) => firstSight(event, { ms: 1000 })),
  // A compaction takes the host a minute, so these read all that there is.
  ...["PreCompact", "SessionStart"].map((event) => firstSight(event)),
];

function search(words: string, name: string): Case {
  return {
    name: `search --all, ${name}`,
    prepare: () => ({ args: ["search", "--all", ...words.split(" ")] }),
    prints: "prep-compact continue",
    targets: { ms: 150, megabytes: 200 },
    sweeps: { from: 84e6 },
    pattern: words.replaceAll(" ", "|"),
    slow: true,
  };
}

/** What is timed in each home with many sessions. `doctor` needs the `install` before it. */
export const HOME_CASES: readonly Case[] = [
  { name: "sessions", prepare: () => ({ args: ["sessions"] }), targets: { ms: 1000 } },
  search(RARE_WORDS, "rare words"),
  search("refund webhook retry", "words in most rows"),
  {
    name: "audit --all",
    prepare: () => ({ args: ["audit", "--all"] }),
    targets: { loop: 3, megabytes: 200 },
    sweeps: { from: Infinity },
    slow: true,
  },
  ...["--version", "--help", "skill", "schema candidate", "completions bash", "forget --all"].map((name) => ({
    name,
    prepare: () => ({ args: name.split(" ") }),
  })),
  ...[["install", "uninstall"], ["doctor", "install"], ["uninstall", "install"]].map((
    [name = "", before = ""],
  ) => ({
    name,
    prepare: async ({ home }: Workload) => {
      await home.run({ args: [before] });
      return { args: [name] };
    },
  })),
];

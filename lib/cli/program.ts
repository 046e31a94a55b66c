import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { ALL_HOSTS, anyHost } from "../hosts/hosts.ts";
import { VERSION } from "../model/version.ts";
import { KINDS } from "../search/kinds.ts";
import { print, writeAll } from "../sys/stdio.ts";
import { oneLine } from "../text/plain.ts";
import { parseSince } from "./parse_since.ts";

const HOST_NAMES = ALL_HOSTS.map(({ name }) => name);
const NAMINGS = ["session", "transcript", "last"];

function countOption(what: string, fallback: number, most = Infinity): Option {
  return new Option("--limit <count>", `how many ${what}`).default(fallback).argParser((text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1${most < Infinity ? ` to ${most}` : ""}.`);
  });
}

const allOption = (): Option => new Option("--all", "every session on this machine").conflicts(NAMINGS);
const hostOption = (): Option =>
  new Option("--host <name>", "only this host (default: those found)").choices(HOST_NAMES);
const providerOption = (what: string): Option =>
  new Option("--provider <name>", what).choices(["extractive"]);

/** Writes the parser's complaint as one of ours. */
function outputError(text: string, write: (text: string) => void): void {
  write(text.replace(/^error:/, "prep-compact:"));
}

function withNamings(command: Command): Command {
  return command
    .option("--session <id>", "the session, or how its id begins (default: the agent's own)")
    .addOption(new Option("--last", "this directory's newest session").conflicts(["session", "transcript"]))
    .addOption(
      new Option("--transcript <file>", "the session in a .jsonl or .jsonl.zst file, or in an export")
        .conflicts("session"),
    );
}

function withSessionArgument(command: Command): Command {
  return command.argument("[id]", "the same as --session ID").hook("preAction", ({ args: [id] }) => {
    if (id === undefined) return;
    const other = [...NAMINGS, "all"].find((name) => command.getOptionValue(name) !== undefined);
    if (other) command.error(`error: '${oneLine(id)}' and --${other} both name the session (give one)`);
    command.setOptionValue("session", id);
  });
}

function withWords(command: Command): Command {
  return command.argument("[words...]", "what to look for").configureOutput({
    outputError(text, write) {
      outputError(text, write);
      if (text.startsWith("error: unknown option")) {
        write("(to look for it, give the options, then --, then the words)\n");
      }
    },
  });
}

/** The command line. Each command's code is loaded when it runs. */
export function buildProgram(): Command {
  const program = new Command("prep-compact")
    .description(
      `Puts back what context compaction drops in ${anyHost()}.\nWith no command, prints the draft.`,
    )
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => writeAll(1, text),
      writeErr: (text) => writeAll(2, text),
      outputError,
    })
    .showHelpAfterError("(a command comes first; try: prep-compact --help)")
    .addHelpText(
      "after",
      "\nExamples:\n  prep-compact install\n  prep-compact audit --all\n  prep-compact --session ID",
    );

  const command = (name: string, description: string, example = ""): Command =>
    program.command(name).description(description)
      .showHelpAfterError(`(try: prep-compact ${name} --help)`)
      .addHelpText("after", `\nExample:\n  ${`prep-compact ${name} ${example}`.trim()}`);
  const json = "print JSON";
  const onSession = (name: string, description: string, example = "ID"): Command =>
    withSessionArgument(withNamings(command(name, description, example)));
  const report = (name: string, description: string, example?: string): Command =>
    onSession(name, description, example).option("--json", json);

  report("draft", "print a tailored /compact line")
    .action(async (_, options) => (await import("./commands/draft.ts")).draft(options));
  report("handoff", "print the session's record as JSON")
    .action(async (_, options) => (await import("./commands/handoff.ts")).handoff(options));
  report("brief", "print what a compaction now would restore")
    .action(async (_, options) => (await import("./commands/brief.ts")).brief(options));
  report("status", "show the gauge and what is tracked")
    .option("--line", "one line, for the status-line payload on standard input")
    .action(async (_, options) => (await import("./commands/status.ts")).status(options));
  const overSessions = (name: string, description: string, example: string): Command =>
    command(name, description, example)
      .addOption(new Option("--host <name>", "only this host's sessions").choices(HOST_NAMES))
      .option("--since <when>", "only those active since an age (12h, 7d, 2w) or a date", parseSince)
      .option("--json", json);
  withWords(overSessions("search", "find past sessions by their words", "webhook retries --since 2w"))
    .option("--all", "every project (default: this one and its worktrees)")
    .addOption(countOption("sessions", 5, 100))
    .action(async (words, options) => (await import("./commands/search.ts")).search(words, options));
  overSessions("sessions", "list recent sessions of all hosts", "--project --limit 5")
    .option("--project", "only this project and its worktrees").addOption(countOption("sessions", 20))
    .action(async (options) => (await import("./commands/sessions.ts")).sessions(options));
  withWords(withNamings(command("recall", "search the whole transcript", "rounding error --session ID")))
    .option("--json", json)
    .option("--item <id>", "print one item whole").addOption(countOption("excerpts", 8, 50))
    .addOption(
      new Option("--kind <kind>", "only this kind of text; with no words, the latest").choices(KINDS)
        .conflicts("item"),
    )
    .addOption(new Option("--own", "the agent's own session, and no other").conflicts(NAMINGS))
    .action(async (words, options) => (await import("./commands/recall.ts")).recall(words, options));
  report("audit", "show what each compaction lost", "--all").addOption(allOption())
    .action(async (_, options) => (await import("./commands/audit.ts")).audit(options));
  report("items", "print the request that a provider gets")
    .action(async (_, options) => (await import("./commands/items.ts")).items(options));
  report("compact", "run the gate by hand", "ID --dry-run")
    .addOption(providerOption("use the built-in provider").conflicts("candidate"))
    .option("--candidate <file>", "judge this candidate")
    .option("--dry-run", "judge only, and write nothing")
    .action(async (_, options) => (await import("./commands/compact.ts")).compact(options));
  report("continue", "start a new session that has an earlier one's record", `ID --in ${HOST_NAMES[1]}`)
    .addOption(new Option("--in <host>", "the host to start (default: the same)").choices(HOST_NAMES))
    .option("--directory <dir>", "where to start it (default: the session's directory)")
    .option("--no-start", "only prepare it, and print the command")
    .action(async (_, options) => (await import("./commands/continue.ts")).continueSession(options));
  report("receipts", "list the receipts of a session's compactions")
    .action(async (_, options) => (await import("./commands/receipts.ts")).receipts(options));
  command("schema", "print a JSON Schema", "candidate")
    .addArgument(
      new Argument("<name>", "which one").choices(["request", "candidate", "receipt", "handoff", "config"]),
    )
    .action(async (name) => (await import("./commands/schema.ts")).schema(name));
  command("install", "wire the hooks and the skill into the hosts", "--provider extractive").addOption(
    hostOption(),
  )
    .addOption(providerOption("also compact with the built-in provider"))
    .option("--allow-recall", "let the agent search its own session without asking you")
    .option("--dry-run", "show the diff only")
    .action(async (options) => (await import("./commands/install.ts")).install(options));
  command("uninstall", "take the hooks and the skill out again", "--dry-run").addOption(hostOption())
    .option("--dry-run", "show the diff only")
    .action(async (options) => (await import("./commands/install.ts")).uninstall(options));
  command("doctor", "check the set-up").option("--json", json)
    .action(async (options) => (await import("./commands/doctor.ts")).doctor(options));
  onSession("forget", "delete what is stored", "--all").addOption(allOption())
    .action(async (_, options) => (await import("./commands/forget.ts")).forget(options));
  command("skill", "print the skill file").action(async () =>
    print((await import("../wiring/skill.ts")).SKILL.trimEnd())
  );
  onSession("facts", "print what the skill starts from")
    .action(async (_, options) => (await import("./commands/facts.ts")).facts(options));
  // Here for its help alone: `main` runs it without the parser.
  command("hook", "answer a hook's payload on standard input", `${HOST_NAMES[0]} < payload.json`)
    .addArgument(new Argument("<host>", "whose hook").choices(HOST_NAMES))
    .option("--part <number>", "which part of the brief to deliver");
  return program;
}

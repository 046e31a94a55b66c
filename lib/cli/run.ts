import { CommanderError } from "commander";
import { Failure, messageOf } from "../model/failure.ts";
import { Ambiguity, Unnamed } from "../session/locate.ts";
import { tell } from "../sys/stdio.ts";
import { oneLine } from "../text/plain.ts";
import { redact } from "../text/redact.ts";
import { buildProgram } from "./program.ts";

const ABOUT_THE_PROGRAM = /^(?:help|completions?|complete|-h|--help|-V|--version)$/;

/** Runs a command and returns the exit status: 0 done, 1 failed or refused, 2 wrong usage. */
export async function run(args: readonly string[]): Promise<number> {
  const [first = "--"] = args;
  const program = buildProgram();
  const commandNamed = (word: string) => program.commands.find((command) => command.name() === word);
  try {
    if (ABOUT_THE_PROGRAM.test(first)) (await import("./completions.ts")).addCompletions(program);
    const isDefault = first.startsWith("-") && !ABOUT_THE_PROGRAM.test(first);
    const late = isDefault && args.find((word, at) => commandNamed(word) && args[at - 1] !== "--transcript");
    if (late) throw new Failure(`the command comes first: prep-compact ${late} OPTIONS`, 2);
    await program.parseAsync(isDefault ? ["draft", ...args] : args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    tell(`prep-compact: ${redact(oneLine(messageOf(error)))}`);
    if (error instanceof Ambiguity) tell(await (await import("./describe_ids.ts")).describeIds(error.ids));
    if (error instanceof Unnamed && commandNamed(first)?.options.some(({ long }) => long === "--all")) {
      tell(`For every session: prep-compact ${first} --all`);
    }
    if (args.length === 0 && error instanceof Failure && error.exitCode === 2) {
      tell("For all commands: prep-compact --help");
    }
    return error instanceof Failure ? error.exitCode : 1;
  }
}

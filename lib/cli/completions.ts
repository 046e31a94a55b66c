import tab from "@bomb.sh/tab/commander";
import type { Command } from "commander";

/** Adds `completions SHELL`, and the hidden command that its scripts call for each word. */
export function addCompletions(program: Command): void {
  tab(program, { completionCommandName: "completions" });
  program.commands.find((command) => command.name() === "completions")
    ?.description("print a shell's completion script")
    .addHelpText("after", "\nExample:\n  source <(prep-compact completions bash)");
}

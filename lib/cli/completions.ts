import tab from "@bomb.sh/tab/commander";
import type { Command } from "commander";
import { print } from "../sys/stdio.ts";

// The bash script calls these, and a Mac has neither: one is bash-completion's, the other came with bash 4.
const BASH_STAND_INS = `type compopt >/dev/null 2>&1 || compopt() { :; }
type _get_comp_words_by_ref >/dev/null 2>&1 || _get_comp_words_by_ref() {
    words=("\${COMP_WORDS[@]:0:COMP_CWORD+1}") cword=$COMP_CWORD cur=\${COMP_WORDS[COMP_CWORD]}
}`;

/** Adds `completions SHELL`, and the hidden command that its scripts call for each word. */
export function addCompletions(program: Command): void {
  tab(program, { completionCommandName: "completions" });
  program.commands.find((command) => command.name() === "completions")
    ?.description("print a shell's completion script")
    .hook("preAction", ({ args }) => args[0] === "bash" ? print(BASH_STAND_INS) : undefined)
    .addHelpText("after", "\nExample:\n  source <(prep-compact completions bash)");
}

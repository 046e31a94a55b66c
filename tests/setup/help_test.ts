import assert from "node:assert/strict";
import { dirname } from "node:path";
import { BINARY, sandbox } from "../support/sandbox.ts";
import { findProgram } from "./machine.ts";

Deno.test("the help of every command has an example of that command", () => {
  using box = sandbox();
  const listing = box.out(["--help"]);
  const commands = [...new Set(listing.match(/(?<=^ {2})[a-z]+(?= )/gm))].filter((name) => name !== "help");
  for (const name of ["draft", "install", "doctor", "recall", "completions"]) {
    assert.ok(commands.includes(name), name);
  }
  for (const name of commands) {
    const examples = box.out([name, "--help"]).split(/^Examples?:/m)[1] ?? "";
    assert.match(
      examples,
      name === "draft" ? /prep-compact (draft|--session)/ : new RegExp(`prep-compact ${name}\\b`),
    );
  }
});

/** For each shell, a script that loads our completions and prints what it offers for the line in $LINE. */
const COMPLETE = {
  bash: `source <(prep-compact completions bash)
    COMP_LINE=$LINE COMP_POINT=\${#LINE} COMP_WORDS=($LINE) COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    [[ $(complete -p prep-compact) =~ -F\\ ([^ ]+) ]]
    "\${BASH_REMATCH[1]}" prep-compact "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD - 1]}"
    echo "\${COMPREPLY[@]}"`,
  // zsh completes only in its line editor, so this one types into a terminal.
  zsh: `zmodload zsh/zpty
    zpty user zsh -f -i
    zpty -w user 'autoload compinit; compinit -u -D; source <(prep-compact completions zsh); echo READY$?'
    zpty -r user output '*READY0*'
    zpty -w user "$LINE"$'\\t\\C-aecho OFFERED$? \\C-e END$?'
    zpty -r user output '*END[01]*'
    print -r -- \${output##*OFFERED[01]}`,
  fish: "prep-compact completions fish | source; complete -C $LINE",
};

for (const [shell, script] of Object.entries(COMPLETE)) {
  Deno.test(`${shell} completes commands, options and their values`, { ignore: !findProgram(shell) }, () => {
    using box = sandbox();
    const offers = (LINE) =>
      box.out(["-c", script], {
        binary: findProgram(shell),
        env: { LINE, TERM: "xterm", PATH: `${dirname(BINARY)}:${dirname(findProgram(shell))}:/usr/bin:/bin` },
      });
    assert.match(offers("prep-compact doc"), /\bdoctor\b/);
    assert.match(offers("prep-compact install --dr"), /--dry-run\b/);
    assert.match(offers("prep-compact install --host co"), /\bcodex\b/);
  });
}

Deno.test("completions for an unknown shell are wrong usage", () => {
  using box = sandbox();
  const { status, stderr } = box.run(["completions", "tcsh"]);
  assert.equal(status, 2);
  for (const shell of Object.keys(COMPLETE)) assert.ok(stderr.includes(shell), stderr);
});

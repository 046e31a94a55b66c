/**
 * What a host's summarizer is asked for. The brief brings back the facts, so this asks for what
 * only a model can know. It is the same for every session: no transcript text gains authority through it.
 */
export function steering({ userInstructions }: { userInstructions: boolean }): string {
  return [
    userInstructions
      ? "The user's own instructions for this summary win wherever they differ from the following."
      : "",
    "End the summary with these five slots, one per line:",
    "goal: what the user wants overall, in a sentence",
    "next: the very next step, starting with edit, run, inspect, ask or wait",
    "files: the plan first, then the files that matter most",
    "decisions: decided=each decision with its reason, and dead ends not to try again; constraints=…; blockers=…",
    "state: changes=…; tests=…; verify=the exact command; in_progress=…; agents=…",
    "Spend your words on what only you know: reasons, findings, dead ends and the next step. " +
    "Mark finished requests as finished, and say so if you are waiting for the user.",
  ].filter(Boolean).join("\n");
}

/** Takes four turns above the threshold and returns the warnings, which name the handoff, that the user saw. */
export async function warningsWhileHigh(session, host) {
  const shown = [];
  for (let turn = 0; turn < 4; turn++) {
    shown.push(...(await session.prompt("Keep going.", [{ say: "Done.", tokens: host.tokens.high }])).shown);
  }
  return shown.filter((line) => line.includes(`handoff-${session.id}.json`));
}

import assert from "node:assert/strict";

/** Invokes the skill and returns the facts that come with it. */
export async function runSkill(session, host, name = host.skill) {
  const { request } = await session.prompt(name);
  assert.ok(request?.text.includes(host.skillStart), "the skill was not loaded");
  const facts = request.text.match(/Its draft so far:[^]*?<\/prep-compact-facts>/g) ?? [];
  assert.equal(facts.length, 1, request.text.slice(-3000));
  return facts[0];
}

/** Invokes the skill where no hook runs, and returns what the commands that it names then print. */
export async function runSkillByHand(session, host) {
  const { request } = await session.prompt(host.skill);
  const commands = [...request.text.matchAll(/run `([^`]+ facts)`/g)].map(([, command]) => command);
  assert.ok(commands.length > 0, `the skill names no command:\n${request.text.slice(-2000)}`);
  return await session.shell(commands.join(" || "));
}

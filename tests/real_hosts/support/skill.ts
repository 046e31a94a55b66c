import assert from "node:assert/strict";

/**
 * Invokes the skill and returns what the model learns from it. Claude Code runs the skill's command itself;
 * on Codex the model is told to, so the mock does.
 */
export async function runSkill(session, host, name = host.skill) {
  const { request } = await session.prompt(name);
  assert.ok(request, "the skill was aborted");
  const skill = request.text.slice(request.text.lastIndexOf(host.skillStart));
  if (host.id === "claude") return skill;
  const commands = [...skill.matchAll(/run `([^`]+ facts)`/g)].map(([, command]) => command);
  assert.ok(commands.length > 0, `the skill names no command:\n${skill.slice(-2000)}`);
  return await session.shell(commands.join(" || "));
}

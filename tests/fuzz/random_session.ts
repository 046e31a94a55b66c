import { claude } from "../../tools/sessions/claude.ts";
import { codex } from "../../tools/sessions/codex.ts";
import { Filler } from "../../tools/sessions/filler.ts";
import { opencode } from "../../tools/sessions/opencode.ts";
import { pi } from "../../tools/sessions/pi.ts";

const WIDE = ["😀", "𠮷野家で待つ。", "é", "👩‍👩‍👧 ", "x", "Не трогай это. ", "line\n"];

/** A session of one host, made of random steps. Now and then a text is `longest` characters of one script. */
export function randomSession(random, { host = random.pick(["claude", "codex"]), steps, longest = 3000 }) {
  const filler = new Filler(random);
  const id = random.uuid();
  const session = {
    claude: () => claude({ id }),
    codex: () => codex({ id, codeMode: random.next() < 0.3 }),
    pi: () => pi({ id }),
    opencode: () => opencode({ id: `ses_${id}`, version: random.between(1, 2) }),
  }[host]();
  const size = () => Math.ceil(random.next() ** 3 * longest);
  const wide = (piece) => piece.repeat(Math.ceil(size() / piece.length));
  const text = () => random.next() < 0.25 ? wide(random.pick(WIDE)) : filler.prose(size());
  const agents = [];
  const moves = [
    () => session.reply(text()).user(text()),
    () => session.reply(`${text()} Shall I ${filler.task()}?`).user("yes"),
    () => session.user(`pin: ${text().replaceAll("\n", " ")}`),
    () => session.midTurn(text()),
    () => session.say(text()),
    () => session.reply(text()),
    () => session.read(filler.path(), filler.code(size())),
    () => session.edit(filler.path(), { fails: random.next() < 0.2, creates: random.next() < 0.3 }),
    () => session.run(`npm test -- ${filler.path()}`, { exitCode: random.between(0, 1), output: text() }),
    () => session.todos({ [filler.task()]: "in_progress", [text()]: "pending" }),
    () => session.agent(agents[agents.push(`${filler.task()} ${session.bytes}`) - 1]),
    () => agents.length > 0 && session.agentDone(agents.pop()),
    () => session.usage(random.between(1, 400_000)),
    () => random.next() < 0.3 && session.compact(host === "codex" && random.next() < 0.5 ? "" : text()),
  ];
  session.user(text());
  for (let step = 0; step < steps; step++) random.pick(moves)();
  return session;
}

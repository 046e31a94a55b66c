import assert from "node:assert/strict";
import { seeded } from "../../tools/sessions/random.ts";
import { live, requestsOf, testOnBothHosts } from "./live_session.ts";

const random = seeded("secrets");
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const MIXED = `${UPPER}abcdefghijklmnopqrstuvwxyz0189`;

/** A fake secret: `text` is what gets pasted, and `core` the random part that must never be seen again. */
function fake(before, length, { after = "", alphabet = MIXED } = {}) {
  const core = Array.from({ length }, () => random.pick([...alphabet])).join("");
  return { text: `${before.join("")}${core}${after}`, core };
}

const keyLine = (edge) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

const SECRETS = {
  "Anthropic key": fake(["sk-", "ant-", "api03-"], 93, { after: "AA" }),
  "OpenAI key": fake(["sk-", "proj-"], 120),
  "GitHub token": fake(["gh", "p_"], 36),
  "GitHub fine-grained token": fake(["github", "_pat_"], 82),
  "GitLab token": fake(["gl", "pat-"], 20),
  "AWS key id": fake(["AK", "IA"], 16, { alphabet: UPPER }),
  "AWS secret": fake(["aws_secret", "_access_key = "], 40),
  "Google key": fake(["AI", "za"], 35),
  "Slack token": fake(["xo", "xb-", "123456789012-1234567890123-"], 24),
  "Stripe key": fake(["sk_", "live_"], 24),
  "npm token": fake(["np", "m_"], 36),
  "JWT": fake(["ey", "JhbGciOiJIUzI1NiJ9.", "ey", "JzdWIiOiIxMjM0In0."], 43),
  "bearer token": fake(["Authorization: ", "Bearer "], 40),
  "password in a URL": fake(["postgres://", "shop:"], 14, { after: "@db.example/shop" }),
  "password in a variable": fake(["DB_PASS", "WORD="], 18),
  "password in JSON": fake(['{"pass', 'word": "'], 18, { after: '"}' }),
  "private key": fake([keyLine("BEGIN"), "\n"], 64, { after: `\n${keyLine("END")}` }),
};

const leaksIn = (text) =>
  Object.entries(SECRETS).filter(([, { core }]) => text.includes(core.slice(0, 10))).map(([name]) => name);

testOnBothHosts("secrets reach neither the store, nor any output, nor the log", async (box, start) => {
  const session = start();
  for (const { text } of Object.values(SECRETS)) {
    session.user(`The walrus login is\n${text}\npin: deploy with ${text.replaceAll("\n", " ")}`)
      .todos({ [`Rotate ${text}`]: "pending" }).agent(`Try ${text}`)
      .run(`npm test -- ${text}`, { exitCode: 1, output: `FAIL walrus ${text}` }).reply(
        `Shall I use ${text}?`,
      );
  }
  const run = live(box, session);
  const all = Object.values(SECRETS).map(({ text }) => text);
  const outputs = { sessions: box.out(["sessions", "--json"]), stop: run.fire("Stop") };
  for (const [index, text] of all.entries()) {
    outputs[`pin ${index}`] = run.fire("UserPromptSubmit", {
      extra: { prompt: `pin: ${text.replaceAll("\n", " ")}` },
    });
    outputs[`broken payload ${index}`] = box.run(["hook", session.host], { input: text }).stderr;
  }
  for (const args of [["draft"], ["handoff"], ["brief"], ["facts"], ["status"], ["items"]]) {
    outputs[args[0]] = box.out([...args, ...run.select]);
  }
  for (const [name, { core }] of Object.entries(SECRETS)) {
    outputs[`recall of the ${name}`] = box.run(["recall", "walrus", core, ...run.select]).stdout;
  }
  for (const { id } of run.handoff().requests) outputs[id] = box.out(["recall", "--item", id, ...run.select]);
  outputs.compact = box.run(["compact", "--dry-run", "--json", ...run.select]).stdout;
  outputs.restored = await run.compact();
  run.save();
  outputs.audit = box.out(["audit", "--json", ...run.select]);

  assert.match(outputs.restored, /deploy with/);
  assert.match(outputs["recall of the JWT"], /walrus/);
  const leaks = Object.entries({ ...outputs, ...box.stored() }).map((
    [place, text],
  ) => [place, leaksIn(text)]);
  assert.deepEqual(Object.fromEntries(leaks.filter(([, names]) => names.length > 0)), {});
});

testOnBothHosts("a secret is not left half visible where a long paste is clipped", (box, start) => {
  const session = start();
  const { text } = SECRETS["GitHub token"];
  for (let shift = 0; shift < text.length; shift += 8) {
    session.user(`${"x".repeat(shift)}${` ${text}`.repeat(900)}`);
  }
  assert.deepEqual(leaksIn(JSON.stringify(live(box, session).handoff())), []);
});

testOnBothHosts("commit hashes, UUIDs and ordinary words about secrets are kept", (box, start) => {
  const prompts = [
    `Revert ${random.hex(40)} and ${random.hex(7)}.`,
    `The order ${random.uuid()} has the digest sha256:${random.hex(64)}.`,
    "The password field needs a label, and the token count is wrong.",
    "Clone ssh://git@example.com:2222/shop.git and open http://localhost:3000/@dev/task-list-with-a-long-name.",
  ];
  const session = start();
  for (const prompt of prompts) session.user(prompt).reply("Done.");
  assert.deepEqual(requestsOf(live(box, session).handoff()), prompts);
});

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

const PATIENCE_MS = 90_000;

/** A host's terminal interface, in a tmux server of its own. */
export async function openTerminal({ host, model, box, project }, command = host.terminal.command) {
  const socket = join(box.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  const env = { ...box.env, TERM: "xterm-256color", LANG: "C.UTF-8" };
  const tmux = async (...args) =>
    (await promisify(execFile)("tmux", ["-S", socket, ...args], { env })).stdout;
  const screen = () =>
    tmux("capture-pane", "-p", "-J", "-S", "-200").then((text) => text.replace(/\s*\n/g, "\n"));

  async function until(what, happened) {
    for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await setTimeout(100)) {
      const result = await happened();
      if (result) return result;
    }
    assert.fail(`${what} never came. The screen:\n${await screen()}`);
  }

  const terminal = {
    screen,
    press: (...keys) => tmux("send-keys", ...keys),
    /** Waits for the screen to show something. */
    shows: (pattern) => until(pattern, async () => pattern.exec(await screen())),

    /** Waits for a dialog, which ignores keys in its first moments. */
    async asks(pattern) {
      const match = await terminal.shows(pattern);
      await setTimeout(2000);
      return match;
    },
    gone: (text) => until(`a screen without "${text}"`, async () => !(await screen()).includes(text)),

    /** Types a line, with no Enter. */
    async type(text) {
      await tmux("send-keys", "-l", text);
      await until(text, async () => (await screen()).includes(text.slice(-30)));
      // Keys that follow at once are taken for part of a paste.
      await setTimeout(400);
    },

    /** Presses a key that starts a turn, lets the model take some steps, and resolves to its first request. */
    async turn(key, steps = []) {
      const from = model.requests.length;
      model.script = { main: [...steps] };
      await terminal.press(key);
      await until("a request", () => model.script.main.length === 0 && main(from)[0]);
      return main(from)[0];
    },

    /** Sends a prompt, and waits for the end of its turn. */
    async prompt(text, steps = []) {
      const say = `Reply ${crypto.randomUUID().slice(0, 8)}.`;
      await terminal.type(text);
      const request = await terminal.turn("Enter", [...steps, { say }]);
      await terminal.shows(new RegExp(say));
      await terminal.idle();
      return request;
    },

    /** Waits until the host takes a command. */
    idle: () => until("rest", async () => !/esc to interrupt|running .*hook/i.test(await screen())),

    async quit() {
      const pid = Number(await tmux("display-message", "-p", "#{pane_pid}").catch(() => 0));
      await tmux("kill-server").catch(() => {});
      await until(
        "the end",
        () => !pid || promisify(execFile)("kill", ["-0", `${pid}`]).then(() => false, () => true),
      );
    },
  };
  const main = (from) => model.requests.slice(from).filter(({ thread }) => thread === "main");

  host.terminal.prepare(box, project);
  await tmux("new-session", "-d", "-x", "200", "-y", "60", "-c", project, ...command);
  await terminal.shows(host.terminal.ready).catch(async (error) => {
    await terminal.quit();
    throw error;
  });
  return terminal;
}

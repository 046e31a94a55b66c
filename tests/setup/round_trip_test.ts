import assert from "node:assert/strict";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HOOK_FILES, machine, ourHooks } from "./machine.ts";
import { snapshot } from "./snapshot.ts";

const THEIRS = { hooks: [{ type: "command", command: "notify-send done" }] };
const SETTINGS = {
  description: "José's hooks",
  hooks: { Stop: [THEIRS], PostToolUse: [{ matcher: "Bash", ...THEIRS }] },
};
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;

const FILES = {
  "an empty file": "",
  "an empty object": "{}",
  "an empty object over two lines": "{\n}\n",
  "an empty hooks object": pretty({ hooks: {} }),
  "an empty list for one of our events": pretty({ hooks: { Stop: [], SessionStart: [] } }),
  "an empty group": pretty({ hooks: { Stop: [{ hooks: [] }] } }),
  "a file with no hooks": pretty({ description: "none yet" }),
  "other tools' hooks": pretty(SETTINGS),
  "a hook that only mentions us": pretty({
    hooks: { Stop: [{ hooks: [{ type: "command", command: "prep-compact status --line >> ~/gauge.log" }] }] },
  }),
  "tabs": pretty(SETTINGS, "\t"),
  "four spaces": pretty(SETTINGS, 4),
  "one-line JSON": JSON.stringify(SETTINGS),
  "CRLF": pretty(SETTINGS).replaceAll("\n", "\r\n"),
  "a BOM": `\uFEFF${pretty(SETTINGS)}`,
  "no final newline": pretty(SETTINGS).trimEnd(),
  "a layout made by hand": `\n{ "description" : "caf\\u00e9",\n\n   "hooks": { "Stop": [ ${
    JSON.stringify(THEIRS)
  } ] },  "n": 1.50 }\n\n`,
};

const isSubsequence = (part, whole) =>
  [...whole].reduce((at, char) => at + (char === part[at]), 0) === part.length;

for (const [host, file] of Object.entries(HOOK_FILES)) {
  for (const [name, text] of Object.entries(FILES)) {
    Deno.test(`${host}: install only adds to ${name}, and uninstall gives it back byte for byte`, () => {
      using box = machine([host]);
      const path = box.write(file, text);
      box.out(["install"]);
      assert.ok(ourHooks(path).length > 0);
      assert.ok(isSubsequence(text, box.read(file)), box.read(file));
      box.out(["uninstall"]);
      assert.equal(box.read(file), text);
    });
  }

  Deno.test(`${host}: uninstall leaves an empty host folder empty again`, () => {
    using box = machine([host]);
    box.out(["install"]);
    assert.ok(ourHooks(join(box.home, file)).length > 0);
    box.out(["uninstall"]);
    assert.deepEqual(snapshot(join(box.home, `.${host}`)), {});
  });

  Deno.test(`${host}: our entries follow the file's indentation and line ends`, () => {
    using box = machine([host]);
    box.write(file, pretty(SETTINGS, "\t").replaceAll("\n", "\r\n"));
    box.out(["install"]);
    assert.doesNotMatch(box.read(file), /^\t* |(?<!\r)\n/m);
  });

  Deno.test(`${host}: other tools' hooks keep their places`, () => {
    using box = machine([host]);
    box.write(file, pretty(SETTINGS));
    box.out(["install"]);
    // Codex keys its trust by position, so a hook that moved would need it again.
    const { hooks } = JSON.parse(box.read(file));
    assert.deepEqual(hooks.Stop[0], THEIRS);
    assert.deepEqual(hooks.PostToolUse, SETTINGS.hooks.PostToolUse);
  });

  Deno.test(`${host}: a symlinked file stays a link, and its target keeps its mode`, () => {
    for (const mode of [0o600, 0o664]) {
      using box = machine([host]);
      const target = box.write("dotfiles/hooks.json", pretty(SETTINGS));
      const link = join(box.home, file);
      chmodSync(target, mode);
      symlinkSync("../dotfiles/hooks.json", link);
      for (const command of ["install", "uninstall"]) {
        box.out([command]);
        assert.equal(ourHooks(target).length > 0, command === "install");
        assert.ok(lstatSync(link).isSymbolicLink());
        assert.equal(statSync(target).mode & 0o777, mode);
      }
      assert.equal(box.read(file), pretty(SETTINGS));
    }
  });

  Deno.test(`${host}: a link whose target is yet to be made stays a link`, () => {
    using box = machine([host]);
    box.write("dotfiles/README", "");
    const link = join(box.home, file);
    symlinkSync("../dotfiles/hooks.json", link);
    for (const command of ["install", "uninstall"]) {
      box.out([command]);
      assert.equal(ourHooks(link).length > 0, command === "install");
      assert.ok(lstatSync(link).isSymbolicLink());
    }
  });

  Deno.test(`${host}: what the user changes after install survives uninstall`, () => {
    for (const original of [undefined, SETTINGS]) {
      using box = machine([host]);
      if (original) box.write(file, pretty(original));
      box.out(["install"]);
      const edit = (settings) => {
        const hooks = {
          ...settings?.hooks,
          Stop: [...settings?.hooks.Stop ?? [], { matcher: "new", ...THEIRS }],
        };
        return { ...settings, hooks, theme: "dark" };
      };
      box.write(file, pretty(edit(JSON.parse(box.read(file)))));
      box.out(["uninstall"]);
      assert.deepEqual(JSON.parse(box.read(file)), edit(original));
    }
  });

  Deno.test(`${host}: an edit between two installs survives uninstall`, () => {
    using box = machine([host]);
    box.write(file, pretty(SETTINGS));
    box.out(["install"]);
    box.write(file, box.read(file).replace("José's", "Ana's"));
    box.out(["install"]);
    box.out(["uninstall"]);
    assert.equal(box.read(file), pretty(SETTINGS).replace("José's", "Ana's"));
  });

  Deno.test(`${host}: a hook that the user added to our group survives uninstall`, () => {
    using box = machine([host]);
    box.out(["install"]);
    const settings = JSON.parse(box.read(file));
    settings.hooks.Stop[0].hooks.push(...THEIRS.hooks);
    box.write(file, pretty(settings));
    box.out(["uninstall"]);
    assert.deepEqual(JSON.parse(box.read(file)), { hooks: { Stop: [THEIRS] } });
  });
}

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { prove } from "../../lib/shell/prove.ts";
import { fuzz } from "../fuzz/fuzz.ts";
import { ran, SHOP } from "./deeds_of.ts";

const PIECES = [
  ...`npm test|pytest|git commit -m|git push|git worktree add|git -C|gh pr create|gh api|cd|sed -i|mv|rm|bash -c|pwsh -c|exit
  |for a in b c; do|done|if|then|fi|while|case|export|A=|$A|$A$A|\${A}|$(|$((|timeout|env|xargs|find -exec|constructor|__proto__
  |<<E|E|@'|'@|~|..|/tmp|C:\\|--|-|&&|2>&1|\0|\ud83d`.split(/\n? *\|/),
  ..."|;&(){}<>'\"`\\\n#!*",
];
const LINES = [
  "5 passed",
  "OK",
  "ok  \tshop\t0.1s",
  "1 failed",
  "[a 7c1e9ab] x",
  "On branch a",
  "To h:a",
  "exit: 0",
  "",
];
const some = (random, list, most) => Array.from({ length: random.between(0, most) }, () => random.pick(list));

fuzz("no command throws, and no hole is shown", { cases: 4000 }, (random) => {
  const command = some(random, PIECES, 9).join(random.pick([" ", " ", ""]));
  const deeds = ran(command, {
    dialect: random.pick([undefined, "powershell"]),
    directory: random.pick(["/home/ana/shop", "C:\\shop", ""]),
    exitCode: random.pick([0, 0, 1, null]),
    output: some(random, LINES, 4).join("\n"),
  });
  if (!command.includes("\0")) assert.doesNotMatch(JSON.stringify(deeds), /\\u0000|[\ue000\ue001]/, command);
});

fuzz("a lone check that exits with another code than 0 has not passed", { cases: 500 }, (random) => {
  const check = random.pick(["npm test", "npx tsc", "go test ./...", "timeout 9 pytest"]);
  const command = random.pick(["@", "cd a && @", "(@)", "sh -c '@'", "@ 2>&1 | tail", "@ && echo OK"])
    .replace("@", check);
  const run = {
    exitCode: random.pick([-1, 1, 2, 124, 127, 130, 137]),
    output: some(random, LINES, 4).join("\n"),
  };
  const quiet = command.endsWith("OK") && /^OK$/m.test(run.output);
  if (!quiet) {
    assert.notEqual(ran(command, run).checks[0].status, "passed", JSON.stringify({ command, ...run }));
  }
});

fuzz(
  "a look-around that is answered without the parser gets the parser's answer",
  { cases: 2000 },
  (random) => {
    const programs = ["cd", "ls", "rg", "echo", "git diff", "head -5", "tail -n 3", "sed -n '1,9p'", "rm"];
    const words = [
      "a.ts",
      "-n",
      "*.ts",
      "'a; rm b'",
      '"a\\"|b"',
      '"$(rm a)"',
      "2>&1",
      "2>/dev/null",
      ">a",
      "2>a",
    ];
    const step = () => [random.pick(programs), ...some(random, words, 2)].join(" ");
    const command = [step(), ...some(random, [" && ", " | ", "; "], 2).map((sign) => sign + step())].join("");
    assert.deepEqual(
      ran(command),
      prove({ command, directory: SHOP, exitCode: 0, output: "" }, SHOP),
      command,
    );
  },
);

Deno.test("commands that are huge or deep are given up on", () => {
  for (
    const piece of [
      "(",
      "$(",
      "a;",
      "a|",
      "A=$A$A$A;",
      "for a in 1 2 3; do ",
      "<<E\n",
      "@'\n",
      "sudo ",
      "if (",
      "! ",
    ]
  ) {
    for (const [count, dialect] of [[1500], [200_000], [1500, "powershell"], [200_000, "powershell"]]) {
      assert.equal(ran(`A=aa; ${piece.repeat(count)} ./gen`, { dialect }).checks.length, 0);
    }
  }
});

/** A command line of checks `pytest N CODE`, which note on descriptor 3 that they ran. */
function randomLine(random) {
  let count = 0;
  const leaves = [
    "true",
    "false",
    "exit",
    "exit 0",
    "exit 1",
    "set -e",
    "set -o pipefail",
    "cd .",
    "[ -d nowhere ]",
  ];
  const forms =
    `@ && @, @ && @, @ || @, @; @, { @; } | cat, { @; } | { @; }, ( @ ), { @; }, ! { @; }, if @; then @; fi, x=$( @ ),
    if @; then @; else @; fi, for i in 1 2; do @; done, { @; } & wait, while @; do @; break; done, case a in b) @;; esac,
    for i in 1 2; do @ && continue; @; done, for i in $(echo 1); do @; done, echo $( @ )`.split(/,\s+/);
  const line = (depth) => {
    if (depth && random.next() < 0.8) return random.pick(forms).replace(/@/g, () => line(depth - 1));
    const n = count++;
    return random.pick(
      [0, 1, 2].map(() => `pytest ${n} ${random.pick([0, 0, 1])}`).concat(
        random.pick(leaves),
        `echo "at${n} $?"`,
        `echo at${n}.`,
      ),
    );
  };
  return line(3);
}

fuzz("what is said of a check is what bash did", { cases: 300 }, (random) => {
  const command = randomLine(random);
  const stub = 'exec 3>&2; pytest() { echo "<$1>" >&3; return $2; }';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", `${stub}\n${command}`], {
    encoding: "utf8",
    env: {},
  });
  for (const check of ran(command, { exitCode: status, output: stdout }).checks) {
    const codes = [...check.core.matchAll(/pytest (\d+) (\d)/g)].filter(([, n]) => stderr.includes(`<${n}>`))
      .map((run) => run[2]);
    if (check.status === "failed") assert.ok(codes.includes("1"), `${command}\n${check.core} did not fail`);
    if (check.status === "passed") {
      assert.ok(codes.length && !codes.includes("1"), `${command}\n${check.core} did not pass`);
    }
  }
});

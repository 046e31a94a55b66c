import assert from "node:assert/strict";
import { failed, printed, ran, table, windows } from "./deeds_of.ts";

const texts = ({ effects }) => effects.map(({ text }) => text).join("; ");
const COMMITTED = "[tax 7c1e9ab] Round half up\n 1 file changed\n";
const COMMIT = 'commit 7c1e9ab "Round half up"';
const PULL = "https://example.org/acme/shop/pull/12";

table("a commit is named by its own output", texts, [
  ["git commit -am 'Round half up'", COMMIT, printed(COMMITTED)],
  ["git -C api -c user.name=a commit -F msg 2>&1 | tail", COMMIT, printed(`hook ran\n${COMMITTED}`)],
  ["git commit -m x", 'commit 7c1e9ab "x"', printed("[main (root-commit) 7c1e9ab] x")],
  ["git commit --amend --no-edit", `${COMMIT} (amended)`, printed(COMMITTED)],
  ["git commit -m 'Round half up' && git push", COMMIT, failed(`${COMMITTED}fatal: no upstream`)],
  ["git commit -m a; git commit -m 'Round half up'", COMMIT, printed(`nothing to commit\n${COMMITTED}`)],
  ["git cherry-pick a b", `${COMMIT}; commit 1111111 "b"`, printed(`${COMMITTED}[tax 1111111] b`)],
  ["git commit -qm \"$(cat <<'E'\nIt's done\n\nWhy.\nE\n)\"", `commit "It's done"`],
  ["git commit -q -F - <<E\nRound\n\nWhy.\nE", 'commit "Round"'],
  [
    "git commit -qm Round; git log --oneline -1",
    'commit 7c1e9ab "Round"',
    printed("7c1e9ab (HEAD -> tax) Round"),
  ],
  ["git commit -q -m @'\nRound\n\nWhy.\n'@", 'commit "Round"', windows()],
  [
    "git merge --no-ff tax -m 'Merge tax'",
    'merged tax "Merge tax"',
    printed("Merge made by the 'ort' strategy."),
  ],
  ["git commit -m 'Round half up'", COMMIT, printed(COMMITTED + " create mode 100644 a\n".repeat(9000))],
]);

table("what only looks like a commit is none", texts, [
  ["cat notes.txt", "", printed(COMMITTED)],
  ["git commit -m x; cat notes.txt", "", printed(`nothing to commit\n${COMMITTED}`)],
  ["git commit -qm x && git log --format=%B", 'commit "x"', printed(COMMITTED)],
  ["git commit -m x", "", failed("nothing to commit")],
  ["git commit -qm x || true", ""],
  ["git commit --dry-run -m x", ""],
  ["git merge tax", "", printed("Already up to date.")],
  ["git merge tax", "", failed("CONFLICT")],
  [
    "cd $(mktemp -d) && git init -q && git commit -m x && git tag v1 && git switch -c b",
    "",
    printed(COMMITTED),
  ],
]);

table("pushes are those that moved a ref", texts, [
  ["git push | tail", "pushed to tax", printed("To host:a.git\n   1111111..7c1e9ab  HEAD -> tax")],
  ["git push -f", "force-pushed to tax", printed("To h:a\n + 1111111...7c1e9ab tax -> tax (forced update)")],
  ["git push --tags", "pushed tag v2", printed("To host:a.git\n * [new tag]         v2 -> v2")],
  ["git push -q origin HEAD:refs/heads/tax", "pushed to tax"],
  ["git push -q origin :old", "deleted old on the remote"],
  ["git push", "", printed("Everything up-to-date")],
  ["git push 2>&1 | tail", "", printed("To host:a.git\n ! [rejected]  tax -> tax (fetch first)")],
  ["git push -n", "", printed("To host:a.git\n   1111111..7c1e9ab  tax -> tax")],
  ["git fetch; git push; ls", "", printed("From host:a\n   1111111..7c1e9ab  tax -> origin/tax")],
  ["cd /tmp/a && git push", "", printed("To /tmp/b\n * [new branch]  tax -> tax")],
  ["cd /tmp/a && git push", "pushed to tax", printed("To host:a.git\n * [new branch]  tax -> tax")],
]);

table("pull requests, issues and releases are named", texts, [
  [
    "gh pr merge 12",
    "queued the merge of pull request 12",
    printed("✓ Pull request #12 will be added to the merge queue"),
  ],
  ["gh release create v2 --draft", "drafted release v2"],
  [
    "gh pr create -t 'Add tax' -b x 2>&1 | tail -1",
    `opened pull request 12 "Add tax" ${PULL}`,
    printed(PULL),
  ],
  [
    "gh pr create --fill 2>&1 | tail",
    "",
    printed(`a pull request for branch "tax" already exists:\n${PULL}`),
  ],
  ["gh pr create --fill 2>/dev/null || gh pr view --json url -q .url", "", printed(PULL)],
  ["gh pr view 12", "", printed(PULL)],
  ["gh pr merge --squash -R acme/shop 12", "merged pull request 12"],
  ["gh pr merge 12 --auto", "set auto-merge on pull request 12"],
  ["gh pr merge 12", "", failed("not mergeable")],
  ["gh pr merge 12 | tail", ""],
  ["gh pr comment -b ok | cat", "commented on pull request 12", printed(`${PULL}#issuecomment-5`)],
  ["for n in 3 4; do gh issue close $n || exit; done", "closed issue 3; closed issue 4"],
  [
    "glab mr create -f",
    "opened pull request 7 https://h/a/-/merge_requests/7",
    printed("https://h/a/-/merge_requests/7"),
  ],
  ["gh release create v2 --notes x", "created release v2"],
  ["gh api repos/a/b/pulls/12/comments/5/replies -f body=x", "commented on pull request 12"],
  [
    "gh api repos/a/b/pulls -f title=Tax",
    `opened pull request 12 "Tax" ${PULL}`,
    printed(`{"html_url":"${PULL}"}`),
  ],
  ["gh api -X PUT repos/a/b/pulls/12/merge", "merged pull request 12"],
  ["gh api -X GET repos/a/b/issues -f state=open", ""],
  ["gh api repos/a/b/pulls/12/comments", ""],
]);

table("what is taken back is told", texts, [
  ["git reset --soft HEAD~1", "took back 1 commit with git reset --soft"],
  ["git reset HEAD^^", "took back 2 commits with git reset --mixed"],
  ["git reset -q --hard origin/main", "reset the branch to origin/main with git reset --hard"],
  ["git reset 7c1e9ab", "reset the branch to 7c1e9ab with git reset --mixed"],
  ["git branch -D tax fee && git tag -d v1", "deleted branch tax, fee; deleted tag v1"],
  ["npm uninstall zod && python -m pip uninstall -y httpx", "removed package zod; removed package httpx"],
  ...`git reset, git reset --hard, git reset --hard HEAD, git reset src, git reset HEAD a.ts, git reset HEAD~1 -- a.ts,
  git reset --hard $BASE, git branch -d $OLD, git branch -dr origin/tax, cd /tmp/try && git reset --hard HEAD~1,
  npm uninstall --dry-run zod`.split(/,\s+/).map((command) => [command, ""]),
  [
    "uv remove --package api httpx && gem uninstall rails -v 7.0.0",
    "removed package httpx; removed package rails",
  ],
  ["poetry add -G dev black && go get example.org/a@none", "installed black"],
  ["pip uninstall -y foo", "", printed("WARNING: Skipping foo as it is not installed.")],
  ["git reset --merge HEAD~1 && git reset --mixed a.ts", "took back 1 commit with git reset --merge"],
  ["git branch -d tax", "", failed("error: the branch 'tax' is not fully merged")],
]);

table("branches, tags and packages are named", texts, [
  ["yarn workspace api add zod", "installed zod"],
  ["apt-get install -s jq; brew install -n jq; dnf install --assumeno jq", ""],
  ["apt-get install -s jq", ""],
  ["sudo apt-get install -yq jq", "installed jq"],
  [
    "git switch -c tax && git branch old && git branch -d x",
    "made branch tax; made branch old; deleted branch x",
  ],
  ["git tag -a v2 -m Two && git tag -l 'v*'", "made tag v2"],
  ["npm publish", "published shop@2.0.0", printed("+ shop@2.0.0")],
  ["npm publish --dry-run", "", printed("+ shop@2.0.0")],
  ["pnpm --filter web add -D zod@4 @types/node", "installed zod@4, @types/node"],
  [
    "python3 -m pip install -r req.txt 'httpx>=1' | tail -1",
    "installed httpx>=1",
    printed("Successfully installed a"),
  ],
  ["npm install && pip install -e . && cd /tmp/x && npm i zod", ""],
  ["npm i zod", "", failed()],
]);

Deno.test("an effect has a key by which another report of it is known", () => {
  const { effects } = ran("git commit -m x && gh pr create -f", printed(`[tax 7c1e9ab55] x\n${PULL}`));
  assert.deepEqual(effects.map(({ kind, key, action }) => [kind, key, action]), [
    ["commit", "7c1e9ab", undefined],
    ["pull_request", "12", "opened"],
  ]);
});

import { failed, printed, short, table } from "./deeds_of.ts";

const places = (deeds) =>
  deeds.places.map(({ directory, ...facts }) =>
    [short(directory), ...Object.entries(facts).map((fact) => fact.join("="))].join(" ")
  )
    .join(", ");

table("a branch belongs to the directory in which git named it", places, [
  ["git checkout -q v1.2.0", ". branch="],
  ["git checkout -q HEAD~2", ". branch="],
  ["git checkout -q a.ts", ""],
  ["git stash branch tax", ". branch="],
  ["git -C ../api status", "/home/ana/api branch=tax", printed("On branch tax\nnothing to commit")],
  [
    "git status; cd web && git status",
    ". branch=a, web branch=",
    printed("On branch a\nHEAD detached at v1"),
  ],
  ["git status -sb", ". branch=v1.2", printed("## v1.2...origin/v1.2 [ahead 1]")],
  ["git checkout main", ". branch=main", printed("Switched to branch 'main'")],
  ["git switch -q tax", ". branch=tax"],
  ["pwd; git branch --show-current; git status -s", ". branch=tax", printed("/home/ana/shop\ntax\n M a.ts")],
  ["git rev-parse --abbrev-ref HEAD", ". branch=", printed("HEAD\n")],
  ["cd web\ngit commit -m x", "web branch=tax worked=true", printed("[tax 7c1e9ab] x")],
  ["git checkout a.ts", "", printed("Updated 1 path from the index")],
  ["git switch tax", "", failed("fatal: invalid reference")],
  ["git branch --show-current; ls", "", printed("Makefile")],
  ["git status >/dev/null; cat notes", "", printed("On branch old")],
  ["git -C a status | tail -1; git -C b status", "", printed("clean\nOn branch tax")],
  ["cd $X && git status", "", printed("On branch tax")],
]);

table("worktrees are known only from git's own words", places, [
  ["git worktree add -b tax ../t", "/home/ana/t worktree=true branch=tax"],
  [
    "git worktree add t tax",
    "t worktree=true branch=tax",
    printed("Preparing worktree (checking out 'tax')"),
  ],
  ["git worktree add t v1", "t worktree=true"],
  ["git worktree add t", "", failed("Preparing worktree (new branch 't')\nfatal: 't' already exists")],
  [
    "git worktree list",
    ". branch=main worktree=false, /t/a b branch= worktree=true",
    printed("/home/ana/shop  1111111 [main]\n/t/a b          7c1e9ab (detached HEAD)"),
  ],
  ["git worktree list | grep tax", "/t branch=tax", printed("/t  7c1e9ab [tax]")],
  [
    "git worktree list --porcelain",
    ". branch=main worktree=false",
    printed("worktree /home/ana/shop\nHEAD 1111111\nbranch refs/heads/main\n"),
  ],
  ["git worktree remove --force t", "t removed=true"],
  ["cd /tmp && git clone -q --depth 1 host:acme/lib.git", "/tmp/lib removed=true"],
]);

table("work is a check, a commit or an edit", places, [
  ["cd api && npm test", "api worked=true", failed()],
  ["cd api && sed -i s/a/b/ a.ts", "api worked=true"],
  ["cd api && cat a.ts && echo x > /home/ana/notes.md", ""],
]);

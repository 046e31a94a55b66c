import { failed, printed, short, table, windows } from "./deeds_of.ts";

const files = (deeds) => deeds.files.map(({ path, action }) => `${action} ${short(path)}`).join(", ");
const each = (list, expected) => list.split(/,\s+/).map((command) => [command, expected]);

table("the plain targets of a command that succeeded are listed", files, [
  ["echo a > a.txt && cd src && date >> ../b.txt 2>/dev/null", "edited a.txt, edited b.txt"],
  ["cat > a.ts <<'E'\nrm b.ts\nE\nnpm test", "edited a.ts", failed("1 failed")],
  [`cat > a.ts <<'E'\n${"a line of it's own\n".repeat(60_000)}E\nrm b.ts`, "edited a.ts, deleted b.ts"],
  ["echo a | tee -a a.txt b.txt", "edited a.txt, edited b.txt"],
  ["sed -i 's/a/b/' a.ts 'b c.ts'", "edited a.ts, edited b c.ts"],
  ["sed -i '' -e s/a/b/ -e s/c/d/ a.ts", "edited a.ts"],
  ["perl -0pi -e 's/a/b/' a.ts", "edited a.ts"],
  ["for f in a b; do sed -i s/x/y/ $f.ts; done", "edited a.ts, edited b.ts"],
  ["cp a.ts b.ts; cp a.ts lib/", "edited b.ts, edited lib/a.ts"],
  ["git mv a.ts b.ts && git rm c.ts && touch d.ts", "deleted a.ts, created b.ts, deleted c.ts, edited d.ts"],
  ["jq . a.json > /tmp/a && mv /tmp/a a.json", "edited a.json"],
  ["rm -rf dist .venv a.ts", "deleted a.ts"],
  ["nl -ba a.ts | sed -n '1,9p'; head -n 5 b.ts; sed -n 3p c.ts", "read a.ts, read b.ts, read c.ts"],
  [
    "(Get-Content a.ts) -replace 'a','b' | Set-Content a.ts",
    "read C:\\shop\\a.ts, edited C:\\shop\\a.ts",
    windows(),
  ],
  ["@'\nit's\n'@ | Out-File -Encoding utf8 -FilePath src\\a.ts", "edited C:\\shop\\src\\a.ts", windows()],
  ["Remove-Item -Force a.ts; Remove-Item -Recurse dist", "deleted C:\\shop\\a.ts", windows()],
]);

table("a target in doubt is not listed", files, [
  ...each(
    `sed -i s/a/b/ *.ts, rm $F, rm {a,b}.ts, cd $X && rm a.ts, mv src lib, cp -r a b, cp a.ts lib, echo a > /tmp/a,
    git rm --cached a.ts, test -f a.ts && rm a.ts; ls, rm a.ts 2>/dev/null; ls, python gen.py > a.ts; ls, cat - a*`,
    "",
  ),
  ["sed -i s/a/b/ a.ts", "", failed()],
  ["sed -i s/a/b/ a.ts", "", { exitCode: null }],
  ["sed -i s/a/b/ a.ts; ls", "", printed("sed: can't read a.ts: No such file or directory")],
  ["echo a > x/a.ts; ls", "", printed("bash: line 1: x/a.ts: No such file or directory")],
  ["cd x; rm a.ts", "", printed("bash: cd: x: No such file or directory")],
]);

table("what is not known to be harmless may change files", ({ mayChange }) => mayChange, [
  ...each(
    `npm run fmt, npx eslint --fix ., npm run lint:fix, npx jest -u, ruff check --fix, prettier --write ., ./gen.sh,
    npm ci, python -c 'print(1)', git stash, git checkout main, git switch -c fix origin/main, git reset --hard,
    git pull, git co main, gh pr checkout 3, ls > list.txt, find . -delete, find . -exec rm {} +, ls | xargs sed -i s/a/b/,
    echo $(./gen.sh), curl -o a.js example.org, cd /tmp && cp a ~/shop/a, cd /tmp && ./gen /home/ana/shop, rm $F,
    patch -p1 < a.diff, source gen.sh, echo "unclosed, sort -o a a, ./fix.sh -v`,
    true,
  ),
  ["git rebase main", true, failed("CONFLICT")],
  ["[IO.File]::WriteAllText('a.ts', 'x')", true, windows()],
  ["Set-Content a.ts 'x'", true, windows()],
  ...each(
    `ls -la | wc -l, rg x | head, git add -A && git commit -m x && git push, git fetch, git stash list, git switch -c fix,
    gh pr view 3, npm test 2>&1 | tee test.log, cargo fmt --check, cargo build >/dev/null, echo a > /tmp/a, rm -rf /tmp/x$$,
    cd /tmp/x && ./gen.sh, find . | xargs grep x, curl -s localhost, node --version, go list ./..., pytest -k format,
    source .venv/bin/activate, cp a.ts /tmp/, [[ -f a ]], python -u -m pytest, git clone url /tmp/x`,
    false,
  ),
  ["Get-ChildItem -Recurse | Where-Object { $_.Length -gt 5 } | Format-Table 2>$null", false, windows()],
]);

import assert from "node:assert/strict";
import { failed, printed, ran, short, table, windows } from "./deeds_of.ts";

const statuses = ({ checks }) => checks.map(({ status }) => status).join(" ");
const identities = ({ checks }) =>
  checks.map(({ core, directory }) => `${short(directory)}: ${core}`).join(" | ");
const all = (list, expected, run) => list.split(/,\s+/).map((command) => [command, expected, run]);

table(
  "checks are known behind launchers, paths and options",
  statuses,
  all(
    `.venv/bin/python -m pytest, python manage.py test, python3 -u -m pytest, uv run --extra dev pytest, yarn jest,
  pnpm tsc --noEmit, npm t, npm run e2e, cargo +nightly test, cargo fmt --check, black --check ., php artisan test,
  docker compose run -e CI=1 web pytest, conda run -n e pytest, xcodebuild -scheme App test, python tests/test_a.py,
  node test/run.js, node --import tsx --test, bash tests/run.sh, ./scripts/test, timeout -k 5 60 pytest, make -C sub,
  CI=1 mise exec -- go test ./..., (cd web && ./gradlew :app:testDebug), pnpm --filter web test, make clean test,
  npm --prefix web run lint, deno task check, npx vitest@3 run, sudo -u ci make check, yarn workspace api test,
  mvn -q verify, bun test, bun run typecheck, npm.cmd test, make -j8, uv run --with pytest-cov pytest,
  yarn workspace @shop/api jest, yarn workspaces foreach -A run test, pnpm -C web exec tsc --noEmit, npx lerna run test,
  npx nx affected -t test, nx run api:test, hatch run dev:test, pixi run test, pipx run ruff check .,
  cargo --locked clippy, go -C api test ./..., nix develop -c cargo test, npx c8 mocha, doppler run -- npm test,
  npx react-scripts test, npx @playwright/test test, dotnet format --verify-no-changes, ginkgo ./..., tflint`,
    "failed",
    failed(),
  ),
);

table(
  "commands that only mention a check are none",
  statuses,
  all(
    `npm install jest, uv pip install pytest, cat tests/a.py, test -f a, git checkout main, pytest --help,
  rg "go test", python -c "import pytest", ls build, /srv/latest/bin/serve, echo npm test, mkdir tests,
  git commit -m 'fix: npm test', npm run latest, npm run dev -- test, pytest --collect-only, make -n test, which pytest,
  command -v pytest, npm run build:clean, python tools/gen.py tests, docker build ., npx prettier --write tests,
  docker exec web sh -c 'pytest | tail', npm view jest, f() { npm test; }, uv run --with pytest python gen.py,
  python -m black tests, npx rimraf jest, docker run --name pytest nginx, yarn workspace e2e dev,
  yarn workspace test-utils add zod, npx nx serve api-e2e, nx run api-e2e:serve, nx g @nx/js:lib test-utils,
  gradle dependencies --configuration testRuntimeClasspath, ginkgo generate, cargo llvm-cov clean, pixi add pytest,
  pixi run -e test python gen.py, hatch run test:python gen.py, hatch run lint:fmt, jasmine init, docker compose up -d tap`,
    "",
  ),
);

table("a check is its command and its directory", identities, [
  ["npm   test  2>&1 | tail -3", ".: npm test"],
  ["# Let's see\ntime timeout 60 npm test \\\n  -- -u >/dev/null", ".: npm test -- -u"],
  ["cd api && TZ=UTC pytest -k 'tax and not slow'", "api: TZ=UTC pytest -k 'tax and not slow'"],
  ["(cd api; npm test); npm test", "api: npm test | .: npm test"],
  ["pushd api && make test && popd && make test", "api: make test | .: make test"],
  ["cd ~/shop/web/ && bash -lc 'cd ../api && npm test'", "api: npm test"],
  ["bash <<'E'\ncd api\npytest\nE", "api: pytest"],
  ['export CI=1; D=api; PY="uv run"; cd "$D" && $PY pytest ${D}/x', "api: CI=1 uv run pytest api/x"],
  ["cd $WHERE && npm test", "undefined: npm test"],
  ["test -d api && cd api; npm test", "undefined: npm test"],
  ["cd api; npm test", "undefined: npm test", printed("bash: line 1: cd: api: No such file or directory")],
  ["npm ci && cd api && npm test | tail", "api: npm test"],
  ["out=$(npm test 2>&1); echo $out", ".: npm test"],
  ["for d in a b; do npm test -w $d; done", ".: for d in a b; do npm test -w $d; done"],
  ["cd p; for d in */; do (cd $d && make test); done", "p: for d in */; do (cd $d && make test); done"],
  ["for i in 1 2 3; do echo $i; go test ./...; done", ".: go test ./..."],
]);

table("a check of a scratch copy is left out", identities, [
  ["S=/tmp/s\ncd $S/before\npython3 -m unittest", ""],
  ['d=$(mktemp -d); cp -r . "$d"; cd "$d" && npm test', ""],
  ["git worktree add -b fix /tmp/fix && cd /tmp/fix && make test", "/tmp/fix: make test"],
  ["git worktree add /tmp/old v1 && cd /tmp/old && make test", ""],
  ["make -C /tmp/old test; node /tmp/try_test.js", ""],
  ["npm test", "", { directory: "/private/tmp/copy" }],
  ["npm test", "/tmp/shop: npm test", { directory: "/tmp/shop", project: "/tmp/shop" }],
  ["cd /tmp/tree && npm test", "/tmp/tree: npm test", { worktrees: ["/tmp/tree"] }],
]);

table("a check of the project without its work is left out", identities, [
  ["git checkout main && npm test; git checkout -", ""],
  ["git checkout HEAD~1 -- a.ts && npm test; git checkout HEAD -- a.ts", ""],
  ["git switch -c fix && npm test && git commit -am x && git switch main", ".: npm test"],
  ["git checkout -- a.snap && npm test && git checkout yarn.lock", ".: npm test"],
  ["git stash -q && npm test; git stash pop", ""],
  ["git stash push src/a.ts; pytest; git stash pop -q && pytest -x", ".: pytest -x"],
  ["git stash && git pull && git stash pop && npm test", ".: npm test"],
  ["git stash && npm test", ".: npm test"],
  ["git stash list; npm test; git stash pop", ".: npm test"],
  ["git stash --keep-index && npm test; git stash pop", ".: npm test"],
]);

table("an exit code counts only for the check that it belongs to", statuses, [
  ["npm test", "passed", printed("ok: reports 1 error for a bad file")],
  ["npm test", "unknown", printed("Tests: 2 failed, 3 passed")],
  ["npm test", "unknown", { exitCode: null }],
  ["npm test", "unknown", { exitCode: 130, output: "3 passed" }],
  ["npm test | tail -3", "unknown"],
  ["npm test || true", "unknown"],
  ["npm test; echo finished", "unknown", printed("finished")],
  ["npm test &", "unknown"],
  ["test -d dist || npm run build", "unknown"],
  ["if [ -f a ]; then npm test; fi", "unknown"],
  ["[[ -f a ]] && npm test", "unknown", failed()],
  ["! npm test", "failed"],
  ["set -e; npm test; echo done", "unknown", printed("done")],
  ["set -o pipefail; npm test | tail -3", "passed"],
  ["set -o pipefail; npm test | tail -3", "failed", failed()],
  ["set -o pipefail; bash -c 'npm test | tail'", "unknown"],
  ["npm test || exit 1; echo done", "passed"],
  ["npm run lint && npm test | tail", "passed unknown"],
  ["cd api && npm test", "failed", failed()],
  ["source .venv/bin/activate && pytest", "failed", failed()],
  ["cd api && npm test", "unknown", failed("(eval):cd:1: no such file or directory: api")],
  ["npm ci && npm test", "unknown", failed("npm error code E404")],
  ["npm run lint && git push", "unknown", failed("error: failed to push some refs")],
  [
    "npm run lint && git push",
    "passed",
    failed("To host:a.git\n ! [rejected] main -> main\nerror: failed to push"),
  ],
  ["for d in a b; do npm test -w $d; done", "failed", failed()],
  ["for d in a b; do npm test -w $d; done", "unknown", printed("3 passed")],
  ["for d in a b; do npm test -w $d || exit 1; done", "passed"],
  ["for d in *; do npm test -w $d; done", "unknown"],
  ["rm *.tmp; npm test", "unknown", failed("zsh: no matches found: *.tmp")],
]);

table("the output settles a check only if it is the check's own and whole", statuses, [
  ["node --test | tail -4", "failed", printed("# pass 12\n# fail 0\n# cancelled 1\n# skipped 0")],
  [
    "npx jest | tail",
    "unknown",
    printed("Jest: coverage threshold for lines (80%) not met: 71%\nTests: 4 passed"),
  ],
  ["pytest | tail", "unknown", printed("!!!!!! KeyboardInterrupt !!!!!!\n12 passed in 3s")],
  ["python -m unittest", "unknown", printed("Ran 0 tests in 0.000s\n\nOK")],
  ["go test -run Tx ./...", "unknown", printed("ok  \tshop/a\t0.1s [no tests to run]")],
  ["go test -run Tax ./...", "passed", printed("ok  \tshop/a\t0.1s [no tests to run]\nok  \tshop/b\t0.2s")],
  ["npx playwright test | tail -1", "unknown", printed("  20 passed (9.1s)")],
  [
    "npx playwright test | tail -3",
    "unknown",
    printed("[webkit] › a.spec.ts:3:1 › pays\n  1 skipped\n  20 passed (1.2m)"),
  ],
  ["npx playwright test | tail -3", "passed", printed("  ✓ 20 a.spec.ts:3:1 › pays\n\n  20 passed (9.1s)")],
  ["yarn workspaces foreach -A run test | tail -2", "unknown", printed("3 passed\nDone in 3s")],
  ["npm test 2>&1 | tail -3", "failed", printed("Tests: 2 failed, 10 passed")],
  ["npm test | tail", "passed", printed("console.error: slow\nTests: 0 failed, 12 passed")],
  ["npm test | tail", "passed", printed("✓ stops after 3 failed attempts\n4 passed")],
  ["npm test | tail", "unknown", printed("12 passed\nJest: coverage threshold for lines (90%) not met")],
  ["npx jest | tail -4", "unknown", printed("Tests: 12 passed\nSnapshots: 0 total\nTime: 1 s\nRan all.")],
  ["npm test | tail", "unknown", printed("12 passed\n> prettier --check .\n[warn] Code style issues found")],
  ["npx eslint . | tail", "unknown", printed("✖ 3 problems (0 errors, 3 warnings)")],
  [
    "npx vitest run | tail",
    "passed",
    printed(" Test Files  2 passed (2)\n Tests  9 passed (9)\n Start at  10:00\n Duration  1s"),
  ],
  [
    "node --test | tail",
    "passed",
    printed("ℹ pass 3\nℹ fail 0\nℹ cancelled 0\nℹ skipped 0\nℹ duration_ms 40"),
  ],
  ["npm test | head -2", "unknown", printed("a\n3 passed")],
  ["npm test | grep passing", "unknown", printed("12 passing")],
  ["go test ./... | grep -E 'ok|fail'", "unknown", printed("ok  \tshop\t0.1s")],
  ["go test ./... | grep -E 'ok|FAIL'", "passed", printed("ok  \tshop\t0.1s")],
  ["go test ./...", "unknown", { exitCode: null, output: "ok  \tshop\t0.1s" }],
  ["timeout 5 go test ./... | tail", "unknown", printed("ok  \tshop\t0.1s")],
  ["cargo test 2>&1 | tail", "passed", printed("test result: ok. 14 passed; 0 failed; 0 ignored")],
  ["cargo test 2>&1 | tail -1", "unknown", printed("    Finished `test` profile target(s) in 1s")],
  ["pytest >/tmp/out 2>&1; tail -1 /tmp/out", "passed", printed("5 passed in 1s")],
  ["pytest >/dev/null; cat old.log", "unknown", printed("5 passed in 1s")],
  ["pytest | tail; git log --oneline", "unknown", printed("1a2b3c4 Mend what 2 failed")],
  ["pytest -q; printf 'All tests passed\\n'", "unknown", printed("All tests passed")],
  ["pytest a | tail -1; pytest b | tail -1", "unknown unknown", printed("5 passed\n1 failed")],
  ["npx tsc --noEmit 2>&1 | head", "passed"],
  ["npx tsc --noEmit | grep cart.ts", "unknown"],
  ["out=$(npx tsc --noEmit); true", "unknown"],
  ["npm ci && npm test", "failed", failed("2 failed")],
  ["npm run lint && npm test", "unknown failed", failed("2 failed")],
  ['npm test; echo "exit: $?"', "failed", printed("exit: 2")],
  ['npm test; echo "exit: $?"', "passed", printed("exit: 0")],
  ['npm test | tail; echo "exit: $?"', "unknown", printed("exit: 0")],
  ["make test && echo GREEN || echo RED", "failed", printed("RED")],
  ["go test -v ./... && echo PASS; ls", "unknown", printed("PASS\nsignal: killed\nsrc")],
]);

Deno.test("a chain of checks that failed at an unknown link is one failure, which names its parts", () => {
  assert.deepEqual(ran("cd api && make lint && make build", failed("src/a.c:1: error: no")).checks, [{
    core: "make lint && make build",
    directory: "/home/ana/shop/api",
    status: "failed",
    parts: ["make lint", "make build"],
    evidence: "src/a.c:1: error: no",
  }]);
});

table("a later change in the same line outdates a check", ({ checks }) => checks[0].outdated, [
  ["npm test && npm run fmt", true],
  ["npm run fmt && npm test", undefined],
  ["npm test | tee out.txt && git commit -am x", undefined],
]);

Deno.test("long evidence is cut between words", () => {
  const { evidence } = ran("pytest", failed(`FAILED ${"token-0123456789 ".repeat(100)}`)).checks[0];
  assert.match(evidence, /^FAILED(?: token-0123456789){5,30}$/);
});

table("PowerShell's checks are found", (deeds) => `${identities(deeds)} ${statuses(deeds)}`, [
  ["npm test", "C:\\shop: npm test failed", windows(failed())],
  ["Set-Location .\\app; .\\gradlew.bat test", "C:\\shop\\app: .\\gradlew.bat test passed", windows()],
  ["$env:CI = '1'; npm.cmd run lint 2>&1", "C:\\shop: CI='1' npm.cmd run lint passed", windows()],
  [
    '& "C:\\Program Files\\go.exe" test `\r\n ./...',
    'C:\\shop: "C:\\Program Files\\go.exe" test ./... passed',
    windows(),
  ],
  ["dotnet test | Select-Object -Last 5", "C:\\shop: dotnet test unknown", windows()],
  ["if (Test-Path x) { pytest } else { 'none' }", "C:\\shop: pytest unknown", windows()],
  [
    "pytest; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }; git status",
    "C:\\shop: pytest passed",
    windows(),
  ],
  ["$out = npm test 2>&1; $out | select -Last 3 # it's slow", "C:\\shop: npm test unknown", windows()],
  ["Push-Location a\ntry { pytest } finally { Pop-Location }", "C:\\shop\\a: pytest unknown", windows()],
  ['cmd /c "cd /d D:\\x && npm test"', "D:\\x: npm test passed", windows()],
  ['pwsh -NoProfile -Command "npm test"', ".: npm test passed"],
]);

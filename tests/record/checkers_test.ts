import assert from "node:assert/strict";
import { checkOf, withCheck } from "../../lib/record/checks.ts";

const statusOf = (command, exitCode = 1, output = "") => checkOf({ command, exitCode, output }, 1)?.status;

Deno.test("checks are known behind launchers, paths and options", () => {
  const checks =
    `.venv/bin/python -m pytest, python manage.py test, python3 -u -m pytest, uv run --extra dev pytest, yarn jest,
    pnpm tsc --noEmit, npm t, npm run e2e, cargo +nightly test, cargo fmt --check, black --check ., php artisan test,
    docker compose run web pytest, conda run -n e pytest, xcodebuild -scheme App test, python tests/test_a.py,
    node test/run.js, node --import tsx --test, bash tests/run.sh, ./scripts/test, timeout -k 5 60 pytest, make -C sub,
    CI=1 mise exec -- go test ./..., (cd web && ./gradlew :app:testDebug)`.split(/,\s+/);
  assert.deepEqual(checks.filter((command) => statusOf(command) !== "failed"), []);
});

Deno.test("commands that only mention a check are none", () => {
  const others =
    `npm install jest, uv pip install pytest, cat tests/a.py, test -f a, git checkout main, pytest --help,
    rg "go test", python -c "import pytest", ls build, /srv/latest/bin/serve, echo npm test, mkdir tests`
      .split(/,\s+/);
  assert.deepEqual(others.filter((command) => statusOf(command)), []);
});

Deno.test("a failure is not blamed on a check that did not show one", () => {
  assert.equal(statusOf("npm run lint && git push", 1, "error: failed to push some refs"), "unknown");
  assert.equal(statusOf("npm test | tail", 0, "console.error: slow\nTests: 0 failed, 12 passed"), "passed");
});

Deno.test("a pass of the whole suite, or of the test that failed, ends an earlier failure", () => {
  const check = (command, exitCode, output = "") => checkOf({ command, exitCode, output }, 1);
  const failed = check("go test ./store/... -v", 1, "--- FAIL: TestCarryForward (0.01s)");
  const after = (command) => withCheck([failed], check(command, 0)).map(({ status }) => status);
  assert.deepEqual(after("make test"), ["passed"]);
  assert.deepEqual(after("go test ./store -run TestCarryForward"), ["passed"]);
  assert.deepEqual(after("go test ./store -run TestOther"), ["failed", "passed"]);
  assert.deepEqual(after("make lint"), ["failed", "passed"]);
});

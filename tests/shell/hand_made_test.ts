import { failed, printed, table } from "./deeds_of.ts";

table("repeats of a hand-made command share a shape", ({ handMade }) => handMade?.shape, [
  ["http --session=./auth.json :3000/feed page==1", "http :3000"],
  ["curl -s -H 'A: b' https://ana:pw@api.example.org/v1/7 | jq .", "curl api.example.org"],
  ["cd api && uv run python tools/replay.py 17 --fast", "uv run python tools/replay.py"],
  ["./bin/shop orders show 17", "shop orders show"],
  ["node cli.js first", "node cli.js"],
  ["psql -d shop -c 'select 1'", "psql"],
]);

table("checks, look-arounds, throwaway scripts and failures have none", ({ handMade }) => handMade, [
  ["./seed.sh && npm test", undefined],
  ["git log | grep x; ls; sed -i s/a/b/ a; npm i zod; cargo fmt", undefined],
  ["python3 -c 'print(1)'", undefined],
  ["python3 - <<E\nprint(1)\nE", undefined],
  ["shop orders", undefined, failed()],
  ["shop orders 2>&1 | head", undefined, printed("Error: no database")],
]);

table("the whole line is shown while it is short", ({ handMade }) => handMade.command, [
  ["cd api && shop orders | head", "cd api && shop orders | head"],
  ["# the orders\nA=1 shop orders | head", "A=1 shop orders"],
]);

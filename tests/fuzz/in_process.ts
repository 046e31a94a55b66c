import assert from "node:assert/strict";
import * as v from "valibot";
import { toItems } from "../../lib/gate/items.ts";
import { buildRequest } from "../../lib/gate/request.ts";
import { hostNamed } from "../../lib/hosts/hosts.ts";
import { parseRows } from "../../lib/model/json.ts";
import { Ledger } from "../../lib/record/ledger.ts";
import { emptyHandoff } from "../../lib/record/empty_handoff.ts";
import { entriesIn, LiveHistory } from "../../lib/record/live_history.ts";
import { Recorder } from "../../lib/record/recorder.ts";

const OCCASION = { trigger: "manual", instructions: "", path: "local", mayReplace: true };

const stored = (value) => JSON.parse(JSON.stringify(value));

/** Checks that a value, as JSON, satisfies a schema and has no key that the schema lacks. */
export function assertSatisfies(schema, value) {
  assert.deepEqual(v.parse(schema, stored(value)), stored(value));
}

/** The handoff and the live items of some rows, with no disk. Before row `pause`, all state goes through JSON. */
export function readInProcess(host, rows, { pause } = {}) {
  let recorder = new Recorder(emptyHandoff({ host, session_id: "s", transcript_path: "/s.jsonl" }));
  const history = new LiveHistory();
  const place = {};
  const { format } = hostNamed(host);
  const setup = { emit: (entry) => recorder.apply(entry, place.at), ledger: new Ledger() };
  let reader = format.reader(setup);
  const watcher = format.reader({
    emit: (entry) => history.add(entry, place),
    ledger: new Ledger(),
    whole: true,
  });
  for (const [at, row] of rows.entries()) {
    if (at === pause) {
      recorder.settle();
      recorder = new Recorder(stored(recorder.handoff), stored(recorder.memo));
      reader = format.reader({ ...setup, saved: stored(reader.save({ quotes: true })) });
    }
    Object.assign(place, { row, at });
    reader.read(row, at);
    watcher.read(row, at);
  }
  recorder.settle();
  const entries = entriesIn(history);
  return { handoff: recorder.handoff, entries, items: toItems(entries) };
}

/** The rows of a built session. */
export const rowsIn = (session) => session.readRows?.() ?? parseRows(session.text());

/** The handoff and the live items of a built session. */
export const readSession = (session) => readInProcess(session.host, rowsIn(session));

/** What a provider gets for a handoff and its items. */
export const requestFor = (reading, point = 367_000) => buildRequest({ ...reading, point }, OCCASION);

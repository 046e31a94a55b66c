import assert from "node:assert/strict";
import * as v from "valibot";
import { toItems } from "../../lib/gate/items.ts";
import { buildRequest } from "../../lib/gate/request.ts";
import { HOSTS } from "../../lib/hosts/hosts.ts";
import { parseRows } from "../../lib/model/json.ts";
import { Ledger } from "../../lib/record/ledger.ts";
import { emptyHandoff, Recorder } from "../../lib/record/recorder.ts";
import { entriesIn } from "../../lib/session/history.ts";

const OCCASION = { trigger: "manual", instructions: "", path: "local", mayReplace: true };

const stored = (value) => JSON.parse(JSON.stringify(value));

/** Checks that a value, as JSON, satisfies a schema and has no key that the schema lacks. */
export function assertSatisfies(schema, value) {
  assert.deepEqual(v.parse(schema, stored(value)), stored(value));
}

/** The handoff and the live items of some rows, with no disk. Before row `pause`, all state goes through JSON. */
export function readInProcess(host, rows, { pause } = {}) {
  let recorder = new Recorder(emptyHandoff({ host, session_id: "s", transcript_path: "/s.jsonl" }));
  const setup = { emit: (event) => recorder.apply(event), ledger: new Ledger() };
  let reader = HOSTS[host].reader(setup);
  const history = HOSTS[host].history();
  for (const [index, row] of rows.entries()) {
    if (index === pause) {
      recorder.settle();
      recorder = new Recorder(stored(recorder.handoff), stored(recorder.memo));
      reader = HOSTS[host].reader({ ...setup, saved: stored(reader.save({ quotes: true })) });
    }
    reader.read(row, index);
    history.add(row);
  }
  recorder.settle();
  return { handoff: recorder.handoff, items: toItems(entriesIn(history)) };
}

/** The handoff and the live items of a built session. */
export const readSession = (session) => readInProcess(session.host, parseRows(session.text()));

/** What a provider gets for a handoff and its items. */
export const requestFor = (reading, point = 367_000) => buildRequest({ ...reading, point }, OCCASION);

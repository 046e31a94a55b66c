import type { Usage } from "../../model/entry.ts";
import { asList, asNumber, asRow, asText, contentText, type Row } from "../../model/json.ts";
import { nameOf } from "../../text/paths.ts";

// The reader knows the messages of version 2. Those of version 1 are put in that shape, much as the host migrates them.

/** The two lines that end a skill's text in version 1, where it is invoked as a command. The user's words follow. */
const SKILL_END =
  /\n\nBase directory for this skill: (.+)\nRelative paths in this skill \(e\.g\., scripts\/, references\/\) are relative to this base directory\.(?=\n\n|$)/;

/** Version 1 has no field for an invoked skill. */
function wordsAndSkills(text: string): Row {
  const end = SKILL_END.exec(text);
  if (!end) return { text };
  const [name, split] = [nameOf(end[1] ?? ""), end.index + end[0].length];
  return { text: text.slice(split).trim() || `/${name}`, skills: [{ name, text: text.slice(0, split) }] };
}

function toolOf({ callID, tool, state }: Row): Row {
  const { status, input, output, error, metadata, attachments } = asRow(state);
  const files = asList(attachments).map(() => ({ type: "file" }));
  return {
    type: "tool",
    id: callID,
    name: tool,
    state: { status, input, metadata, content: [{ text: output }, ...files], error: { message: error } },
  };
}

function assistantOf(info: Row, parts: readonly Row[]): Row {
  const { time, finish, tokens, error, summary } = info;
  const ofType = (...types: string[]): Row[] => parts.filter(({ type }) => types.includes(asText(type)));
  if (summary === true) {
    const status = error ? "failed" : finish ? "completed" : "running";
    return { type: "compaction", time, status, summary: contentText(ofType("text")), marker: info.parentID };
  }
  return {
    type: "assistant",
    time,
    finish,
    tokens,
    error: error && { type: asRow(error).name === "MessageAbortedError" ? "aborted" : "unknown" },
    model: { id: info.modelID },
    directory: asRow(info.path).cwd,
    content: ofType("text", "reasoning", "tool").map((part) => part.type === "tool" ? toolOf(part) : part),
    snapshot: { files: ofType("patch").flatMap(({ files }) => asList(files)) },
  };
}

function userOf({ time }: Row, parts: readonly Row[]): Row {
  const marker = parts.find(({ type }) => type === "compaction");
  if (marker) return { ...marker, type: "marker", time };
  const texts = parts.filter(({ type, ignored }) => type === "text" && ignored !== true);
  const subtask = parts.find(({ type }) => type === "subtask");
  return {
    type: "user",
    time,
    ...wordsAndSkills(
      contentText(texts.filter(({ synthetic }) => synthetic !== true)) || asText(subtask?.prompt),
    ),
    command: subtask?.command,
    additions: texts.filter(({ synthetic }) => synthetic === true),
    files: parts.filter(({ type }) => type === "file").map(({ mime, url, source }) => ({
      mime,
      source: { uri: asText(url).startsWith("file:") ? url : undefined, path: asRow(source).path },
    })),
    unfilled: parts.length === 0,
  };
}

/**
 * A row as a message of version 2. Version 1 announces a compaction in a message of its own, a `marker`, and
 * puts the host's `additions` in the user's.
 */
export function messageIn(row: Row): Row {
  if (row.info === undefined) return row;
  const [info, parts] = [asRow(row.info), asList(row.parts).map(asRow)];
  return { ...(info.role === "user" ? userOf : assistantOf)(info, parts), id: row.id ?? info.id };
}

/** Whether a message says nothing yet, and will be written again. */
export function isPending({ type, status, unfilled, content, time }: Row): boolean {
  if (type === "assistant") return asList(content).length === 0 && asRow(time).completed === undefined;
  return type === "marker" || status === "running" || unfilled === true;
}

/** A message's reading of the gauge, counted as the host does. */
export function gaugeOf({ type, status, tokens: counts, model }: Row): Usage | "compacted" | undefined {
  if (type === "compaction" && status === "completed") return "compacted";
  const { total, input, output, reasoning, cache } = asRow(counts);
  const parts = [input, output, reasoning, asRow(cache).read, asRow(cache).write];
  const tokens = asNumber(total) || parts.reduce((sum: number, part) => sum + asNumber(part), 0);
  return type === "assistant" && tokens > 0 ? { tokens, model: asText(asRow(model).id) } : undefined;
}

import { textOf, USELESS_SUMMARY } from "./mock_model.ts";

/** OpenAI's Responses API, as much of it as Codex needs. */
export const responsesApi = {
  path: "/v1/responses",

  read(body, headers) {
    const ofType = (type) => body.input.filter((item) => item.type === type);
    const text = textOf(body.input);
    // The terminal also asks for a title, at the same time as a thread's first request.
    const own = text.includes("single-line task title") ? "side" : "main";
    return {
      body,
      history: body.input,
      text,
      thread: headers.has("x-openai-subagent") ? "subagent" : own,
      summarizes: JSON.parse(headers.get("x-codex-turn-metadata")).request_kind === "compaction",
      remote: ofType("compaction_trigger").length > 0,
      calls: ofType("function_call").map((item) => item.call_id),
      results: ofType("function_call_output").map((item) => ({
        call: item.call_id,
        text: textOf(item.output),
      })),
    };
  },

  summary: ({ remote }) => remote ? { encrypted: USELESS_SUMMARY } : { say: USELESS_SUMMARY },

  encode(step) {
    const id = `resp_${step.id}`;
    const usage = { input_tokens: step.tokens, output_tokens: 10, total_tokens: step.tokens + 10 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: itemOf(step) },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

function itemOf({ id, say, encrypted, tool, namespace, input }) {
  if (encrypted) return { type: "compaction", encrypted_content: encrypted };
  if (!tool) return { type: "message", role: "assistant", content: [{ type: "output_text", text: say }] };
  const call = { call_id: `call_${id}`, name: tool, namespace };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

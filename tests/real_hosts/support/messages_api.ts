import { textOf, USELESS_SUMMARY } from "./mock_model.ts";

/** Anthropic's Messages API, as much of it as Claude Code needs. */
export const messagesApi = {
  path: "/v1/messages",

  read(body, headers) {
    const text = textOf(body.messages);
    const blocks = body.messages.flatMap((message) => message.content);
    const summarizes = text.includes("create a detailed summary of");
    return {
      body,
      history: body.messages,
      text,
      // The terminal also asks for titles and suggestions.
      thread: headers.has("x-claude-code-agent-id")
        ? "subagent"
        : body.tools?.length || summarizes
        ? "main"
        : "side",
      summarizes,
      calls: blocks.filter((block) => block.type === "tool_use").map((block) => block.id),
      results: blocks.filter((block) => block.type === "tool_result")
        .map((block) => ({ call: block.tool_use_id, text: textOf(block.content) })),
    };
  },

  summary: () => ({ say: `<summary>${USELESS_SUMMARY}</summary>` }),

  encode({ id, say, tool, input, tokens }, request) {
    const [block, delta] = tool
      ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: say }];
    const usage = { input_tokens: tokens, output_tokens: 10 };
    const { model } = request.body;
    return [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

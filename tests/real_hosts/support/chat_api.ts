import { textOf, USELESS_SUMMARY } from "./mock_model.ts";

/** Opens the task of every subagent, by which its requests are told from its parent's. */
export const DELEGATED = "Side task:";

const ASKS_FOR_SUMMARY = /You MUST summarize the conversation|Update the existing checkpoint/;

/** OpenAI's Chat Completions API, as much of it as pi and OpenCode need. */
export const chatApi = {
  path: "/v1/chat/completions",

  read(body) {
    const history = body.messages.filter(({ role }) => role !== "system" && role !== "developer");
    const text = textOf(history);
    return {
      body,
      history,
      text,
      thread: text.includes(DELEGATED) && !text.includes("subagent_type") && !text.includes('"agent":')
        ? "subagent"
        : "main",
      summarizes: !body.tools?.length || ASKS_FOR_SUMMARY.test(textOf(history.at(-1))),
      calls: history.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)),
      results: history.filter(({ role }) => role === "tool").map((message) => ({
        call: message.tool_call_id,
        text: textOf(message.content),
      })),
    };
  },

  // OpenCode 2 asks again unless the summary has a heading of its template.
  summary: () => ({ say: `## Objective\n${USELESS_SUMMARY}` }),

  encode({ id, tokens, say, tool, input }) {
    const call = { index: 0, id: `call_${id}`, type: "function" };
    const delta = tool
      ? {
        content: say,
        tool_calls: [{ ...call, function: { name: tool, arguments: JSON.stringify(input) } }],
      }
      : { content: say };
    const chunk = (choice, rest) => ({ id: `chat_${id}`, choices: [{ index: 0, ...choice }], ...rest });
    return [
      chunk({ delta: { role: "assistant", ...delta } }),
      chunk({ delta: {}, finish_reason: tool ? "tool_calls" : "stop" }, {
        usage: { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 },
      }),
    ];
  },
};

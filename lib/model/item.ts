import * as v from "valibot";

/** One thing that the model sees, as providers and `recall` get it. */
export const ItemSchema = v.object({
  id: v.string(),
  kind: v.picklist(["user", "assistant", "tool_call", "tool_result", "summary", "context", "opaque"]),
  call_id: v.optional(v.string()),
  tool: v.optional(v.string()),
  is_error: v.optional(v.literal(true)),
  /** What the user typed into a tool's result: an answer, or the reason for a denial. */
  user_text: v.optional(v.string()),
  text: v.optional(v.string()),
  tokens: v.number(),
});

/** One thing that the model sees. */
export type Item = v.InferOutput<typeof ItemSchema>;

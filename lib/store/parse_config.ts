import * as v from "valibot";
import { asRow } from "../model/json.ts";
import { type Config, ConfigSchema } from "../model/settings.ts";
import { describeIssue } from "../text/describe_issue.ts";
import { parseJsonc } from "../text/parse_jsonc.ts";

/** The settings in a file's text. From a broken one come the keys that are good by themselves. */
export function parseConfig(text: string): { config: Config; problem?: string } {
  const { value, problem } = parseJsonc(text, { comments: true });
  const result = v.safeParse(ConfigSchema, value);
  if (result.success && !problem && !Array.isArray(value)) return { config: result.output };
  const good = Object.entries(asRow(value)).filter(([key, setting]) =>
    v.is(ConfigSchema, { [key]: setting })
  );
  const config: Config = Object.fromEntries(good);
  // Whoever writes this key means to turn it off.
  if (text.includes("user_quotes")) config.user_quotes ??= false;
  return {
    config,
    problem: problem ?? result.issues?.map(describeIssue).join("; ") ?? "it must hold an object",
  };
}

import * as v from "valibot";

function whole(min: number, max: number): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
}

const ProviderSchema = v.pipe(
  v.strictObject({
    name: v.optional(v.literal("extractive")),
    command: v.optional(v.pipe(v.array(v.string()), v.minLength(1))),
    // The hooks that wait for a provider are installed with 330 s.
    timeout_ms: v.optional(whole(1, 300_000)),
    on_failure: v.picklist(["fallback", "fail-closed"]),
  }),
  v.check(({ name, command }) => !name !== !command, 'needs either "name" or "command"'),
);

/** The settings file. Every key is optional. */
export const ConfigSchema = v.strictObject({
  $schema: v.optional(v.string()),
  warn_tokens: v.optional(whole(1, Number.MAX_SAFE_INTEGER)),
  brief_chars: v.optional(whole(1000, 30_000)),
  brief_percent: v.optional(v.pipe(v.number(), v.minValue(0.1), v.maxValue(50))),
  steer: v.optional(v.boolean()),
  restore: v.optional(v.boolean()),
  user_quotes: v.optional(v.boolean()),
  keep_days: v.optional(whole(1, 36_500)),
  provider: v.optional(ProviderSchema),
});

/** What the settings file says. */
export type Config = v.InferOutput<typeof ConfigSchema>;

/** Who proposes compactions, and what follows when they fail. */
export type Provider = v.InferOutput<typeof ProviderSchema>;

/** The settings in force: the defaults, then the file, then the environment. */
export type Settings = Config & Required<Omit<Config, "$schema" | "warn_tokens" | "provider">>;

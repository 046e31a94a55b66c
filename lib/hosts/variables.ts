/** Variables that are named after one host, but that count on all of them. */
export const VARIABLES = {
  /** Set for a plugin's hooks by Claude Code, and under the same names by Codex. */
  pluginData: "CLAUDE_PLUGIN_DATA",
  pluginRoot: "CLAUDE_PLUGIN_ROOT",
  warnTokens: "CLAUDE_CONTEXT_WARN_TOKENS",
};

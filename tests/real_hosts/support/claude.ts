import { jsonProcess } from "./json_process.ts";
import { messagesApi } from "./messages_api.ts";

// The newest models have no todo tool.
const MODEL = "claude-sonnet-4-5";

const typed = (content) => ({ type: "user", message: { role: "user", content } });

/** Claude Code, headless. */
export const claude = {
  name: "Claude Code",
  id: "claude",
  api: messagesApi,
  /** Usage past the compaction point, and between that and our warning. */
  tokens: { full: 170_000, high: 150_000 },
  hooksFile: ".claude/settings.json",
  skill: "/prep-compact",
  pluginSkill: "/prep-compact:prep-compact",
  skillStart: "Base directory for this skill",
  installPlugin: ["plugin", "install"],

  steps: {
    shell: (command) => ({ tool: "Bash", input: { command } }),
    todo: (subject) => ({ tool: "TaskCreate", input: { subject, description: subject } }),
    create: (path, content = "new\n") => ({ tool: "Write", input: { file_path: path, content } }),
    delegate: (prompt) => [{
      tool: "Agent",
      input: { description: "Side task", prompt, subagent_type: "general-purpose", run_in_background: false },
    }],
  },

  /** Points the host at the mock and returns the variables that it needs. */
  prepare: (_box, url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_AUTO_COMPACT_WINDOW: "200000",
  }),

  terminal: {
    command: ["claude", `--model=${MODEL}`, "--permission-mode=default"],
    ready: /for shortcuts|mode on/,
    /** Answers what a first start would ask. */
    prepare: (box, project) =>
      box.write(
        ".claude.json",
        JSON.stringify({
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: ["dummy"] },
          projects: { [project]: { hasTrustDialogAccepted: true } },
        }),
      ),
  },

  /** Starts the host on a new session, or on the one named. */
  connect(place, resumed, { isNew = !resumed, forkOf } = {}) {
    const id = resumed ?? crypto.randomUUID();
    const child = jsonProcess([
      "claude",
      "--print",
      "--verbose",
      "--input-format=stream-json",
      "--output-format=stream-json",
      "--permission-mode=default",
      "--permission-prompt-tool=stdio",
      `--model=${this.model ?? MODEL}`,
      ...this.options ?? [],
      isNew ? `--session-id=${id}` : `--resume=${id}`,
      ...forkOf ? [`--resume=${forkOf}`, "--fork-session"] : [],
    ], { ...place, onEvent: allowTool });

    function allowTool({ type, request_id, request }) {
      if (type !== "control_request") return;
      const response = { behavior: "allow", updatedInput: request.input };
      child.send({ type: "control_response", response: { subtype: "success", request_id, response } });
    }

    async function prompt(content) {
      const from = child.events.length;
      const result = await child.ask(typed(content), (event) => event.type === "result");
      const events = child.events.slice(from);
      const notices = events.filter((event) => event.type === "system").map(({ content, text }) =>
        content ?? text
      );
      return { failed: result.is_error, shown: [...notices, result.result].filter(Boolean), events };
    }

    return {
      id,
      prompt,
      interject: (text) => child.send(typed(text)),
      compact: (words = "") => prompt(`/compact ${words}`.trim()),
      close: child.close,
    };
  },
};

/** A Claude Code from before hooks had `args`, and before mods. */
export const oldClaude = { ...claude, name: "Claude Code 2.1.100", prefix: "old" };

import * as v from "valibot";

const text = v.string();
const count = v.number();

const RequestSchema = v.object({
  text,
  /** The item that holds it whole, for `recall --item`. */
  id: text,
  /** A `command` goes to the agent; a `setting`, such as `/model`, is for the host itself. */
  via: v.picklist(["prompt", "mid_turn", "answer", "denial", "command", "setting", "shell"]),
  /** The question that it answered, the action that it denied, or the slash command that took it. */
  context: v.optional(text),
});

const FileSchema = v.object({
  path: text,
  action: v.picklist(["edited", "created", "deleted", "read"]),
  /** The handoff's `steps` when it was last touched. */
  step: count,
});

const TodoSchema = v.object({
  text,
  status: v.picklist(["pending", "in_progress"]),
  id: v.optional(text),
  /** It was open when an ancestor was left, and is not on this session's own list. */
  inherited: v.optional(v.boolean()),
  /** The list has not changed since before the latest request. */
  earlier: v.optional(v.boolean()),
});

const AgentSchema = v.object({
  call_id: text,
  description: text,
  /** What the host's own tools call it. */
  id: v.optional(text),
});

const CheckSchema = v.object({
  command: text,
  status: v.picklist(["passed", "failed", "stale", "unknown"]),
  /** The checking part of the command, without pipes and redirections. With its directory, it identifies the check. */
  core: text,
  /** Null where the command computed it. */
  directory: v.optional(v.nullable(text)),
  /** A line of output that shows the failure, until files change. */
  evidence: v.optional(text),
  step: count,
});

const WaitingSchema = v.object({
  kind: v.picklist(["question", "plan", "denied"]),
  text,
  /** A question with an id stays open while the work goes on, until it gets its own answer. */
  id: v.optional(text),
  /** Whether the user has written something else since. */
  passed_over: v.optional(v.boolean()),
});

const BackgroundSchema = v.object({
  id: text,
  /** Its command, or what it is for. */
  command: text,
  /** Absent for a plain command. */
  type: v.optional(v.picklist(["monitor", "workflow", "recurring job", "one-time job", "wake-up"])),
});

const StoryLineSchema = v.object({
  /**
   * `report` is a subagent's, `other` a message from a channel, a schedule or another session, `done` an
   * effect, `note` a fact about the conversation, and `summary` the host's, where nothing earlier is known.
   */
  who: v.picklist(["user", "agent", "report", "other", "done", "note", "summary"]),
  text,
  /** The item that holds it whole, for `recall --item`; empty if there is none. */
  id: text,
  /** Which subagent or channel spoke. */
  by: v.optional(text),
});

const CompactionSchema = v.object({
  trigger: v.picklist(["auto", "manual"]),
  tokens_before: v.nullable(count),
  model: v.nullable(text),
  /** How many samples the trend had seen. */
  sample: count,
  /** Whether a brief of ours follows it in the transcript. */
  restored: v.boolean(),
});

const NotesSchema = v.object({ decided: text, constraints: text, blockers: text });

/** Our record of one whole session, as `prep-compact handoff` prints it. */
export const HandoffSchema = v.object({
  version: v.literal(1),
  host: text,
  session_id: text,
  transcript_path: text,
  cwd: v.nullable(text),
  /** The checkout where the work is being done, if the session's directory is not in it. */
  work_directory: v.nullable(text),
  /** Of the checkout where the work is being done. */
  branch: v.nullable(text),
  worktree: v.nullable(text),
  model: v.nullable(text),
  window: v.nullable(count),
  tokens: v.nullable(count),
  requests: v.array(RequestSchema),
  pins: v.array(v.object({ text })),
  /** The standing goal, until it is met or cleared. */
  goal: v.nullable(text),
  story: v.array(StoryLineSchema),
  files: v.array(FileSchema),
  agent_files: v.array(text),
  agent_effects: v.array(text),
  /** Hand-made commands, each with how often one of its shape has worked. */
  commands: v.array(v.object({ command: text, shape: text, runs: count })),
  skills: v.array(text),
  /** The paths of pasted images. */
  images: v.array(text),
  todos: v.array(TodoSchema),
  agents: v.array(AgentSchema),
  background: v.array(BackgroundSchema),
  checks: v.array(CheckSchema),
  waiting: v.array(WaitingSchema),
  /** Actions that the user refused, and that have not been allowed since. */
  denied: v.array(text),
  plan: v.nullable(v.object({
    title: text,
    text,
    path: v.nullable(text),
    /** `turn_ended` is a plan on which the work has ended or was broken off. */
    state: v.picklist(["in_progress", "turn_ended", "superseded"]),
  })),
  /** From the latest draft in the transcript: the agent's words, not the user's. */
  notes: NotesSchema,
  turn: v.object({
    /**
     * `replied` may yet go back to `working`; `cut_short` ended in an error, with no answer; `resumed` is
     * a later turn that no request began.
     */
    state: v.picklist(["working", "replied", "ended", "interrupted", "cut_short", "resumed"]),
    /** The index of the turn's first request. */
    first: count,
    /** The handoff's `steps` when the turn began. */
    step: count,
    /** The agent's latest message in this turn. */
    reply: text,
    /** Whether the agent has said or called anything in it. */
    acted: v.boolean(),
    /** Whether the latest exchange is about a draft, and so leaves the turn as it was. */
    aside: v.boolean(),
  }),
  tools: v.array(v.object({ name: text, calls: count })),
  /** Counts file changes, reads and checks, to order them. */
  steps: count,
  /** The latest step that may have changed a file. */
  changed_step: count,
  compactions: v.array(CompactionSchema),
  /** The context's size over time: each point is the peak of `stride` samples. */
  trend: v.object({ points: v.array(count), stride: count, samples: count }),
  skipped_lines: count,
});

/** A handoff as it is printed. */
export type PrintedHandoff = v.InferOutput<typeof HandoffSchema>;

/** What holds now. It stays small, and is rewritten at each turn. */
export interface State extends Omit<PrintedHandoff, "requests" | "story" | "compactions"> {
  request_count: number;
  /** The position of the row that began the turn. */
  turn_at: number;
  /** The position at which the context last began empty. */
  cleared_at: number;
  compactions: PlacedCompaction[];
  /** The step of a `git stash` that no pop has followed, or 0. */
  stashed_step: number;
}

/** Our record of one whole session. */
export interface Handoff extends State {
  /** What happened, oldest first. It only grows. */
  story: Line[];
  /** Set if the story's older lines are cut down, which is never how it is stored. */
  abridged?: Abridged;
}

/** A story's first `lines` stand for the first `covers` of the whole one, less so many `requests` and `effects`. */
export interface Abridged {
  lines: number;
  covers: number;
  requests: number;
  effects: number;
}

/** What all lines of the story have: the position of their row, and how many tools had been called by then. */
interface Placed {
  at: number;
  calls?: number;
  /** In a shortlist, where its neighbours may be gone: what it was to the whole story. */
  role?: string;
}

/** Something that the user typed, with the handoff's `steps` then, and the pins that it made and ended. */
export interface UserLine extends Request, Placed {
  who: "user";
  step: number;
  pinned?: string[];
  unpinned?: string[];
}

/** A line of the story that is not the user's. */
export interface OtherLine extends StoryLine, Placed {
  who: Exclude<StoryLine["who"], "user">;
}

type StoryLine = v.InferOutput<typeof StoryLineSchema>;

/** One line of the story. */
export type Line = UserLine | OtherLine;

/** Work that goes on beside the conversation. */
export type Background = v.InferOutput<typeof BackgroundSchema>;

/** A compaction with its place: `at` is its row's position, and `from` that of the oldest row that it kept. */
export interface PlacedCompaction extends Compaction {
  /** The host's id for it. */
  id: string;
  from: number;
  at: number;
  step: number;
}

/** Something that the human typed. */
export type Request = v.InferOutput<typeof RequestSchema>;
/** A file that a successful tool call touched. */
export type TouchedFile = v.InferOutput<typeof FileSchema>;
/** An open todo. */
export type Todo = v.InferOutput<typeof TodoSchema>;
/** A running subagent. */
export type Agent = v.InferOutput<typeof AgentSchema>;
/** The latest result of a test, lint or build command. */
export type Check = v.InferOutput<typeof CheckSchema>;
/** Something that waits on the user. */
export type Waiting = v.InferOutput<typeof WaitingSchema>;
/** One compaction of the session. */
export type Compaction = v.InferOutput<typeof CompactionSchema>;
/** The decisions of a draft. */
export type Notes = v.InferOutput<typeof NotesSchema>;

package agent

// Hook is an occasion on which a client calls carryover, as the command line names it.
type Hook string

// The hooks.
const (
	SessionStart  Hook = "session-start"
	PromptSubmit  Hook = "user-prompt-submit"
	BeforeTool    Hook = "pre-tool-use"
	AfterTool     Hook = "post-tool-use"
	AfterFailure  Hook = "post-tool-use-failure"
	Stop          Hook = "stop"
	BeforeCompact Hook = "pre-compact"
	SubagentStart Hook = "subagent-start"
	SessionEnd    Hook = "session-end"
)

// Start says what a session's context holds as it starts.
type Start int

// The ways to start.
const (
	Fresh     Start = iota // nothing
	Resumed                // all that the session held before
	Forked                 // all that another session held
	Compacted              // a summary of what it held
)

// Request is what a client tells a hook. Each hook fills the fields that it has.
type Request struct {
	Session string
	// Subagent is set when the hook fires inside one.
	Subagent   string
	Transcript string
	// Dir is the working folder, and StartDir the one in which the session started, if the client says.
	Dir, StartDir string
	// Plugin says that the hook was installed as part of the plugin, not in a settings file.
	Plugin bool
	// Headless says that a program runs the client, with nobody at the keyboard.
	Headless bool

	Start Start
	// Prompt is what the user typed, and Pasted what they pasted.
	Prompt, Pasted string
	// Focus is what the user asked a compaction to keep.
	Focus string
	// LastReply ends the turn, and may not be in the transcript yet.
	LastReply string

	CallID string
	Call   Call
}

// Response is all that a hook ever says. It has no way to allow a call.
type Response struct {
	// Message is shown to the user, and Context given to the model.
	Message, Context string
	// Denial, before a tool call, stops that call and tells the model why. Only a guard that the user set gives one.
	Denial string
}

package agent

import (
	"encoding/json"
	"io"
	"time"
)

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

// HookEvent is one of a client's events that carryover handles.
type HookEvent struct {
	Hook Hook
	Name string
	// Matcher lists the tools for which the hook is called. Empty means all.
	Matcher string
	// Timeout is in the unit that the client's settings use.
	Timeout int
	// PlainDenial says that the client takes a denial at the top of the output, not in its hookSpecificOutput.
	PlainDenial bool
}

// HookEvents are all of one client's. They must agree with its manifest; a test of package install checks that they do.
type HookEvents []HookEvent

// Of is the client's event for a hook. It has no Name if there is none.
func (events HookEvents) Of(hook Hook) HookEvent {
	for _, event := range events {
		if event.Hook == hook {
			return event
		}
	}
	return HookEvent{}
}

// Start says what a session's context holds as it starts.
type Start int

// The ways to start.
const (
	Fresh     Start = iota // nothing
	Resumed                // all that the session held before
	Forked                 // all that another session held
	Compacted              // a summary of what it held
)

// Payload is a hook's input, which the clients spell alike as far as they have its fields.
type Payload struct {
	Session    string          `json:"session_id"`
	Subagent   string          `json:"agent_id"`
	Turn       string          `json:"turn_id"`
	Transcript string          `json:"transcript_path"`
	Cwd        string          `json:"cwd"`
	Source     string          `json:"source"`
	Prompt     string          `json:"prompt"`
	Focus      string          `json:"custom_instructions"`
	LastReply  string          `json:"last_assistant_message"`
	Tool       string          `json:"tool_name"`
	CallID     string          `json:"tool_use_id"`
	Input      json.RawMessage `json:"tool_input"`
	Response   json.RawMessage `json:"tool_response"`
	Error      string          `json:"error"`
	Interrupt  bool            `json:"is_interrupt"`
}

// Request has what needs no knowledge of the client.
func (p Payload) Request() Request {
	return Request{
		Session: p.Session, Subagent: p.Subagent, Transcript: p.Transcript, Dir: p.Cwd, Focus: p.Focus, CallID: p.CallID,
		Start:     map[string]Start{"resume": Resumed, "fork": Forked, "compact": Compacted}[p.Source],
		LastReply: WithoutTags(p.LastReply, InjectedTag),
	}
}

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
	// CompactedAt is the time of the last compaction, from a client that has no event for one.
	CompactedAt time.Time
	// Prompt is what the user typed, and Pasted what they pasted.
	Prompt, Pasted string
	// Unattributed says that only the transcript will tell whether a person sent the prompt, once the client has written it there.
	Unattributed bool
	// Focus is what the user asked a compaction to keep.
	Focus string
	// LastReply ends the turn, and may not be in the transcript yet.
	LastReply string

	CallID string
	Call   Call
	// Unproven says that a call is to be learned from the transcript alone, which has its true result and its id.
	Unproven bool
	// SpeaksLate says that the client drops what a hook says before a call, so that it must be said after it.
	SpeaksLate bool
}

// Response is all that a hook ever says. It has no way to allow a call.
type Response struct {
	// Message is shown to the user, and Context given to the model.
	Message, Context string
	// Denial, before a tool call, stops that call and tells the model why. Only a guard that the user set gives one.
	Denial string
}

// hookOutput is a response as the clients read it.
type hookOutput struct {
	Message  string       `json:"systemMessage,omitempty"`
	Specific *eventOutput `json:"hookSpecificOutput,omitempty"`
	Decision string       `json:"decision,omitempty"`
	Reason   string       `json:"reason,omitempty"`
}

type eventOutput struct {
	Event    string `json:"hookEventName"`
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// Write writes the response to one of a client's events, unless there is nothing to say.
func (r Response) Write(out io.Writer, event HookEvent) error {
	output := hookOutput{Message: r.Message}
	denies := event.Hook == BeforeTool && r.Denial != ""
	switch {
	case denies && event.PlainDenial:
		output.Decision = "deny"
		output.Reason = r.Denial
	case denies:
		output.Specific = &eventOutput{Event: event.Name, Decision: "deny", Reason: r.Denial}
	case r.Context != "":
		output.Specific = &eventOutput{Event: event.Name, Context: r.Context}
	case r.Message == "":
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(output)
}

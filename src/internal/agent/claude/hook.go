package claude

import (
	"io"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/config"
)

// HookEvent is one of the client's hook events that carryover handles.
type HookEvent struct {
	Hook agent.Hook
	Name string
	// Matcher lists the tools for which the hook is called. Empty means all.
	Matcher string
}

// HookEvents must agree with hooks/hooks.json; a test of package install checks that they do.
var HookEvents = []HookEvent{
	{agent.SessionStart, "SessionStart", ""},
	{agent.PromptSubmit, "UserPromptSubmit", ""},
	{agent.BeforeTool, "PreToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"},
	{agent.AfterTool, "PostToolUse", "Bash|PowerShell|Write|Edit|MultiEdit"},
	{agent.AfterFailure, "PostToolUseFailure", ""},
	{agent.Stop, "Stop", ""},
	{agent.BeforeCompact, "PreCompact", ""},
	{agent.SubagentStart, "SubagentStart", ""},
	{agent.SessionEnd, "SessionEnd", ""},
}

// Hook finds a hook by the client's name for it.
func (Code) Hook(name string) (agent.Hook, bool) {
	for _, event := range HookEvents {
		if event.Name == name {
			return event.Hook, true
		}
	}
	return "", false
}

// payload holds the fields that are used of every hook's input.
type payload struct {
	Session    string          `json:"session_id"`
	Subagent   string          `json:"agent_id"`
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

// commandResponse is the tool_response of a command.
type commandResponse struct {
	result
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exit_code"`
}

// Request reads a hook's payload, and reports whether it is whole.
func (Code) Request(env config.Env, hook agent.Hook, data []byte) (agent.Request, bool) {
	var p payload
	if !agent.Decode(data, &p) {
		return agent.Request{}, false
	}
	request := agent.Request{
		Session: p.Session, Subagent: p.Subagent, Transcript: p.Transcript, Dir: p.Cwd, Focus: p.Focus, CallID: p.CallID,
		StartDir:  env.Getenv("CLAUDE_PROJECT_DIR"),
		Plugin:    env.Getenv("CLAUDE_PLUGIN_ROOT") != "",
		Headless:  strings.HasPrefix(env.Getenv("CLAUDE_CODE_ENTRYPOINT"), sdkEntrypoint),
		Start:     startOf(p.Source),
		LastReply: agent.WithoutTags(p.LastReply, agent.InjectedTag),
	}
	request.Prompt, request.Pasted = Typed(p.Prompt)
	if p.Tool != "" || p.Error != "" {
		request.Call = p.call(hook)
	}
	return request, true
}

func startOf(source string) agent.Start {
	switch source {
	case "resume":
		return agent.Resumed
	case "fork":
		return agent.Forked
	case "compact":
		return agent.Compacted
	}
	return agent.Fresh
}

func (p *payload) call(hook agent.Hook) agent.Call {
	use := readToolUse(p.Tool, p.Input)
	switch {
	case hook == agent.AfterFailure:
		use.Failed = true
		use.ran(p.Error, result{Interrupted: p.Interrupt})
	case hook == agent.AfterTool && use.Asked == agent.Command:
		var r commandResponse
		agent.Decode(p.Response, &r)
		use.Failed = r.ExitCode != 0
		use.ran(strings.TrimSpace(r.Stdout+"\n"+r.Stderr), r.result)
	}
	return use.Call
}

type hookOutput struct {
	Message  string          `json:"systemMessage,omitempty"`
	Specific *specificOutput `json:"hookSpecificOutput,omitempty"`
}

type specificOutput struct {
	Event    string `json:"hookEventName"`
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// Respond writes what a hook has to say, if anything.
func (Code) Respond(out io.Writer, hook agent.Hook, response agent.Response) error {
	if response == (agent.Response{}) {
		return nil
	}
	output := hookOutput{Message: response.Message}
	for _, event := range HookEvents {
		if event.Hook == hook && response.Context != "" {
			output.Specific = &specificOutput{Event: event.Name, Context: response.Context}
		}
	}
	if hook == agent.BeforeTool && response.Denial != "" {
		output.Specific = &specificOutput{Event: "PreToolUse", Decision: "deny", Reason: response.Denial}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(output)
}

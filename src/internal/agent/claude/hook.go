package claude

import (
	"io"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// HookEvents are those of hooks/hooks.json.
func (Code) HookEvents() agent.HookEvents {
	const seconds = 10
	return agent.HookEvents{
		{Hook: agent.SessionStart, Name: "SessionStart", Timeout: seconds},
		{Hook: agent.PromptSubmit, Name: "UserPromptSubmit", Timeout: seconds},
		{Hook: agent.BeforeTool, Name: "PreToolUse", Timeout: seconds, Matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"},
		{Hook: agent.AfterTool, Name: "PostToolUse", Timeout: seconds, Matcher: "Bash|PowerShell|Write|Edit|MultiEdit"},
		{Hook: agent.AfterFailure, Name: "PostToolUseFailure", Timeout: seconds},
		{Hook: agent.Stop, Name: "Stop", Timeout: seconds},
		{Hook: agent.BeforeCompact, Name: "PreCompact", Timeout: seconds},
		{Hook: agent.SubagentStart, Name: "SubagentStart", Timeout: seconds},
		{Hook: agent.SessionEnd, Name: "SessionEnd", Timeout: seconds},
	}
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
		Headless:  runByProgram(env.Getenv("CLAUDE_CODE_ENTRYPOINT")),
		Start:     agent.StartOf(p.Source),
		LastReply: agent.WithoutTags(p.LastReply, agent.InjectedTag),
	}
	request.Prompt, request.Pasted = Typed(p.Prompt)
	request.Unattributed = p.Transcript != "" && p.Source != "user" // a scheduled prompt's payload is like any other
	if p.Tool != "" || p.Error != "" {
		request.Call = p.call(hook)
	}
	return request, true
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

// Respond writes what a hook has to say, if anything.
func (c Code) Respond(out io.Writer, hook agent.Hook, response agent.Response) error {
	return response.Output(c.HookEvents(), hook).Write(out)
}

package claude

import (
	"cmp"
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

// commandResponse is the tool_response of a command.
type commandResponse struct {
	result
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exit_code"`
}

// Request reads a hook's payload.
func (Code) Request(env config.Env, hook agent.Hook, p agent.Payload) agent.Request {
	request := p.Request()
	request.StartDir = env.Getenv("CLAUDE_PROJECT_DIR")
	request.Plugin = env.Getenv("CLAUDE_PLUGIN_ROOT") != ""
	request.Headless = runByProgram(env.Getenv("CLAUDE_CODE_ENTRYPOINT"))
	request.Prompt, request.Pasted = Typed(p.Prompt)
	request.Unattributed = p.Transcript != "" && p.Source != "user" // a scheduled prompt's payload is like any other
	if p.Tool == "" && p.Error == "" {
		return request
	}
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
	request.Call = use.Call
	return request
}

// SessionVariable names the session in the shell of the client's Bash tool.
const SessionVariable = "CLAUDE_CODE_SESSION_ID"

// ReadStatusLine reads what the client hands to a status line's command: the session, and the
// folder in which it started. Both are empty if the input is anything else.
func ReadStatusLine(in io.Reader) (session, dir string) {
	const largest = 1 << 20
	var input struct {
		Session   string `json:"session_id"`
		Cwd       string `json:"cwd"`
		Workspace struct {
			ProjectDir string `json:"project_dir"`
			CurrentDir string `json:"current_dir"`
		} `json:"workspace"`
	}
	_ = json.NewDecoder(io.LimitReader(in, largest)).Decode(&input) // a status line has nowhere to show an error
	return input.Session, cmp.Or(input.Workspace.ProjectDir, input.Workspace.CurrentDir, input.Cwd)
}

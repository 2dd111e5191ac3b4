package codex

import (
	"io"
	"path/filepath"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// HookEvents are those of hooks/codex.json. There is none for a failure.
func (CLI) HookEvents() agent.HookEvents {
	const seconds, longestAtEnd = 10, 3
	return agent.HookEvents{
		{Hook: agent.SessionStart, Name: "SessionStart", Timeout: seconds},
		{Hook: agent.PromptSubmit, Name: "UserPromptSubmit", Timeout: seconds},
		{Hook: agent.BeforeTool, Name: "PreToolUse", Timeout: seconds, Matcher: "Bash|apply_patch"},
		{Hook: agent.AfterTool, Name: "PostToolUse", Timeout: seconds, Matcher: "Bash|apply_patch"},
		{Hook: agent.Stop, Name: "Stop", Timeout: seconds},
		{Hook: agent.BeforeCompact, Name: "PreCompact", Timeout: seconds},
		{Hook: agent.SubagentStart, Name: "SubagentStart", Timeout: seconds},
		{Hook: agent.SessionEnd, Name: "SessionEnd", Timeout: longestAtEnd},
	}
}

// payload holds the fields that are used of every hook's input.
type payload struct {
	Session    string `json:"session_id"`
	Subagent   string `json:"agent_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Source     string `json:"source"`
	Prompt     string `json:"prompt"`
	Turn       string `json:"turn_id"`
	LastReply  string `json:"last_assistant_message"`
	Tool       string `json:"tool_name"`
	CallID     string `json:"tool_use_id"`
	// Input has a command's line, or the text of a patch.
	Input struct {
		Command string `json:"command"`
	} `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

// Request reads a hook's payload, and reports whether it is whole.
func (CLI) Request(_ config.Env, hook agent.Hook, data []byte) (agent.Request, bool) {
	var p payload
	if !agent.Decode(data, &p) {
		return agent.Request{}, false
	}
	request := agent.Request{
		Session: p.Session, Subagent: p.Subagent, Transcript: p.Transcript, Dir: p.Cwd, CallID: p.CallID,
		Start:     agent.StartOf(p.Source),
		LastReply: agent.WithoutTags(p.LastReply, agent.InjectedTag),
		Unproven:  true,
	}
	request.Prompt, request.Pasted = typed(p.Prompt)
	if p.Tool != "" {
		request.Call = p.call(hook)
		return request, true
	}
	h, _ := readHeader(p.Transcript) // a session may have no transcript
	var started record
	if hook == agent.PromptSubmit && p.Turn != "" {
		agent.Decode(agent.LastLine(p.Transcript, `"type":"task_started"`, p.Turn), &started)
	}
	request.Headless = h.headless(started.Payload.Attribution.Trigger) || h.ofSubagent()
	return request, true
}

func (p *payload) call(hook agent.Hook) agent.Call {
	call := agent.Call{Tool: p.Tool, Asked: agent.Tool}
	switch p.Tool {
	case "Bash":
		call.Asked = agent.Command
		call.SetCommand(p.Input.Command)
		if hook == agent.AfterTool {
			finish(&call, textOf(p.Response), p.exitCode())
		}
	case patchTool:
		call.Asked = agent.FileEdit
		for _, edit := range agent.Edits(patchTool, p.Input.Command) {
			call.Paths = append(call.Paths, edit.File)
			call.File = call.Paths[0]
		}
	}
	return call
}

// exitCode asks the transcript, since the payload has only what the command printed.
func (p *payload) exitCode() *int {
	var r record
	line := agent.LastLine(p.Transcript, `"`+p.CallID+`"`, `"CommandExecution"`)
	if p.CallID == "" || !agent.Decode(line, &r) || r.Payload.Item.ID != p.CallID {
		return nil
	}
	return r.Payload.Item.ExitCode
}

// Respond writes what a hook has to say, if anything.
func (c CLI) Respond(out io.Writer, hook agent.Hook, response agent.Response) error {
	return response.Output(c.HookEvents(), hook).Write(out)
}

// InstructionFiles lists the user's and the project's instructions.
func (CLI) InstructionFiles(env config.Env, checkout, _ string) (files []string) {
	for _, folder := range []string{home(env), checkout} {
		files = append(files, filepath.Join(folder, "AGENTS.md"), filepath.Join(folder, "AGENTS.override.md"))
	}
	return files
}

// LearnCommand is what the user types to have their own session keep the playbook.
func (CLI) LearnCommand() string { return "$carryover:learn" }

package codex

import (
	"path/filepath"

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

// Request reads a hook's payload.
func (CLI) Request(_ config.Env, hook agent.Hook, p agent.Payload) agent.Request {
	request := p.Request()
	request.Unproven = true
	request.Prompt, request.Pasted = typed(p.Prompt)
	if p.Tool != "" {
		request.Call = callOf(p, hook)
		return request
	}
	h, _ := readHeader(p.Transcript) // a session may have no transcript
	var started record
	if hook == agent.PromptSubmit && p.Turn != "" {
		agent.Decode(agent.LastLine(p.Transcript, `"type":"task_started"`, p.Turn), &started)
	}
	request.Headless = h.headless(started.Payload.Attribution.Trigger) || h.ofSubagent()
	return request
}

func callOf(p agent.Payload, hook agent.Hook) agent.Call {
	var in struct{ Command string } // a command's line, or the text of a patch
	agent.Decode(p.Input, &in)
	call := agent.Call{Tool: p.Tool, Asked: agent.Tool}
	switch p.Tool {
	case "Bash":
		call.SetCommand(in.Command)
		if hook == agent.AfterTool {
			finish(&call, agent.TextOf(p.Response), exitCodeOf(p))
		}
	case patchTool:
		call.Asked = agent.FileEdit
		for _, edit := range agent.Edits(patchTool, in.Command) {
			call.Paths = append(call.Paths, edit.File)
			call.File = call.Paths[0]
		}
	}
	return call
}

// exitCodeOf asks the transcript, since the payload has only what the command printed.
func exitCodeOf(p agent.Payload) *int {
	var r record
	line := agent.LastLine(p.Transcript, `"`+p.CallID+`"`, `"CommandExecution"`)
	if p.CallID == "" || !agent.Decode(line, &r) || r.Payload.Item.ID != p.CallID {
		return nil
	}
	return r.Payload.Item.ExitCode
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

package gemini

import (
	"path/filepath"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// HookEvents are those of the extension. PreCompress is not among them: it fires before every call of the model.
func (CLI) HookEvents() agent.HookEvents {
	const milliseconds = 10_000
	const tools = "^(run_shell_command|read_file|write_file|replace)$"
	return agent.HookEvents{
		{Hook: agent.SessionStart, Name: "SessionStart", Timeout: milliseconds},
		{Hook: agent.PromptSubmit, Name: "BeforeAgent", Timeout: milliseconds},
		{Hook: agent.BeforeTool, Name: "BeforeTool", Timeout: milliseconds, Matcher: tools, PlainDenial: true},
		{Hook: agent.AfterTool, Name: "AfterTool", Timeout: milliseconds},
		{Hook: agent.Stop, Name: "AfterAgent", Timeout: milliseconds},
		{Hook: agent.SessionEnd, Name: "SessionEnd", Timeout: milliseconds},
	}
}

// Request reads a hook's payload.
func (CLI) Request(env config.Env, hook agent.Hook, p agent.Payload) agent.Request {
	request := p.Request()
	request.Prompt = typed(p.Prompt)
	request.StartDir = env.Getenv("GEMINI_PROJECT_DIR")
	request.Unproven, request.SpeaksLate = true, true
	if p.Source == "resume" { // the client leaves out of a resumed session what hooks had added
		request.Start = agent.Fresh
	}
	if hook == agent.PromptSubmit {
		request.CompactedAt = lastCompaction(p.Transcript)
	}
	if p.Tool == "" {
		return request
	}
	use := readToolUse(p.Tool, p.Input)
	if hook == agent.AfterTool {
		var response struct {
			Content json.RawMessage `json:"llmContent"`
			Error   *struct{}       `json:"error"`
		}
		agent.Decode(p.Response, &response)
		use.finish(agent.TextOf(response.Content), response.Error != nil)
	}
	request.Call = use.Call
	if filepath.IsAbs(use.dir) {
		request.Dir = use.dir
	} else if use.dir != "" {
		request.Dir = filepath.Join(p.Cwd, use.dir)
	}
	return request
}

// lastCompaction is when the newest summary near the end of a transcript was written.
func lastCompaction(transcript string) (at time.Time) {
	var line record
	if !agent.Decode(agent.LastLine(transcript, "</"+snapshotTag+">", `"type":"user"`), &line) {
		return at
	}
	c := &conversation{byID: map[string]*message{}}
	c.addLine(&line, 0)
	for _, m := range c.Messages {
		if m.Type == "user" && isSnapshot(agent.TextOf(m.Content)) {
			at = agent.TimeOf(m.Timestamp, at)
		}
	}
	return at
}

// InstructionFiles lists the user's and the project's instructions.
func (CLI) InstructionFiles(env config.Env, checkout, _ string) []string {
	return []string{filepath.Join(home(env), "GEMINI.md"), filepath.Join(checkout, "GEMINI.md")}
}

// LearnCommand is what the user types to have their own session keep the playbook.
func (CLI) LearnCommand() string { return "/carryover:learn" }

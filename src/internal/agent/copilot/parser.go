package copilot

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// record is one line of a transcript. Fields that are not named here are skipped unread.
type record struct {
	Type      string      `json:"type"`
	ID        string      `json:"id"`
	Timestamp agent.Stamp `json:"timestamp"`
	Subagent  string      `json:"agentId"`
	Data      data        `json:"data"`
}

type data struct {
	Session string `json:"sessionId"`
	Context struct {
		Cwd    string `json:"cwd"`
		Branch string `json:"branch"`
	} `json:"context"`
	// Content is a message as it was written, before the client added the date and its reminders.
	Content string `json:"content"`
	// Source says what sent a user's message, if no person did.
	Source  string `json:"source"`
	Summary string `json:"summaryContent"`
	// ParentCall is the call that started the subagent whose record this is.
	ParentCall string `json:"parentToolCallId"`

	CallID    string          `json:"toolCallId"`
	Tool      string          `json:"toolName"`
	Arguments json.RawMessage `json:"arguments"`
	Success   bool            `json:"success"`
	Result    struct {
		Content string `json:"content"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
		Code    string `json:"code"`
	} `json:"error"`
}

// parser turns records into events, pairing tool calls with their results.
type parser struct {
	agent.Script
	pending map[string]data
}

func (p *parser) parse(rec *record) {
	id := p.ID(cmp.Or(rec.ID, string(rec.Timestamp)+rec.Data.Content))
	d := rec.Data
	switch {
	case rec.Type == "tool.execution_start" && len(p.pending) < agent.MaxPending:
		p.pending[d.CallID] = d
	case rec.Type == "tool.execution_complete":
		p.result(d)
	case rec.Subagent != "" || d.ParentCall != "":
	case rec.Type == "user.message" && (d.Source == "" || d.Source == "user"):
		p.prompt(id, d.Content)
	case rec.Type == "assistant.message":
		p.Say(agent.Reply, id, d.Content)
	case rec.Type == "session.compaction_complete":
		p.Say(agent.Compaction, id, cmp.Or(agent.Inside(d.Summary, "overview"), d.Summary))
	case rec.Type == "abort":
		p.Say(agent.Interruption, id, "")
	}
}

func (p *parser) prompt(id, message string) {
	message = agent.WithoutTags(message, "current_datetime", "system_reminder", "system_notification", "reminder", "skill-context")
	if strings.TrimSpace(message) != "" {
		clear(p.pending) // or reading from here would differ from reading on
		p.Prompt(agent.Event{Kind: agent.Prompt, ID: id, Text: message})
	}
}

func (p *parser) result(end data) {
	start, found := p.pending[end.CallID]
	if !found {
		return
	}
	delete(p.pending, end.CallID)
	id := p.ID(end.CallID)
	call := readCall(start, end)
	switch {
	case end.Error.Code == "rejected":
		_, said, _ := strings.Cut(end.Error.Message, "feedback:")
		p.Rejected(id, call, said)
	case start.Tool == "apply_patch":
		p.Patched(id, agent.Edits(start.Tool, strings.Join(call.Arguments, "\n")), end.Error.Message)
	default:
		p.Called(id, "", call)
	}
}

// input holds the arguments that matter, of whichever tool has them.
type input struct {
	Command  string `json:"command"`
	Path     string `json:"path"`
	NewText  string `json:"new_str"`
	Prompt   string `json:"prompt"`
	Question string `json:"question"`
}

func readCall(start, end data) *agent.Call {
	var in input
	agent.Decode(start.Arguments, &in)
	call := &agent.Call{Tool: start.Tool, Asked: agent.Tool, Output: cmp.Or(end.Result.Content, end.Error.Message), Failed: !end.Success}
	switch start.Tool {
	case "bash", "powershell":
		call.SetCommand(in.Command)
		call.PowerShell = start.Tool == "powershell"
		readExit(call)
	case "view":
		call.SetFile(agent.FileRead, in.Path, "")
	case "edit", "create":
		call.SetFile(agent.FileEdit, in.Path, in.NewText)
	case "task":
		call.Asked = agent.Report
		call.Arguments = []string{in.Prompt}
	case "ask_user":
		call.Asked = agent.Question
		_, choice, answered := strings.Cut(call.Output, ": ")
		if answered {
			call.Answers = []agent.Answer{{Question: in.Question, Choice: choice}}
		}
	default:
		call.SetArguments(start.Arguments, start.Tool == "glob")
	}
	return call
}

// readExit reads the note that ends a command's output, such as "<exited with exit code 1>".
// The client calls every command that it could start a success.
func readExit(call *agent.Call) {
	text := strings.TrimSpace(call.Output)
	start := max(0, strings.LastIndexByte(text, '<'))
	_, code, exited := strings.Cut(text[start:], " with exit code ")
	call.Cut = strings.HasPrefix(text, "Output too large")
	call.Unfinished = !exited || !strings.HasSuffix(code, ">")
	if !call.Unfinished {
		call.Output = text[:start]
		call.Failed = call.Failed || code != "0>"
	}
}

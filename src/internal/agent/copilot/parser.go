package copilot

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// maxPending bounds the calls that wait for a result which never comes.
const maxPending = 1024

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
	lines   *agent.Lines
	pending map[string]data
}

func (p *parser) parse(line []byte, offset int64) bool {
	var rec record
	if !agent.Decode(line, &rec) {
		return false
	}
	p.Now.At = p.lines.TimeOf(rec.Timestamp, p.Now.At)
	p.Now.Offset = offset
	id := p.ID(cmp.Or(rec.ID, string(rec.Timestamp)+rec.Data.Content))
	d := rec.Data
	switch {
	case rec.Type == "tool.execution_start" && len(p.pending) < maxPending:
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
	return true
}

func (p *parser) prompt(id, message string) {
	for _, tag := range []string{"current_datetime", "system_reminder", "system_notification", "reminder", "skill-context"} {
		message = agent.WithoutTags(message, tag)
	}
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

package transcript

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// maxPending bounds the calls that wait for a result which never comes.
const maxPending = 1024

// record is one line. Fields that are not named here are skipped unread.
type record struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	UUID      string `json:"uuid"`
	Timestamp string `json:"timestamp"`
	SessionID string `json:"sessionId"`
	Cwd       string `json:"cwd"`
	Branch    string `json:"gitBranch"`
	Sidechain bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Compact   bool   `json:"isCompactSummary"`
	APIError  bool   `json:"isApiErrorMessage"`
	Origin    origin `json:"origin"`
	Message   struct {
		Model   string  `json:"model"`
		Content []block `json:"content"`
	} `json:"message"`
	Content    json.RawMessage `json:"content"`
	Result     result          `json:"toolUseResult"`
	Attachment struct {
		Type   string          `json:"type"`
		Mode   string          `json:"commandMode"`
		Meta   bool            `json:"isMeta"`
		Origin origin          `json:"origin"`
		Prompt json.RawMessage `json:"prompt"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

func (o origin) person() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	CallID  string          `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
	IsError bool            `json:"is_error"`
}

type pendingCall struct {
	call *Call
	dir  string // where the call started; its result's record names where it ended
}

// parser turns lines into events, pairing tool calls with their results.
type parser struct {
	session  string
	at       time.Time
	firstDir string
	pending  map[string]pendingCall
	events   []Event
}

// Decode reports whether data is JSON. A field whose type differs from ours
// is left empty, since fields change their shape between clients.
func Decode(data []byte, v any) bool {
	err := json.Unmarshal(data, v)
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch
}

// parse reports whether the line is a JSON object.
func (p *parser) parse(line []byte, offset int64) ([]Event, bool) {
	var rec record
	if line[0] != '{' || !Decode(line, &rec) {
		return nil, false
	}
	if at, err := time.Parse(time.RFC3339, rec.Timestamp); err == nil {
		p.at = at.UTC()
	}
	p.firstDir = cmp.Or(p.firstDir, rec.Cwd)
	if rec.Branch == "HEAD" {
		rec.Branch = ""
	}
	p.events = p.events[:0]
	base := Event{ID: rec.UUID, At: p.at, Session: cmp.Or(rec.SessionID, p.session), Dir: rec.Cwd, Branch: rec.Branch, Offset: offset}

	if rec.Message.Content == nil && (rec.Type == "user" || rec.Type == "assistant") {
		var plain struct {
			Message struct {
				Content string `json:"content"`
			} `json:"message"`
		}
		Decode(line, &plain)
		rec.Message.Content = []block{{Type: "text", Text: plain.Message.Content}}
	}
	switch attached := rec.Attachment; {
	case rec.Type == "user":
		p.user(&rec, base)
	case rec.Type == "assistant":
		p.assistant(&rec, base)
	case rec.Sidechain:
	case rec.Type == "system" && rec.Subtype == "away_summary":
		recap, _, _ := strings.Cut(textOf(rec.Content), "(disable recaps")
		p.say(base, Recap, recap)
	case attached.Type == "queued_command" && cmp.Or(attached.Mode, "prompt") == "prompt" && !attached.Meta && attached.Origin.person():
		p.say(base, Prompt, Typed(textOf(attached.Prompt)))
	}
	return p.events, true
}

func (p *parser) say(e Event, kind Kind, text string) {
	if e.Kind, e.Text = kind, strings.TrimSpace(text); e.Text == "" {
		return
	}
	if e.ID == "" {
		e.ID = memory.NewID(e.Session, e.At.String(), e.Text)
	}
	if kind == Prompt {
		clear(p.pending) // or reading from here would differ from reading on
	}
	p.events = append(p.events, e)
}

func (p *parser) user(rec *record, base Event) {
	results := false
	for _, b := range rec.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		results = true
		if waiting, ok := p.pending[b.CallID]; ok {
			delete(p.pending, b.CallID)
			waiting.call.finish(b, rec.Result)
			e := base
			e.Kind, e.ID, e.Dir, e.Call = Tool, b.CallID, waiting.dir, waiting.call
			p.events = append(p.events, e)
		}
	}
	switch text := joinText(rec.Message.Content); {
	case results, rec.Sidechain:
	case rec.Compact, strings.HasPrefix(text, "This session is being continued from a previous conversation"):
		p.say(base, Compaction, text)
	case !rec.Meta && rec.Origin.person():
		p.say(base, Prompt, Typed(text))
	}
}

func (p *parser) assistant(rec *record, base Event) {
	text := joinText(rec.Message.Content)
	if !rec.Sidechain && !rec.APIError && rec.Message.Model != "<synthetic>" && !clientError(text) {
		p.say(base, Reply, withoutTags(text, injectedTag))
	}
	for _, b := range rec.Message.Content {
		if b.Type == "tool_use" && len(p.pending) < maxPending {
			call := &Call{Name: b.Name}
			Decode(b.Input, &call.Input)
			p.pending[b.ID] = pendingCall{call, rec.Cwd}
		}
	}
}

// clientError recognises failures that older clients wrote as Claude's words.
func clientError(text string) bool {
	return hasPrefix(text, "API Error", "Claude AI usage limit reached", "Credit balance is too low", "Invalid API key", "Prompt is too long", "You've hit your limit")
}

// textOf reads content that is either a string or a list of blocks.
func textOf(content json.RawMessage) string {
	if len(content) > 0 && content[0] == '[' {
		var blocks []block
		Decode(content, &blocks)
		return joinText(blocks)
	}
	var text string
	Decode(content, &text)
	return text
}

func joinText(blocks []block) string {
	var parts []string
	for _, b := range blocks {
		if b.Type == "text" {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

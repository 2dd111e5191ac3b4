package claude

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
)

// parser turns records into events, pairing tool calls with their results.
type parser struct {
	transcript *agent.Transcript
	// session is the file's name, for the records that name none.
	session string
	// namesSpeakers says that the client records who sent each prompt, so that one without a name is not the user's.
	namesSpeakers bool
	pending       map[string]*toolUse
	queue         queue

	// base is what all events of the current record share.
	base   agent.Event
	events []agent.Event
	// ended are the subagents whose end the current record reports.
	ended []string
}

// newParser dates records by at until one has a time of its own.
func newParser(t *agent.Transcript, at time.Time) *parser {
	session := strings.TrimSuffix(filepath.Base(t.Path), ".jsonl")
	return &parser{transcript: t, session: session, base: agent.Event{At: at}, pending: map[string]*toolUse{}}
}

// parse returns a record's events, which are valid until the next call.
func (p *parser) parse(rec *record, line agent.Line) []agent.Event {
	p.begin(rec, line.Offset)
	switch {
	case rec.Type == "user":
		p.user(rec, p.textOf(rec, line))
	case rec.Type == "assistant":
		p.assistant(rec, p.textOf(rec, line))
	case rec.Sidechain:
	case rec.Type == "system" && rec.Subtype == "away_summary":
		recap, _, _ := strings.Cut(agent.TextOf(rec.Content), "(disable recaps")
		p.say(agent.Recap, withoutClientTags(recap))
	case rec.Attachment.Type == "queued_command":
		p.attached(rec)
	case rec.Attachment.File != "" && rec.Attachment.Type != "opened_file_in_ide": // which has only the name
		p.shown(&agent.Call{Paths: []string{rec.Attachment.File}})
	case rec.Type == "queue-operation":
		p.queue.follow(rec, p.base)
	case rec.Type == "ai-title":
		p.aside(agent.Title, rec.Title)
	case rec.Type == "custom-title":
		p.base.Chosen = true
		p.aside(agent.Title, rec.CustomTitle)
	case rec.Type == "pr-link":
		p.aside(agent.PullRequest, rec.PullRequest)
	case rec.Message.Role != "", rec.Message.Content != nil:
		p.transcript.NoteOddType(rec.Type)
	}
	return p.events
}

func (p *parser) begin(rec *record, offset int64) {
	at := p.transcript.TimeOf(rec.Timestamp, p.base.At)
	p.events = p.events[:0]
	p.ended = nil
	p.base = agent.Event{ID: rec.UUID, At: at, Session: cmp.Or(rec.SessionID, p.session), Dir: rec.Cwd, Offset: offset}
	if rec.Branch != "HEAD" {
		p.base.Branch = rec.Branch
	}
}

// textOf is what a message says. Its content is a list of blocks, or else one string.
func (p *parser) textOf(rec *record, line agent.Line) string {
	if rec.Message.Content == nil {
		var plain struct{ Message struct{ Content string } }
		agent.Decode(line.Text, &plain)
		return plain.Message.Content
	}
	var parts []string
	for _, b := range rec.Message.Content {
		if b.Type == "text" {
			parts = append(parts, b.Text)
		} else if b.misread() {
			p.transcript.NoteOddType(b.Type)
		}
	}
	return strings.Join(parts, "\n")
}

// add yields an event, and gives it an id if its record has none.
func (p *parser) add(e agent.Event) {
	if e.ID == "" {
		e.ID = memory.NewID(e.Session, e.At.String(), e.Text)
	}
	p.events = append(p.events, e)
}

// say yields a message of the conversation, unless it is empty.
func (p *parser) say(kind agent.Kind, text string) {
	e := p.base
	e.Kind = kind
	e.Text = strings.TrimSpace(text)
	if e.Text != "" {
		p.add(e)
	}
}

func (p *parser) aside(kind agent.Kind, text string) {
	e := p.base
	e.Kind = kind
	e.Text = strings.TrimSpace(text)
	e.Aside = true
	p.add(e)
}

// shown yields a file or a command's output that the user had the client put before Claude.
func (p *parser) shown(call *agent.Call) {
	p.aside(agent.Notice, "")
	p.events[len(p.events)-1].Call = call
}

func (p *parser) user(rec *record, text string) {
	results := false
	for _, b := range rec.Message.Content {
		if b.Type == "tool_result" {
			results = true
			p.result(b, rec.Result)
		}
	}
	if results || rec.Sidechain {
		return
	}
	if rec.Compact || strings.HasPrefix(text, "This session is being continued from a previous conversation") {
		p.base.Kind = agent.Compaction
		p.base.Text = stateOfWork(strings.TrimSpace(withoutClientTags(text)))
		p.add(p.base)
		return
	}
	p.notifications(text)
	command, output := agent.Inside(text, "bash-input"), agent.Inside(text, "bash-stdout")
	if command+output != "" {
		p.shown(&agent.Call{Asked: agent.Command, Command: command, Output: output})
	}
	selectedFrom, _, _ := strings.Cut(agent.Inside(text, "ide_selection"), "\n")
	if selectedFrom != "" {
		p.shown(&agent.Call{Arguments: []string{selectedFrom}})
	}
	p.namesSpeakers = p.namesSpeakers || rec.TurnOrigin != ""
	if rec.Meta || rec.Origin.other() {
		p.queue.recorded(text) // a scheduled prompt goes through the queue too
		if rec.TurnOrigin != "" {
			p.aside(agent.Notice, text)
		}
		return
	}
	if strings.HasPrefix(text, interruptionMark) {
		p.aside(agent.Interruption, "")
	}
	p.queue.sent = nil // this record is what was sent
	p.base.Headless = rec.headless()
	p.prompt(p.base, text)
}

// prompt yields what a person put into a message, if anything.
func (p *parser) prompt(e agent.Event, message string) {
	e.Kind = agent.Prompt
	e.Text, e.Pasted = Typed(message)
	if e.Text == "" && e.Pasted == "" {
		return
	}
	plan, ok := planIn(e.Text)
	if ok {
		e.Kind = agent.Plan
		_, place, _ := strings.Cut(e.Text, "read the full transcript at: ")
		e.PlannedIn, _, _ = strings.Cut(place, "\n")
		e.Text = plan
	}
	if !e.Aside {
		clear(p.pending) // or reading from here would differ from reading on
	}
	p.add(e)
}

// attached reads what was put before Claude in the middle of a turn.
func (p *parser) attached(rec *record) {
	a := rec.Attachment
	text := agent.TextOf(a.Prompt)
	p.queue.recorded(text)
	p.notifications(text)
	if (a.Mode == "" || a.Mode == "prompt") && !a.Meta && !a.Origin.other() {
		p.base.Headless = a.Origin.Kind != human && (p.namesSpeakers || rec.headless())
		p.base.Queued = true
		p.prompt(p.base, text)
	}
}

// notifications yields the ends of background work that a message announces.
func (p *parser) notifications(message string) {
	for _, notification := range strings.Split(message, "<"+notificationTag+">")[1:] {
		p.ended = append(p.ended, agent.Inside(notification, "task-id"))
		report := agent.Inside(notification, "result")
		if report != "" {
			p.aside(agent.Report, withoutClientTags(report))
		} else {
			p.aside(agent.Notice, "")
		}
	}
}

func (p *parser) assistant(rec *record, text string) {
	if !rec.Sidechain && !p.namesSpeakers { // such a client gives each prompt that it sends a record
		for _, queued := range p.queue.drain() {
			queued.Headless = rec.headless()
			p.prompt(queued, queued.Text)
		}
	}
	if !rec.Sidechain && !rec.APIError && rec.Message.Model != "<synthetic>" && !clientError(text) {
		p.say(agent.Reply, withoutClientTags(text))
	}
	for _, b := range rec.Message.Content {
		if b.Type == "tool_use" && len(p.pending) < agent.MaxPending {
			use := readToolUse(b.Name, b.Input)
			use.dir = rec.Cwd
			p.pending[b.ID] = use
		}
	}
}

func (p *parser) result(b block, r result) {
	use, ok := p.pending[b.CallID]
	if !ok {
		return
	}
	delete(p.pending, b.CallID)
	e := p.base
	e.ID = b.CallID
	e.Dir = use.dir
	e.Call = &use.Call
	e.Kind, e.Text = use.finish(b, r)
	if r.Subagent != "" && !use.Unfinished {
		p.ended = append(p.ended, r.Subagent)
	}
	p.events = append(p.events, e)
}

// clientError recognises failures that older clients wrote as Claude's words.
func clientError(text string) bool {
	return agent.HasPrefix(text, "API Error", "Claude AI usage limit reached", "Credit balance is too low", "Invalid API key",
		"Prompt is too long", "You've hit your limit")
}

// stateOfWork takes from a compaction summary the section on the work in hand.
// The rest retells turns that are learned anyway.
func stateOfWork(summary string) string {
	for _, heading := range []string{"Current Work", "Primary Request and Intent"} {
		at := strings.LastIndex(summary, heading)
		if at < 0 {
			continue
		}
		var section strings.Builder
		rest := strings.TrimLeft(summary[at+len(heading):], ":*") // the heading's own emphasis
		for row := range strings.Lines(strings.TrimLeft(rest, " ")) {
			number, _, _ := strings.Cut(row, ". ")
			if len(number) == 1 && section.Len() > 0 || agent.HasPrefix(row, "# ", "##") {
				break
			}
			section.WriteString(row)
		}
		return section.String()
	}
	_, rest, _ := strings.Cut(summary, "\n")
	return strings.TrimPrefix(strings.TrimSpace(rest), "Summary:")
}

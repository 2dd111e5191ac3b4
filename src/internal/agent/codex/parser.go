package codex

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
)

// uuidLength tells a turn's id that is the same in every copy from the counter that early versions wrote.
const uuidLength = 36

// parser turns records into events.
type parser struct {
	agent.Script
	header     header
	transcript *agent.Transcript
	// rereading says that the records are read only to find what was taken back.
	rereading bool
	// prompts are the offsets of the prompts that have been read and are still in the conversation.
	prompts []int64
	// end is the offset from which a later revert took the records back.
	end int64
	// leftOut says that a reverted or imported record has been passed over.
	leftOut bool

	// turn is the one that is running, if the client said that it began.
	turn turn
	// said is the last message. The client writes most of them twice.
	said string
	calls
}

type turn struct {
	id, trigger    string
	offset         int64
	open, prompted bool
	// announced says that its prompt came as an event. Until it has, sent is the last that went to the model, at sentAt.
	announced bool
	sent      string
	sentAt    agent.Event
}

// imported reports whether the turn is a copy of another agent's, which is learned from that one's own transcript.
func (t turn) imported() bool { return strings.HasPrefix(t.id, "external-import-turn-") }

func newParser(t *agent.Transcript, h header) *parser {
	p := &parser{header: h, transcript: t, end: math.MaxInt64, calls: newCalls()}
	p.Subagent = h.ofSubagent()
	p.Now = agent.Event{Session: h.session(), At: agent.TimeOf(h.Timestamp, t.Written), Dir: h.Cwd, Branch: h.Git.Branch}
	return p
}

func (p *parser) parse(rec *record, offset int64) {
	p.Now.At = p.transcript.TimeOf(rec.Timestamp, p.Now.At)
	p.Now.Offset = offset
	it := &rec.Payload.item
	if it.Type == "item_completed" {
		it = &rec.Payload.Item
	}
	kind := cmp.Or(it.Type, rec.Type)
	if offset >= p.end || p.turn.imported() && kind != "task_started" {
		p.leaveOut()
		return
	}
	fromModel := rec.Type == "response_item" && (it.Role == "" || it.Role == "assistant")
	if fromModel || slices.Contains([]string{"agent_message", "AgentMessage", "task_complete", "turn_aborted"}, kind) {
		p.promptFromSent()
	}
	switch kind {
	case "session_meta":
		if offset == 0 && p.header.Mode == "paginated" && !p.rereading {
			p.Undo(revertedBy(p.transcript.Path, p.header))
			p.EndRewind("")
		}
	case "task_started", "turn_started":
		p.turn = turn{id: it.Turn, trigger: it.Attribution.Trigger, offset: offset, open: true}
		p.said = ""
	case "task_complete", "turn_complete":
		p.turn = turn{}
	case "turn_aborted":
		p.turn = turn{}
		p.say(agent.Interruption, "")
	case "turn_context":
		p.Now.Dir = cmp.Or(it.Cwd, p.Now.Dir)
	case "user_message", "UserMessage":
		p.turn.announced = true
		p.prompt(it.Message + agent.TextOf(it.Content))
	case "agent_message", "AgentMessage", "Plan":
		if rec.Type == "event_msg" { // any other is from one agent to another
			p.reply(it.Message + it.Text + agent.TextOf(it.Content))
		}
	case "message":
		// Where the client tells of each message in an event, one that only the model wrote is its summary for a compaction.
		toldInEvents := p.turn.announced || p.turn.open && !p.turn.prompted
		if it.Role == "assistant" && !toldInEvents {
			p.reply(agent.TextOf(it.Content))
		} else if it.Role == "user" && !p.turn.announced && it.fromUser() {
			p.turn.sent = agent.TextOf(it.Content)
			p.turn.sentAt = p.Now
		}
	case "compacted":
		_, summary, _ := strings.Cut(it.Message, "\n") // the first line introduces it to the model
		p.say(agent.Compaction, summary)
	case "thread_name_updated":
		p.say(agent.Title, it.Title)
	case "thread_rolled_back":
		p.rollBack(it.Undone)
	default:
		if !p.copied(rec.Ordinal) {
			p.tool(it)
		}
	}
}

// copied reports whether a subagent's record repeats its parent's. Ids begin with the time at which they were made.
func (p *parser) copied(ordinal int) bool {
	if !p.Subagent {
		return false
	}
	if p.header.OwnFrom > 0 {
		return ordinal < p.header.OwnFrom
	}
	return len(p.turn.id) == uuidLength && len(p.header.ID) == uuidLength && p.turn.id < p.header.ID
}

// id names a message, which has no id of its own, in a way that a fork's copy shares.
func (p *parser) id(text string) string {
	if len(p.turn.id) == uuidLength {
		return memory.NewID(p.turn.id, text)
	}
	return p.ID(p.Now.At.String() + text)
}

func (p *parser) say(kind agent.Kind, text string) { p.Say(kind, p.id(text), text) }

func (p *parser) reply(text string) {
	text = strings.TrimSpace(agent.WithoutTags(text, "oai-mem-citation", "proposed_plan"))
	if text != p.said {
		p.said = text
		p.say(agent.Reply, text)
	}
}

// leaveOut passes over a record. One event shows that the file was understood, though nothing may be left of it.
func (p *parser) leaveOut() {
	if !p.leftOut {
		e := p.Now
		e.Kind = agent.Notice
		e.Aside = true
		p.Events = append(p.Events, e)
	}
	p.leftOut = true
}

// promptFromSent takes a prompt from what the model was sent, once the model has answered and no event has told of one.
func (p *parser) promptFromSent() {
	if p.turn.sent == "" || p.turn.announced {
		return
	}
	now := p.Now
	p.Now = p.turn.sentAt
	p.prompt(p.turn.sent)
	p.Now = now
	p.turn.sent = ""
}

func (p *parser) prompt(message string) {
	e := agent.Event{Kind: agent.Prompt, ID: p.id(message), Queued: p.turn.prompted, Headless: p.header.headless(p.turn.trigger)}
	e.Text, e.Pasted = typed(message)
	if e.Text+e.Pasted == "" || p.turn.prompted && message == p.said {
		return
	}
	p.said = message
	plan, approved := strings.CutPrefix(e.Text, "PLEASE IMPLEMENT THIS PLAN:")
	if approved {
		e.Kind = agent.Plan
		e.Text = plan
	}
	if !e.Queued {
		if p.turn.open { // reading again must begin with the turn's id
			p.Now.Offset = p.turn.offset
		}
		p.prompts = append(p.prompts, p.Now.Offset)
		p.calls = newCalls() // or reading from here would differ from reading on
	}
	p.turn.prompted = p.turn.open
	p.Prompt(e)
	_, active, _ := strings.Cut(message, "\n## Active file: ")
	if file, rest, _ := strings.Cut(active, "\n"); strings.Contains(rest, "## Active selection of the file:") {
		p.Shown(e.ID, &agent.Call{Paths: []string{file}})
	}
}

// rollBack takes the last turns out of the conversation. They may lie before the place where reading began.
func (p *parser) rollBack(turns int) {
	turns = max(turns, 0)
	if p.rereading {
		p.prompts = p.prompts[:max(0, len(p.prompts)-turns)]
		return
	}
	standing := reread(p.transcript.Between(0, p.Now.Offset), p.header, false).prompts
	if turns > 0 && len(standing) > 0 {
		first := standing[max(0, len(standing)-turns)]
		p.Undo(reread(p.transcript.Between(first, p.Now.Offset), p.header, true).Events)
	}
}

// reread parses records that may have been taken back. Any that cannot be read are only not undone.
func reread(t *agent.Transcript, h header, keepEvents bool) *parser {
	p := newParser(t, h)
	p.rereading = true
	for line, rec := range agent.Records[record](t) {
		if !keepEvents {
			p.Events = nil
		}
		p.parse(rec, line.Offset)
	}
	return p
}

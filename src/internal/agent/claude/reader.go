package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/textfile"
)

// reader adds to each record's own events those that it brings to light: a rewind, and the calls of subagents.
type reader struct {
	*agent.Transcript
	parser *parser
	chain  *chain
	// partial says that reading did not begin at the top, and that the chain still lacks what came before.
	partial bool
	// subagents is nil until the first events have been read.
	subagents *subagents
	// last is the offset of the last record that had events.
	last int64
}

// Head reads only as far as the first record that names its folder.
func (Code) Head(path string) (agent.Head, error) {
	t, err := agent.Open(path, agent.Position{})
	if err != nil {
		return agent.Head{}, err
	}
	defer t.Close()
	head := agent.Head{At: t.Written, Parent: parentOf(path)}
	for _, rec := range agent.Records[record](t) {
		head.At = agent.TimeOf(rec.Timestamp, head.At)
		if rec.Cwd != "" {
			head.Dir = strings.Clone(rec.Cwd)
			return head, nil
		}
	}
	return head, cmp.Or(t.Err, whyUnreadable(path))
}

// Read yields the events of each record that has any, and last those of the subagents that are left.
func (Code) Read(t *agent.Transcript, yield func([]agent.Event) bool) error {
	r := &reader{Transcript: t, parser: newParser(t, t.Written), chain: newChain(), partial: t.From.Resume > 0}
	for line, rec := range agent.Records[record](t) {
		events := r.parser.parse(rec, line)
		rewind, err := r.follow(rec, events, line.Offset)
		if err != nil {
			return err
		}
		if len(events) == 0 {
			continue
		}
		if !yield(r.subagentsBefore(events)) || !yield(rewind) || !yield(events) {
			return nil
		}
		r.last = line.Offset
	}
	if t.Err != nil {
		return t.Err
	}
	if r.subagents == nil {
		return whyUnreadable(t.Path)
	}
	yield(subagentCalls(r.subagents.begun(time.Time{}), r.last))
	return nil
}

// subagentsBefore reads the subagents whose work comes before the current record's events.
func (r *reader) subagentsBefore(events []agent.Event) []agent.Event {
	var paths []string
	switch {
	case r.subagents == nil && r.From.Resume > 0:
		r.subagents = findSubagents(r.Path, events[0].At)
	case r.subagents == nil:
		r.subagents = findSubagents(r.Path, time.Time{})
	case slices.ContainsFunc(events, isPrompt):
		paths = r.subagents.begun(events[0].At)
	}
	for _, id := range r.parser.ended {
		paths = append(paths, r.subagents.named(id)...)
	}
	return subagentCalls(paths, r.last)
}

// isPrompt reports whether an event is a message that the user sent to an idle client.
func isPrompt(e agent.Event) bool {
	return (e.Kind == agent.Prompt || e.Kind == agent.Plan) && e.Call == nil && !e.Queued
}

// follow puts the current record on the chain, and returns the rewind that it shows, if any.
func (r *reader) follow(rec *record, events []agent.Event, offset int64) ([]agent.Event, error) {
	prompt := slices.IndexFunc(events, isPrompt)
	if prompt >= 0 && r.partial && !r.chain.continues(rec) {
		if err := r.completeChain(offset); err != nil {
			return nil, err
		}
	}
	abandoned, rewound := r.chain.add(rec, offset, prompt >= 0)
	if !rewound {
		return nil, nil
	}
	next := events[prompt]
	rewind := agent.Event{Kind: agent.Rewind, ID: next.ID, At: next.At, Session: next.Session, Offset: offset, Aside: true}
	err := r.reread(abandoned, offset, func(p *parser, _ *record, _ int64) {
		for _, id := range p.ended {
			rewind.Undone = append(rewind.Undone, subagentCalls(r.subagents.named(id), offset)...)
		}
		rewind.Undone = append(rewind.Undone, p.events...)
	})
	return []agent.Event{rewind}, err
}

// completeChain follows the file from its top, since a rewind may reach back past where reading began.
func (r *reader) completeChain(end int64) error {
	r.chain = newChain()
	r.partial = false
	return r.reread(0, end, func(p *parser, rec *record, offset int64) {
		r.chain.add(rec, offset, slices.ContainsFunc(p.events, isPrompt))
	})
}

// reread parses the records between two offsets once more, and visits each.
func (r *reader) reread(start, end int64, visit func(p *parser, rec *record, offset int64)) error {
	part := r.Between(start, end)
	p := newParser(part, r.parser.base.At)
	for line, rec := range agent.Records[record](part) {
		p.parse(rec, line)
		visit(p, rec, line.Offset)
	}
	return part.Err
}

// sniffed is how much of a file is looked at to say what it is.
const sniffed = 256 << 10

// whyUnreadable explains a file that yielded nothing. It returns nil if there
// is no cause to name: a session in which nothing was said yields nothing too.
func whyUnreadable(path string) error {
	content, err := textfile.Start(path, sniffed)
	if err != nil {
		return err
	}
	why := describe(string(content))
	if why != "" {
		return &agent.UnreadableError{Path: path, Why: why}
	}
	return nil
}

func describe(start string) string {
	if agent.HasPrefix(start, "\xff\xfe", "\xfe\xff", "{\x00") {
		return "it is saved as UTF-16; save it as UTF-8 and try again"
	}
	firstLine, _, _ := strings.Cut(start, "\n")
	if strings.Contains(firstLine, "}\r{") {
		return "its lines end in CR alone; save it with LF or CRLF line ends and try again"
	}
	if isForeign(start) {
		return agent.UnknownFormat
	}
	return ""
}

// isForeign reports whether a file opens with JSON, but has nothing that the client's records have.
func isForeign(start string) bool {
	has := func(word string) bool { return strings.Contains(start, `"`+word+`"`) }
	spoken := has("type") && has("message") && (has("user") || has("assistant"))
	numbered := has("type") && slices.ContainsFunc([]string{"sessionId", "uuid", "leafUuid", "messageId"}, has)
	return !spoken && !numbered && len(agent.ReadOpening(strings.NewReader(start))) > 0
}

// Writes claims no transcript: the client's records have no one shape, so it gets those that no other adapter claims.
func (Code) Writes(agent.Opening) bool { return false }

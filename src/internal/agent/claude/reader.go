package claude

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/textfile"
)

// headAhead is the size of a reader's buffer when only the start is wanted.
const headAhead = 8 << 10

// reader is the agent.Transcript of one session.
type reader struct {
	*agent.Lines
	path   string
	parser *parser
	record record
	chain  *chain
	// resumed says that reading did not begin at the top, and partial that the chain still lacks what came before.
	resumed, partial bool
	// subagents is nil until the first events have been read.
	subagents *subagents
	// last is the offset of the last record that had events.
	last int64
}

// Open starts reading at a saved position, or from the top if the file no longer holds what was read before.
func (Code) Open(path string, from agent.Position) (agent.Transcript, error) {
	r, err := open(path, from, agent.ReadAhead)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func open(path string, from agent.Position, buffer int64) (*reader, error) {
	lines, err := agent.OpenLines(path, from, buffer)
	if err != nil {
		return nil, err
	}
	r := &reader{Lines: lines, path: path, chain: newChain()}
	r.parser = newParser(strings.TrimSuffix(filepath.Base(path), ".jsonl"), lines.Written.UTC().Truncate(time.Second))
	r.resumed = lines.Position().Resume > 0
	r.partial = r.resumed
	return r, nil
}

// Head reads only as far as the first record that names its folder.
func (Code) Head(path string) (agent.Head, error) {
	r, err := open(path, agent.Position{}, headAhead)
	if err != nil {
		return agent.Head{}, err
	}
	defer r.Close()
	for r.parser.firstDir == "" {
		offset, err := r.Read(r.record.read)
		if errors.Is(err, io.EOF) {
			if err := whyUnreadable(path); err != nil {
				return agent.Head{}, err
			}
			break
		}
		if err != nil {
			return agent.Head{}, err
		}
		r.parser.begin(&r.record, offset)
	}
	return agent.Head{Dir: r.parser.firstDir, At: r.parser.at, Parent: parentOf(path)}, nil
}

// Next returns the events of the next record that has any, after those that it brings to light.
func (r *reader) Next() ([]agent.Event, error) {
	for {
		offset, err := r.Read(r.record.read)
		if errors.Is(err, io.EOF) {
			return r.rest()
		}
		if err != nil {
			return nil, err
		}
		r.parser.at = r.TimeOf(r.record.Timestamp, r.parser.at)
		events := r.parser.parse(&r.record, offset)
		rewind, err := r.follow(events, offset)
		if err != nil {
			return nil, err
		}
		if len(events) == 0 {
			continue
		}
		before := append(r.subagentsBefore(events), rewind...)
		r.last = offset
		if len(before) > 0 {
			return append(before, events...), nil
		}
		return events, nil
	}
}

// rest is what is left once the file has been read.
func (r *reader) rest() ([]agent.Event, error) {
	if r.subagents != nil {
		calls := subagentCalls(r.subagents.begun(time.Time{}), r.last)
		if len(calls) > 0 {
			return calls, nil
		}
	} else if err := whyUnreadable(r.path); err != nil {
		return nil, err
	}
	return nil, io.EOF
}

// subagentsBefore reads the subagents whose work comes before the current record's events.
func (r *reader) subagentsBefore(events []agent.Event) []agent.Event {
	var paths []string
	switch {
	case r.subagents == nil && r.resumed:
		r.subagents = findSubagents(r.path, events[0].At)
	case r.subagents == nil:
		r.subagents = findSubagents(r.path, time.Time{})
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
func (r *reader) follow(events []agent.Event, offset int64) ([]agent.Event, error) {
	prompt := slices.IndexFunc(events, isPrompt)
	if prompt >= 0 && r.partial && !r.chain.continues(&r.record) {
		if err := r.completeChain(offset); err != nil {
			return nil, err
		}
	}
	abandoned, rewound := r.chain.add(&r.record, offset, prompt >= 0)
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
	p := newParser(r.parser.session, r.parser.at)
	var rec record
	return r.Between(start, end).All(func(line []byte, offset int64) bool {
		sound := rec.read(line)
		if sound {
			p.parse(&rec, offset)
			visit(p, &rec, offset)
		}
		return sound
	})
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

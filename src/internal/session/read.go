package session

import (
	"fmt"
	"slices"

	"carryover/src/internal/agent"
)

// Source is a transcript to read from a position. Learning, search and the keeper all read through it.
type Source struct {
	Reducer *Reducer
	Adapter agent.Adapter
	Path    string
	From    agent.Position
	// SecretPlaces are the places in the transcript that earlier readings found to hold secrets.
	SecretPlaces []Place
	// LastReply is the reply with which the last turn ended, in case the client has not written it down yet.
	LastReply string

	// heirs are the transcripts whose plans led to reading this one.
	heirs []string
}

// Reader streams the steps of a transcript.
type Reader struct {
	*agent.Transcript
	source Source
	// lastTurn is the offset of the turn that may yet grow.
	lastTurn int64
}

// Open opens the transcript, and first collects the secrets that come before the position.
func (s Source) Open() (*Reader, error) {
	transcript, err := agent.Open(s.Path, s.From)
	if err != nil {
		return nil, err
	}
	start := transcript.From.Resume
	for _, place := range s.SecretPlaces {
		if place.From >= start {
			continue
		}
		if place.Exposes {
			s.Reducer.expose(place)
		} else if err := s.collectSecrets(place); err != nil {
			transcript.Close()
			return nil, fmt.Errorf("read an earlier prompt again: %w", err)
		}
	}
	return &Reader{Transcript: transcript, source: s, lastTurn: start}, nil
}

func (s Source) collectSecrets(place Place) error {
	from := s.From
	from.Resume = place.From
	for e, err := range agent.Events(s.Adapter, s.Path, from) {
		if err != nil {
			return err
		}
		s.Reducer.Secrets.Collect(e)
		if e.Offset > place.To && !e.Aside {
			break
		}
	}
	return nil
}

// Position is how far reading has got. Its Resume is the start of the last turn.
func (r *Reader) Position() agent.Position {
	position := r.Transcript.Position()
	position.Resume = r.lastTurn
	return position
}

// Steps yields each event with its step. Check Err after the loop.
func (r *Reader) Steps(yield func(agent.Event, Step) bool) {
	var last agent.Event // of the conversation's own
	for e := range r.Events(r.source.Adapter) {
		r.source.inheritExposure(e)
		step := r.source.Reducer.Reduce(e)
		if step.Opens || step.Kind == agent.Rewind {
			r.lastTurn = step.Offset
		}
		if !e.Aside {
			last = e
		}
		if !yield(e, step) {
			return
		}
	}
	if r.source.LastReply != "" && awaitsReply(last.Kind) {
		reply := agent.Event{Kind: agent.Reply, Aside: true, At: last.At, Session: last.Session, Text: r.source.LastReply}
		yield(reply, r.source.Reducer.Reduce(reply))
	}
}

// awaitsReply reports whether a transcript that ends with such an event ends in the middle of a turn.
func awaitsReply(last agent.Kind) bool {
	return last != 0 && last != agent.Reply && last != agent.Recap && last != agent.Compaction
}

// Stretch is a part of a transcript, as turns with their messages. What the user rewound is left out.
type Stretch struct {
	Turns []*Turn
	// Start is where reading began, which is the top if the file was replaced. End is where it stopped.
	Start, End int64
	// RewoundEarlier says that the user went back to before Start.
	RewoundEarlier bool

	current *Turn
}

// Turns reads up to the first step at which stop says so, or to the end.
func (s Source) Turns(stop func(Step) bool) (Stretch, error) {
	r, err := s.Open()
	if err != nil {
		return Stretch{}, err
	}
	defer r.Close()
	stretch := Stretch{Start: r.lastTurn}
	for e, step := range r.Steps {
		if stop(step) {
			stretch.End = step.Offset
			return stretch, nil
		}
		stretch.add(s.Reducer, e, step)
	}
	stretch.End = r.Position().End
	return stretch, r.Err
}

func (s *Stretch) add(reducer *Reducer, e agent.Event, step Step) {
	switch {
	case step.Kind == agent.Rewind:
		s.rewind(step.Undone)
		return
	case step.OfSession():
		return
	case step.StartsAfter(s.current):
		s.current = NewTurn(step)
		s.Turns = append(s.Turns, s.current)
	case s.current == nil:
		return
	}
	s.current.addMessages(reducer, e, s.current.Add(step))
}

func (s *Stretch) rewind(undone []Step) {
	gone := map[string]bool{}
	for _, step := range undone {
		gone[step.ID] = true
		s.RewoundEarlier = s.RewoundEarlier || step.Offset < s.Start
	}
	s.current = nil
	s.Turns = slices.DeleteFunc(s.Turns, func(t *Turn) bool { return gone[t.ID] })
	for _, t := range s.Turns {
		t.Messages = slices.DeleteFunc(t.Messages, func(m Message) bool { return gone[m.ID] })
	}
}

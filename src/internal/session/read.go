package session

import (
	"errors"
	"fmt"
	"io"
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
}

// Reader streams the steps of a transcript.
type Reader struct {
	agent.Transcript
	source Source
	// lastTurn is the offset of the turn that may yet grow.
	lastTurn int64
	// last is the latest of the conversation's own events.
	last agent.Event
}

// Open opens the transcript, and first collects the secrets that come before the position.
func (s Source) Open() (*Reader, error) {
	transcript, err := s.Adapter.Open(s.Path, s.From)
	if err != nil {
		return nil, err
	}
	start := transcript.Position().Resume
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
	transcript, err := s.Adapter.Open(s.Path, from)
	if err != nil {
		return err
	}
	defer transcript.Close()
	for e, err := range agent.Events(transcript) {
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

// next visits the events of the next record that has any, each with its step. It reports whether there is more to read.
func (r *Reader) next(visit func(agent.Event, Step)) (more bool, err error) {
	events, err := r.Next()
	ended := errors.Is(err, io.EOF)
	if err != nil && !ended {
		return false, err
	}
	if ended && r.source.LastReply != "" && awaitsReply(r.last.Kind) {
		events = []agent.Event{{Kind: agent.Reply, Aside: true, At: r.last.At, Session: r.last.Session, Text: r.source.LastReply}}
	}
	for _, e := range events {
		step := r.source.Reducer.Reduce(e)
		if step.Opens || step.Kind == agent.Rewind {
			r.lastTurn = step.Offset
		}
		if !e.Aside {
			r.last = e
		}
		visit(e, step)
	}
	return !ended, nil
}

// awaitsReply reports whether a transcript that ends with such an event ends in the middle of a turn.
func awaitsReply(last agent.Kind) bool {
	return last != 0 && last != agent.Reply && last != agent.Recap && last != agent.Compaction
}

// Steps reads about so many steps, each with what it shows of mistakes. Learning takes a transcript
// in this way, since a turn may be larger than memory.
func (r *Reader) Steps(count int) (steps []Step, more bool, err error) {
	for more = true; more && len(steps) < count; {
		more, err = r.next(func(e agent.Event, step Step) {
			step.Attempt = r.source.Reducer.Attempt(e, step)
			steps = append(steps, step)
		})
	}
	return steps, more, err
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
	stopped := false
	for more := true; more && !stopped; {
		more, err = r.next(func(e agent.Event, step Step) {
			switch {
			case stopped:
			case stop(step):
				stopped = true
				stretch.End = step.Offset
			default:
				stretch.add(s.Reducer, e, step)
			}
		})
	}
	if !stopped {
		stretch.End = r.Position().End
	}
	return stretch, err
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

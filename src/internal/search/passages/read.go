package passages

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/session"
)

// A turn is a prompt and all that was said until the next, as a transcript has it.
type turn struct {
	*session.Turn
	messages []message
}

type message struct {
	id       string
	offset   int64
	passages []memory.Passage
}

// A reading is what part of a transcript holds.
type reading struct {
	turns []*turn
	// start is where reading began, which is the top if the file was replaced.
	start int64
	// rewoundEarlier says that the user went back to before start.
	rewoundEarlier bool
}

// read gathers turns from a source, until the first event at which stop says so.
func read(source learn.Source, stop func(step session.Step) bool) (reading, error) {
	transcript, err := source.Open()
	if err != nil {
		return reading{}, err
	}
	defer transcript.Close()
	r := reading{start: transcript.Position().Resume}
	for e, err := range agent.Events(transcript) {
		if err != nil {
			return r, err
		}
		step := source.Reducer.Reduce(e)
		if stop(step) {
			break
		}
		if e.Kind == agent.Rewind {
			r.rewind(e.Undone)
		} else {
			r.add(source.Reducer, e, step)
		}
	}
	return r, nil
}

func (r *reading) add(reducer *session.Reducer, e agent.Event, step session.Step) {
	if len(r.turns) == 0 && step.Aside {
		return
	}
	if len(r.turns) == 0 || step.Opens {
		r.turns = append(r.turns, &turn{Turn: session.NewTurn(step)})
	}
	t := r.turns[len(r.turns)-1]
	t.Add(step)
	role, text := reducer.Message(e, step)
	if text == "" || role == memory.AgentRole && t.Echoing() {
		return
	}
	passages := cut(e.ID, role, text)
	again := step.Aside && slices.ContainsFunc(t.messages, func(m message) bool { return m.passages[0].ID == passages[0].ID })
	if !again {
		t.messages = append(t.messages, message{id: e.ID, offset: e.Offset, passages: passages})
	}
}

// rewind drops the messages that the user took out of the conversation.
func (r *reading) rewind(undone []agent.Event) {
	gone := map[string]bool{}
	for _, e := range undone {
		gone[e.ID] = true
		r.rewoundEarlier = r.rewoundEarlier || e.Offset < r.start
	}
	r.turns = slices.DeleteFunc(r.turns, func(t *turn) bool { return gone[t.ID] })
	for _, t := range r.turns {
		t.messages = slices.DeleteFunc(t.messages, func(m message) bool { return gone[m.id] })
	}
}

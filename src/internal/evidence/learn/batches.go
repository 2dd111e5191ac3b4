package learn

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/session"
)

// batchSteps bounds one transaction, and so how long a hook can be kept waiting.
const batchSteps = 1024

// batch is some steps of a transcript, and what is known after them.
type batch struct {
	steps        []session.Step
	position     agent.Position
	tally        agent.Tally
	secretPlaces []session.Place
	err          error
}

// batches reads and reduces what is past the cursor. It does not touch the
// store, so it can run ahead on another core.
func (r *reading) batches(yield func(batch) bool) {
	transcript, err := r.Open()
	if err != nil {
		yield(batch{err: err})
		return
	}
	defer transcript.Close()
	if transcript.Unchanged() {
		return
	}
	resume := transcript.Position().Resume
	var steps []session.Step
	var last session.Step // of the conversation's own
	for {
		events, err := transcript.Next()
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			yield(batch{err: err})
			return
		}
		if ended && r.lastReply != "" && awaitsReply(last) {
			events = []agent.Event{{Kind: agent.Reply, Aside: true, At: last.At, Session: last.Session, Text: r.lastReply}}
		}
		for _, e := range events {
			step := r.Reducer.Reduce(e)
			steps = append(steps, step)
			if step.Opens || step.Kind == agent.Rewind {
				resume = step.Offset
			}
			if !step.Aside {
				last = step
			}
		}
		if !ended && len(steps) < batchSteps {
			continue
		}
		b := batch{steps: steps, position: transcript.Position(), tally: transcript.Tally()}
		b.position.Resume = resume
		b.secretPlaces = slices.Clone(r.Reducer.Secrets.Places)
		steps = nil
		if !yield(b) || ended {
			return
		}
	}
}

// awaitsReply reports whether a transcript that ends with the step ends in the middle of a turn.
func awaitsReply(last session.Step) bool {
	return last.Kind != 0 && last.Kind != agent.Reply && last.Kind != agent.Recap && last.Kind != agent.Compaction
}

// readAhead runs batches on another goroutine, a few ahead of their use.
func readAhead(ctx context.Context, batches iter.Seq[batch]) iter.Seq[batch] {
	ready := make(chan batch, 2)
	go func() {
		defer close(ready)
		for b := range batches {
			select {
			case ready <- b:
			case <-ctx.Done():
				return
			}
		}
	}()
	return func(yield func(batch) bool) {
		for b := range ready {
			if !yield(b) {
				return
			}
		}
	}
}

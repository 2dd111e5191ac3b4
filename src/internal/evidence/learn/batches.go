package learn

import (
	"context"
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
	// fromTop marks the first batch of a transcript that is learned anew.
	fromTop bool
	err     error
}

// batches reads and reduces what is past the cursor. It does not touch the
// store, so it can run ahead on another core.
func (r *reading) batches(yield func(batch) bool) {
	reader, err := r.Open()
	if err != nil {
		yield(batch{err: err})
		return
	}
	defer reader.Close()
	if reader.Unchanged() {
		return
	}
	b := batch{fromTop: r.revisiting || reader.Replaced}
	for e, step := range reader.Steps {
		step.Attempt = r.Reducer.Attempt(e, step)
		b.steps = append(b.steps, step)
		if len(b.steps) < batchSteps {
			continue
		}
		if !yield(r.finish(b, reader)) {
			return
		}
		b = batch{}
	}
	yield(r.finish(b, reader))
}

func (r *reading) finish(b batch, reader *session.Reader) batch {
	b.position = reader.Position()
	b.tally = reader.Tally
	b.secretPlaces = slices.Clone(r.Reducer.Secrets.Places)
	b.err = reader.Err
	return b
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

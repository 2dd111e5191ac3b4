package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/distill"
	"carryover/src/internal/model"
	"carryover/src/internal/store/calls"
)

// Estimate is what having a model read some transcripts would take.
type Estimate struct {
	Calls int
	// Bytes is the size of the digests.
	Bytes int
	// Left is how many calls the daily cap still allows.
	Left int
}

// eachProject visits planned transcripts with their projects' workspaces,
// except where the settings allow no model.
func (w *Workspace) eachProject(plan []Transcript, visit func(*Workspace, []Transcript) error) error {
	for _, group := range ByProject(plan) {
		o := w.other(group[0].Project)
		var err error
		if o.MaySave() == nil && o.Settings.Summarizer.Provider != "none" {
			err = visit(o, group)
		}
		if err := errors.Join(err, o.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Estimate counts the calls that Summarize would make, and makes none.
func (w *Workspace) Estimate(plan []Transcript) (e Estimate, err error) {
	err = w.eachProject(plan, func(o *Workspace, plan []Transcript) error {
		st, err := o.open(&o.own, false)
		counted := map[string]bool{} // a resumed session repeats the one before
		for i := 0; i < len(plan) && err == nil; i++ {
			var b backlog
			b, err = o.backlog(st, plan[i].Path, plan[i].Dir)
			b.passages = slices.DeleteFunc(b.passages, func(p distill.Passage) bool { return counted[p.Key()] })
			for piece := b.next(o.pieceTokens(), true); piece != nil; piece = b.next(o.pieceTokens(), true) {
				e.Calls, e.Bytes = e.Calls+1, e.Bytes+len(piece.String())
				for _, p := range piece {
					counted[p.Key()] = true
				}
			}
		}
		return err
	})
	left, failed := w.callsLeft()
	e.Left = left
	return e, cmp.Or(err, failed)
}

// callsLeft is how many calls today's cap still allows.
func (w *Workspace) callsLeft() (int, error) {
	use, err := w.ModelUse(true, 1)
	if len(use) == 0 {
		return w.Settings.Summarizer.DailyCalls, err
	}
	return max(0, w.Settings.Summarizer.DailyCalls-use[0].Calls), err
}

// Summarize has a model read transcripts that were imported. It stops at the
// cap or at a failure, and a later run goes on from there. progress is told of
// the calls made.
func (w *Workspace) Summarize(ctx context.Context, plan []Transcript, progress func(calls int)) (total Summarized, err error) {
	err = w.eachProject(plan, func(o *Workspace, plan []Transcript) error {
		l, err := o.learner(true)
		s := summarizer{learner: l, total: &total, asked: true}
		for i := 0; i < len(plan) && err == nil; i++ {
			before := total.Calls
			err = patiently(ctx, o.Env.Now, func() error { return s.summarize(ctx, plan[i].Path, plan[i].Dir, true) })
			progress(total.Calls - before)
		}
		if total.Kept > 0 {
			o.queueUpkeep()
		}
		return err
	})
	if err == nil && total.unusable != nil {
		next := "What was refused or garbled is not sent again"
		if model.Explain(total.unusable).TooLong {
			next = "The same command then sends what was too long again"
		}
		return total, fmt.Errorf("%s got no usable answer: %w. %s; what the rules learned is stored", Count(total.Unusable, "call"), total.unusable, next)
	}
	if err != nil {
		err = fmt.Errorf("%w. What the rules learned is stored, and the same command goes on from here", err)
	}
	return total, err
}

// patiently tries again after a failure that may pass, if the wait is short.
func patiently(ctx context.Context, now func() time.Time, try func() error) error {
	for attempt := range 2 {
		err := try()
		wait := time.Second << (2 * attempt)
		if paused, ok := errors.AsType[*calls.Wait](err); ok {
			wait = paused.Until.Sub(now())
		} else if failure, ok := errors.AsType[*model.Error](err); ok && failure.Retry {
			wait = max(wait, failure.After)
		} else {
			return err
		}
		if wait > 30*time.Second {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
	return try()
}

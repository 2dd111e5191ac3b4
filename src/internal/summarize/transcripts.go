package summarize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/learn"
	"carryover/src/internal/model"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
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
func eachProject(w *workspace.Workspace, plan []learn.Transcript, visit func(*workspace.Workspace, []learn.Transcript) error) error {
	for _, group := range learn.ByProject(plan) {
		o := w.Other(group[0].Project)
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

// WithModel returns the transcripts whose projects have a model to read them. A model that is
// named but does not work counts, so that the user hears of it.
func WithModel(ctx context.Context, w *workspace.Workspace, plan []learn.Transcript) (kept []learn.Transcript, err error) {
	err = eachProject(w, plan, func(o *workspace.Workspace, plan []learn.Transcript) error {
		if o.Settings.Summarizer.DailyCalls == 0 {
			return nil
		}
		_, err := model.Choose(ctx, o.Env, o.Settings)
		if !errors.Is(err, model.ErrNone) {
			kept = append(kept, plan...)
		}
		return nil
	})
	return kept, err
}

// EstimateCalls counts the calls that Summarize would make, and makes none.
func EstimateCalls(w *workspace.Workspace, plan []learn.Transcript) (e Estimate, err error) {
	err = eachProject(w, plan, func(o *workspace.Workspace, plan []learn.Transcript) error {
		st, err := o.Open(&o.Own, false)
		counted := map[string]bool{} // a resumed session repeats the one before
		for i := 0; i < len(plan) && err == nil; i++ {
			var b backlog
			b, err = readBacklog(o, st, plan[i].Path, plan[i].Dir)
			b.passages = slices.DeleteFunc(b.passages, func(p Passage) bool { return counted[p.Key()] })
			for piece := b.next(pieceTokens(o), true); piece != nil; piece = b.next(pieceTokens(o), true) {
				e.Calls++
				e.Bytes += len(piece.String())
				for _, p := range piece {
					counted[p.Key()] = true
				}
			}
		}
		return err
	})
	left, failed := callsLeft(w)
	e.Left = left
	return e, cmp.Or(err, failed)
}

// callsLeft is how many calls today's cap still allows.
func callsLeft(w *workspace.Workspace) (int, error) {
	use, err := ModelUse(w, true, 1)
	if len(use) == 0 {
		return w.Settings.Summarizer.DailyCalls, err
	}
	return max(0, w.Settings.Summarizer.DailyCalls-use[0].Calls), err
}

// Transcripts has a model read transcripts that were imported. It stops at the
// cap or at a failure, and a later run goes on from there. progress is told of
// the calls made.
func Transcripts(ctx context.Context, w *workspace.Workspace, plan []learn.Transcript, progress func(calls int)) (Summarized, error) {
	var total Summarized
	err := eachProject(w, plan, func(o *workspace.Workspace, plan []learn.Transcript) error {
		l, err := learn.NewLearner(o, true)
		s := summarizer{Learner: l, total: &total, asked: true}
		for i := 0; i < len(plan) && err == nil; i++ {
			before := total.Calls
			err = patiently(ctx, o.Env.Now, func() error { return s.summarize(ctx, plan[i].Path, plan[i].Dir, true) })
			progress(total.Calls - before)
		}
		if total.Kept > 0 {
			o.QueueUpkeep()
		}
		return err
	})
	if err == nil && total.unusable != nil {
		next := "What was refused or garbled is not sent again"
		if model.Explain(total.unusable).TooLong {
			next = "The same command then sends what was too long again"
		} else if model.Explain(total.unusable).Curable {
			next = "The same command then sends it again"
		}
		failed := words.Count(total.Unusable, "call")
		return total, fmt.Errorf("%s got no usable answer: %w. %s; what the rules learned is stored", failed, total.unusable, next)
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
		pause, paused := errors.AsType[*calls.Wait](err)
		switch {
		case paused:
			wait = pause.Until.Sub(now())
		case err != nil && model.Explain(err).Retry:
			wait = max(wait, model.Explain(err).After)
		default:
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

// Package summarize has a model read sessions, and keeps what their words bear out.
package summarize

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/learn"
	"carryover/src/internal/model"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// Summarized is what a model's reading came to.
type Summarized struct {
	Calls int `json:"calls"`
	// Kept and Dropped count the items that passed the check, and that failed it.
	Kept    int `json:"kept"`
	Dropped int `json:"dropped"`
	// Unusable counts the calls that got no usable answer.
	Unusable int `json:"unusable"`

	unusable error // why the last of them did not
}

// summarizer sends one project's digests to a model.
type summarizer struct {
	*learn.Learner
	provider model.Provider // chosen at the first call, since choosing can take a while
	total    *Summarized
	// asked says that the user asked for it, so no provider is an error.
	asked bool
	// context is how many tokens the server takes, once it has refused a piece and said so.
	context int
}

// summarize has a model read what is new in a transcript.
func (s *summarizer) summarize(ctx context.Context, path, dir string, final bool) error {
	// One at a time, or an import and the worker could both pay for one piece.
	lock := flock.New(filepath.Join(s.W.Env.DataDir(), "summarizer.lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("wait for the summariser's lock: %w", err)
	}
	defer lock.Close()
	err := errForgotten
	for errors.Is(err, errForgotten) { // then the transcript is read anew, without that
		err = s.readPieces(ctx, path, dir, final)
	}
	if errors.Is(err, model.ErrNone) && !s.asked {
		s.W.Log.Debug("no model summarises", "why", err)
		return nil
	}
	return err
}

func (s *summarizer) readPieces(ctx context.Context, path, dir string, final bool) error {
	b, err := readBacklog(s.W, s.St, path, dir)
	if err != nil {
		return err
	}
	// Saved now, so that a failure does not make every Stop ask again.
	if err := b.save(s.St, path, final); err != nil {
		return err
	}
	var postponed []Passage // these stay behind the cursor, for other settings
	lastWasBad := false
	for {
		piece := b.next(s.pieceTokens(), final)
		if piece == nil {
			b.passages = append(postponed, b.passages...)
			return b.save(s.St, path, final)
		}
		err := s.read(ctx, piece)
		if err == nil {
			lastWasBad = false
			continue
		}
		failure := model.Explain(err)
		if s.shrink(failure.Context) {
			b.passages = slices.Concat(piece, b.passages)
			continue
		}
		// One piece may just not suit the model. Two in a row say that the model does not suit.
		if !failure.BadAnswer || lastWasBad {
			return err
		}
		lastWasBad = true
		if failure.Curable {
			postponed = append(postponed, piece...)
		}
	}
}

func (s *summarizer) pieceTokens() int {
	return min(pieceTokens(s.W), pieceTokensWithin(s.context))
}

// shrink fits the pieces to the context that a server says it has, and reports whether that makes them smaller.
func (s *summarizer) shrink(context int) bool {
	if pieceTokensWithin(context) >= s.pieceTokens() {
		return false
	}
	s.context = context
	s.total.Unusable-- // the piece is cut anew, so nothing is lost
	if s.total.Unusable == 0 {
		s.total.unusable = nil
	}
	return true
}

// read makes one call and stores what passes the check.
func (s *summarizer) read(ctx context.Context, piece Piece) error {
	if s.provider == nil {
		provider, err := model.Choose(ctx, s.W.Env, s.W.Settings)
		if err != nil {
			return err
		}
		s.provider = provider
	}
	q, err := s.question(piece)
	if err != nil {
		return err
	}
	var found Findings
	var outcome calls.Outcome
	unaccounted := metered(s.W, s.W.Project.ID, s.provider.Name(), func() calls.Outcome {
		s.total.Calls++
		found, outcome, err = s.ask(ctx, q)
		return outcome
	})
	if unaccounted != nil || err != nil && !model.Explain(err).BadAnswer {
		return errors.Join(err, unaccounted)
	}
	s.W.Log.Info("summarised", "project", s.W.Project.ID, "model", s.provider.Name(),
		"kept", found.Kept(), "dropped", found.Dropped, "failure", outcome.Failure)
	s.total.Kept += found.Kept()
	s.total.Dropped += found.Dropped
	if err != nil {
		s.total.Unusable++
		s.total.unusable = err
		if model.Explain(err).Curable {
			return err
		}
	}
	// Any other piece that got a bad answer counts as read: asking again would cost as much and end the same.
	if err := s.Write(func() error { return s.keep(piece, found) }); err != nil {
		return fmt.Errorf("store what the model found: %w", err)
	}
	return err
}

func (s *summarizer) ask(ctx context.Context, q Question) (found Findings, outcome calls.Outcome, err error) {
	reply, err := s.provider.Ask(ctx, model.Request{System: Instructions, Prompt: q.Prompt(), Schema: AnswerSchema})
	if err == nil {
		found, err = q.Check(reply.JSON)
		if err != nil {
			err = model.BadAnswer(err.Error())
		}
	}
	outcome = outcomeOf(s.W, reply, err)
	outcome.Kept, outcome.Dropped = found.Kept(), found.Dropped
	if found.Dropped > 0 && len(found.Items) == 0 {
		outcome.Failure = fmt.Sprintf("dropped %s that no quote from the session bears out", words.Count(found.Dropped, "item"))
	}
	return found, outcome, err
}

// outcomeOf is a call as the account records it.
func outcomeOf(w *workspace.Workspace, reply model.Reply, err error) (outcome calls.Outcome) {
	outcome.Use = calls.Use{InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens, CostUSD: reply.CostUSD}
	if err != nil {
		outcome.Failure = err.Error()
		after := model.Explain(err).After
		if after > 0 {
			outcome.Pause = w.Env.Now().Add(after)
		}
	}
	return outcome
}

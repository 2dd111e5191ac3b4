// Package summarize has a model read sessions, and keeps what their words bear out.
package summarize

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
	if err == nil && final && s.provider != nil {
		err = s.consolidate(ctx)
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
	if err := s.chooseProvider(ctx); err != nil {
		return err
	}
	q, err := s.question(piece)
	if err != nil {
		return err
	}
	var found Findings
	request := model.Request{System: Instructions, Prompt: q.Prompt(), Schema: AnswerSchema}
	err = s.ask(ctx, request, func(answer []byte) (_ Verdicts, err error) {
		found, err = q.Check(answer)
		return found.Verdicts, err
	})
	if worthAskingAgain(err) {
		return err
	}
	if err := s.Write(func() error { return s.keep(piece, found) }); err != nil {
		return fmt.Errorf("store what the model found: %w", err)
	}
	return err
}

// worthAskingAgain is false for an answer so bad that asking again would cost as much and end the same.
func worthAskingAgain(err error) bool {
	return err != nil && (!model.Explain(err).BadAnswer || model.Explain(err).Curable)
}

func (s *summarizer) chooseProvider(ctx context.Context) error {
	if s.provider != nil {
		return nil
	}
	provider, err := model.Choose(ctx, s.W.Env, s.W.Settings)
	if err == nil {
		s.provider = provider
	}
	return err
}

// ask makes one call within the daily cap, has its answer checked, and accounts for both.
func (s *summarizer) ask(ctx context.Context, request model.Request, check func(answer []byte) (Verdicts, error)) (err error) {
	var verdicts Verdicts
	var outcome calls.Outcome
	unaccounted := metered(s.W, s.W.Project.ID, s.provider.Name(), func() calls.Outcome {
		s.total.Calls++
		var reply model.Reply
		reply, err = s.provider.Ask(ctx, request)
		if err == nil {
			verdicts, err = check(reply.JSON)
			if err != nil {
				err = model.BadAnswer(err.Error())
			}
		}
		outcome = outcomeOf(s.W, reply, err)
		outcome.Kept, outcome.Dropped = verdicts.Kept, verdicts.Dropped
		if verdicts.Dropped > 0 && verdicts.statements == 0 {
			outcome.Failure = fmt.Sprintf("dropped %s that no quote from the session bears out", words.Count(verdicts.Dropped, "item"))
		}
		return outcome
	})
	if unaccounted != nil {
		return unaccounted
	}
	if err != nil && !model.Explain(err).BadAnswer {
		return err
	}
	s.W.Log.Info("summarised", "project", s.W.Project.ID, "model", s.provider.Name(),
		"kept", verdicts.Kept, "dropped", verdicts.Dropped, "faults", strings.Join(verdicts.Faults, ","), "failure", outcome.Failure)
	s.total.Kept += verdicts.Kept
	s.total.Dropped += verdicts.Dropped
	if err != nil {
		s.total.Unusable++
		s.total.unusable = err
	}
	return err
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

package summarize

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/store/calls"
)

const (
	// reviewAfter is how many new memories are worth a call.
	reviewAfter = 15
	// tokensPerMemory sizes a review to a model's context.
	tokensPerMemory = 80
)

func reviewKey(id string) string { return "reviewed " + id }

// consolidate has the model merge, generalise and retire its own memories, once enough of them are new.
func (s *summarizer) consolidate(ctx context.Context) error {
	review, err := s.dueForReview()
	if err != nil {
		return fmt.Errorf("find the memories to consolidate: %w", err)
	}
	if review == nil {
		return nil
	}
	var changes []Change
	request := model.Request{System: ReviewInstructions, Prompt: review.Prompt(), Schema: ReviewSchema}
	err = s.ask(ctx, request, func(answer []byte) (verdicts Verdicts, err error) {
		changes, verdicts, err = review.Check(answer)
		return verdicts, err
	})
	_, capped := errors.AsType[*calls.Wait](err)
	if capped {
		return nil // it is still due after the next session
	}
	if worthAskingAgain(err) {
		return err
	}
	return s.Write(func() error {
		for _, change := range changes {
			if err := s.apply(change); err != nil {
				return fmt.Errorf("consolidate memories: %w", err)
			}
		}
		for _, m := range review {
			if err := s.St.MarkSummarized(reviewKey(m.ID)); err != nil {
				return fmt.Errorf("note what was consolidated: %w", err)
			}
		}
		return nil
	})
}

// dueForReview is the model's new memories, with the older ones and the user's rules that are most like them.
func (s *summarizer) dueForReview() (Review, error) {
	rows, err := s.retirable()
	if err != nil {
		return nil, err
	}
	room := s.pieceTokens() / tokensPerMemory
	var review Review
	var others []store.Row
	var subjects strings.Builder
	sessions := map[string]bool{}
	for _, row := range rows {
		if row.Kind.Open() || !modelsOwn(row.Memory) && !row.InUsersWords() {
			continue
		}
		reviewed, err := s.St.Summarized(reviewKey(row.ID))
		if err != nil {
			return nil, err
		}
		if reviewed || !modelsOwn(row.Memory) || len(review) == room/2 {
			others = append(others, row)
			continue
		}
		review = append(review, row.Memory)
		sessions[row.SessionID] = true
		subjects.WriteString(row.Text + "\n")
	}
	if len(review) < min(reviewAfter, room/2) || len(sessions) < 2 && len(others) == 0 {
		return nil, nil
	}
	review = append(review, related(subjects.String(), "", others, room-len(review))...)
	slices.SortStableFunc(review, func(a, b memory.Memory) int { return a.LastSeen.Compare(b.LastSeen) })
	return review, nil
}

// apply makes a change, unless the user or an earlier change has touched one of its memories since the model read them.
func (s *summarizer) apply(change Change) error {
	var ended []store.Row
	for _, shown := range change.Ended {
		row, err := s.Tx.Get(shown.ID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if !modelsOwn(row.Memory) || row.Text != shown.Text {
			return nil
		}
		ended = append(ended, row)
	}
	var successor memory.Memory
	var err error
	if change.Text != "" {
		successor, err = s.merge(ended, change.Text)
	} else if change.Successor != "" {
		var row store.Row
		row, err = s.Tx.Get(change.Successor)
		successor = row.Memory
	} else {
		return s.end(ended, "")
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrRefused) {
		return err
	}
	if err != nil || successor.Status != memory.Active {
		return nil //nolint:nilerr // with nothing to take their place, they stay
	}
	return s.end(ended, successor.ID)
}

// merge stores one statement with the occasions and cues of all the rows, of which the last is the newest.
func (s *summarizer) merge(rows []store.Row, text string) (memory.Memory, error) {
	merged := rows[len(rows)-1].Memory
	merged.Text = text
	merged.Files = nil
	merged.Cues.Actions = nil
	for _, row := range rows {
		sightings, err := s.Tx.Sightings(row)
		if err != nil {
			return merged, err
		}
		merged.ID = memory.NewID(merged.ID, row.ID)
		merged.Sightings = memory.UniteSightings(merged.Sightings, sightings)
		merged.Files = distinct(append(merged.Files, row.Files...))
		merged.Cues.Actions = distinct(append(merged.Cues.Actions, row.Cues.Actions...))
		if row.CreatedAt.Before(merged.CreatedAt) {
			merged.CreatedAt = row.CreatedAt
		}
	}
	merged.Cues.Actions = merged.Cues.Actions[:min(len(merged.Cues.Actions), memory.MaxActions)]
	stored, outcome, err := s.Tx.Put(merged)
	if err != nil {
		return stored, err
	}
	if outcome == store.Forgotten {
		return stored, store.ErrNotFound
	}
	if outcome == store.Added {
		err = stale.Anchor(s.W, s.St, stored)
	}
	return stored, errors.Join(err, s.St.MarkSummarized(reviewKey(stored.ID)))
}

// end supersedes memories. Without a successor they go stale, so that they come back if they are said again.
func (s *summarizer) end(rows []store.Row, successor string) error {
	for _, row := range rows {
		if row.ID == successor {
			continue
		}
		_, err := s.Tx.Update(row.ID, func(m *memory.Memory) {
			if successor == "" {
				m.Status, m.StaleReason = memory.Stale, "the summariser found it of use for one task only"
			} else {
				m.Status, m.SupersededBy = memory.Superseded, successor
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

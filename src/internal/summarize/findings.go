package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"carryover/src/internal/learn/repeated"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
)

// knownPerKind bounds the memories that are weighed against a piece.
const knownPerKind = 300

// question puts a piece together with what is known of its subjects.
func (s *summarizer) question(piece Piece) (Question, error) {
	q := Question{Piece: piece}
	if err := piece.checkNotForgotten(s.St); err != nil {
		return q, err
	}
	var session rules.Session
	if _, err := s.St.LoadSession(piece.Session(), &session); err != nil {
		return q, err
	}
	if session.RecapQuote != "" {
		q.SoFar = session.Recap
	}
	rows, err := s.retirable()
	q.Known = related(piece.String(), piece.Session(), rows, MaxKnown)
	return q, err
}

// retirable loads the latest active memories that a model may be shown.
func (s *summarizer) retirable() ([]store.Row, error) {
	var numbers []int64
	for _, kind := range Retirable {
		latest, err := s.St.Latest(kind, knownPerKind)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, latest...)
	}
	rows, err := s.St.Load(numbers)
	return slices.DeleteFunc(rows, func(r store.Row) bool { return r.AskedBefore() || r.Reports() || s.W.TouchesExcluded(r.Memory) }), err
}

// related picks the memories that share the most uncommon words with a session's text.
// Search would not do: it reads only the start of a query.
func related(text, session string, rows []store.Row, most int) []memory.Memory {
	mentioned := map[string]bool{}
	for _, term := range words.Terms(text) {
		mentioned[term] = !words.Everyday(term)
	}
	scores := map[int64]float64{}
	for _, r := range rows {
		terms := words.Terms(memory.Clip(r.Text, memory.MaxPrompt))
		for _, term := range terms {
			if mentioned[term] {
				scores[r.N] += 1 / float64(len(terms)+3)
			}
		}
		// A task is often finished in other words than it was set in.
		if r.Kind.Open() && r.SessionID == session {
			scores[r.N] += 0.2
		}
	}
	slices.SortFunc(rows, func(a, b store.Row) int { return cmp.Or(cmp.Compare(scores[b.N], scores[a.N]), cmp.Compare(b.N, a.N)) })
	var known []memory.Memory
	for _, r := range rows[:min(len(rows), most)] {
		if scores[r.N] > 0 {
			known = append(known, r.Memory)
		}
	}
	return known
}

// keep stores findings and marks their piece as read, inside one transaction.
func (s *summarizer) keep(piece Piece, found Findings) error {
	if err := piece.checkNotForgotten(s.St); err != nil {
		return err
	}
	var errs []error
	for _, item := range found.Items {
		errs = append(errs, s.keepItem(item))
	}
	for _, closing := range found.Closings {
		errs = append(errs, s.retire(closing, ""))
	}
	if found.Summary != nil && s.Gates.Summaries {
		errs = append(errs, s.setRecap(piece.Session(), *found.Summary))
	}
	for _, p := range piece {
		errs = append(errs, s.St.MarkSummarized(p.Key()))
	}
	return cmp.Or(errs...)
}

func (s *summarizer) keepItem(item Finding) error {
	var session rules.Session
	if _, err := s.St.LoadSession(item.SessionID, &session); err != nil {
		return err
	}
	for i, file := range item.Files {
		item.Files[i] = rules.InCheckout(s.W.Project.Checkout, filepath.Join(s.W.Project.Root, session.Subfolder), file)
	}
	if !s.Gates.Admit(item.Kind) || s.W.TouchesExcluded(item.Memory) {
		return nil
	}
	saved, outcome, err := s.save(item)
	if outcome == store.Added && err == nil {
		err = stale.Anchor(s.W, s.St, saved)
	}
	switch {
	case errors.Is(err, store.ErrRefused):
		return nil
	case err != nil || outcome != store.Added && outcome != store.Merged:
		return err
	}
	if err := s.retire(item, saved.ID); err != nil {
		return err
	}
	_, err = repeated.Reverse(s.Tx, saved)
	return err
}

// save stores an item, or counts it towards the model's memory that it repeats.
// What the user has said themselves needs no copy, nor does a mistake that the rules already count.
func (s *summarizer) save(item Finding) (memory.Memory, store.Outcome, error) {
	known, err := s.Tx.Get(item.Repeats)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return item.Memory, store.Unchanged, fmt.Errorf("read the memory that is repeated: %w", err)
	}
	usersOwn := known.InUsersWords() && item.Rule()
	countedByRules := known.Source == memory.ByRule && known.Kind == memory.Pitfall && item.Kind == memory.Pitfall && known.Sessions > 1
	if known.Status == memory.Active && (usersOwn || countedByRules) && len(item.Retires) == 0 {
		return item.Memory, store.Unchanged, nil
	}
	if modelsOwn(known.Memory) && known.Kind == item.Kind {
		item.Text = known.Text
	}
	alike, err := s.St.Alike(item.Memory)
	if err != nil {
		return item.Memory, store.Unchanged, fmt.Errorf("look for the same statement: %w", err)
	}
	// Merged into a passing request, a model's judgement would make that the user's standing instruction.
	var apart []string
	for _, row := range alike {
		if row.Kind == memory.Fact && row.Source == memory.ByRule {
			apart = append(apart, row.ID)
		}
	}
	return s.Tx.Save(item.Memory, apart...)
}

// retire ends what a finding supersedes or closes. The user may have pinned or
// rewritten it while the model was thinking, so the rule is asked again.
func (s *summarizer) retire(f Finding, successor string) error {
	for _, id := range f.Retires {
		_, err := s.Tx.Update(id, func(m *memory.Memory) {
			switch {
			case !f.MayRetire(*m) || id == successor:
			case successor == "":
				m.Status = memory.Done
			default:
				m.Status, m.SupersededBy = memory.Superseded, successor
			}
		})
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (s *summarizer) setRecap(id string, summary Finding) error {
	var session rules.Session
	known, err := s.St.LoadSession(id, &session)
	if !known || err != nil {
		return err
	}
	session.SetModelRecap(summary.Memory)
	return errors.Join(s.St.SaveSession(id, &session), s.Apply(session.Summary()))
}

package curate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// wording is how a memory that is being forgotten may be echoed in episodes and summaries.
type wording struct {
	memory.Memory
	phrases []string
}

func wordingOf(m memory.Memory) wording {
	w := wording{Memory: m}
	if m.Kind == memory.Episode && m.SupersededBy != "" { // the turn that corrected it repeats its question
		w.phrases = []string{m.Turn().Prompt}
	}
	if m.Kind.History() {
		return w
	}
	if m.Evidence.Quote != "" && m.Kind != memory.Command && m.Kind != memory.Fix { // theirs quote a program's output
		w.phrases = append(w.phrases, m.Evidence.Quote)
	}
	w.phrases = append(w.phrases, m.Text)
	return w
}

// distinctive reports whether a phrase is an echo wherever it turns up. A word,
// a path or a command is also a part of what other turns have to say.
func (w wording) distinctive(phrase string) bool {
	sentence := strings.ContainsFunc(phrase, func(r rune) bool { return r == ' ' || r > unicode.MaxLatin1 })
	return w.Kind != memory.Command && sentence && len(words.Terms(phrase)) >= 3
}

// blank takes the wording out of a text from a turn. It also returns the passages that are to stay out of the session.
func (w wording) blank(turn, text string) (blanked string, passages []string) {
	for _, phrase := range w.phrases {
		var found []string
		if w.distinctive(phrase) {
			text, found = words.Blank(text, phrase, memory.Forgotten.Mark())
		} else if turn != "" && turn == w.Evidence.MessageID {
			text, _ = words.Blank(text, phrase, memory.Forgotten.Mark())
		}
		passages = append(passages, found...)
	}
	return text, passages
}

// removeEchoes takes the wording out of episodes, summaries and the state of their sessions.
func (w wording) removeEchoes(tx *store.Tx) error {
	echoes, err := w.possibleEchoes(tx)
	if err != nil {
		return fmt.Errorf("look for echoes: %w", err)
	}
	if err := w.removeFromPassages(tx); err != nil {
		return fmt.Errorf("remove the passages that repeat it: %w", err)
	}
	sessions := []string{w.SessionID}
	blanked := map[string]bool{}
	for _, echo := range echoes {
		changed, err := w.removeFromMemory(tx, echo.Memory)
		if err != nil {
			return fmt.Errorf("blank an echo in %s: %w", echo.ID, err)
		}
		if changed {
			blanked[echo.ID] = true
		}
		if changed || echo.Kind == memory.Summary && w.Kind == memory.Command {
			sessions = append(sessions, echo.SessionID)
		}
	}
	slices.Sort(sessions)
	for _, id := range slices.Compact(sessions) {
		if err := w.removeFromSession(tx, id); err != nil {
			return fmt.Errorf("correct session %s: %w", id, err)
		}
	}
	return tx.ForgetInjections(blanked)
}

// removeFromPassages goes by sentences, since a long statement may be spread over several passages.
func (w wording) removeFromPassages(tx *store.Tx) error {
	if w.Kind.History() {
		return nil
	}
	for _, phrase := range w.phrases {
		statements := slices.DeleteFunc(session.Sentences(phrase), func(sentence string) bool { return !w.distinctive(sentence) })
		onlyInTurn := ""
		if len(statements) == 0 && w.distinctive(phrase) {
			statements = []string{phrase}
		} else if len(statements) == 0 && w.Evidence.MessageID != "" {
			statements = []string{phrase}
			onlyInTurn = w.Evidence.MessageID
		}
		for _, statement := range statements {
			if err := tx.ForgetPassages(statement, onlyInTurn); err != nil {
				return err
			}
		}
	}
	return nil
}

// possibleEchoes lists all the history of the memory's own session, and elsewhere what has its words.
func (w wording) possibleEchoes(tx *store.Tx) ([]store.Row, error) {
	if len(w.phrases) == 0 {
		return nil, nil
	}
	if w.Kind.History() {
		return tx.HistoryWith(w.SessionID, nil)
	}
	// Everyday words are the ones that another wording may lack.
	terms := words.Terms(w.Text)
	rare := slices.DeleteFunc(slices.Clone(terms), words.Everyday)
	if len(rare) > 0 {
		terms = rare
	}
	return tx.HistoryWith(w.SessionID, terms[:min(len(terms), 8)])
}

func (w wording) removeFromMemory(tx *store.Tx, echo memory.Memory) (changed bool, err error) {
	turn := ""
	if echo.Kind == memory.Episode {
		turn = echo.Evidence.MessageID
	}
	var passages []string
	text := echo.RewriteProse(func(prose string) string {
		blanked, found := w.blank(turn, prose)
		passages = append(passages, found...)
		return blanked
	})
	if text == echo.Text {
		return false, nil
	}
	// That blanks the passages on every machine. A phrase that is only an echo in its own turn takes a revision of that.
	if err := keepOut(tx, echo.SessionID, passages); err != nil {
		return false, err
	}
	_, err = tx.Revise(echo.ID, func(m *memory.Memory) { m.Text = text })
	return true, err
}

func keepOut(tx *store.Tx, session string, passages []string) error {
	for _, passage := range passages {
		if err := tx.ForgetWords(session, passage); err != nil {
			return err
		}
	}
	return nil
}

func (w wording) removeFromSession(tx *store.Tx, id string) error {
	var s session.Session
	known, err := tx.LoadSession(id, &s)
	if err != nil {
		return err
	}
	if !known {
		return w.removeFromSummary(tx, id)
	}
	passages := slices.DeleteFunc(slices.Clone(w.phrases), func(phrase string) bool { return !w.distinctive(phrase) })
	s.DropAccount()
	s.Forget(w.Memory)
	s.RewriteProse(func(turn, text string) string {
		blanked, found := w.blank(turn, text)
		passages = append(passages, found...)
		return blanked
	})
	if err := keepOut(tx, id, append(passages, "")); err != nil {
		return err
	}
	if err := learn.KeepCorrections(tx.Store, &s); err != nil {
		return err
	}
	if err := rewriteSummary(tx, &s); err != nil {
		return fmt.Errorf("rewrite its summary: %w", err)
	}
	return tx.SaveSession(id, &s)
}

// removeFromSummary takes a turn out of the summary of a session that another machine recorded, and that only it can summarise anew.
func (w wording) removeFromSummary(tx *store.Tx, id string) error {
	summary, err := tx.Get(session.SummaryID(id))
	if errors.Is(err, store.ErrNotFound) || w.Kind != memory.Episode {
		return nil
	}
	if err != nil {
		return err
	}
	return cutSummary(tx, summary, summary.Account().WithoutTurn(w.Text))
}

func cutSummary(tx *store.Tx, summary store.Row, left memory.Account) error {
	if len(left) == 0 {
		return tx.Delete(summary)
	}
	_, err := tx.Revise(summary.ID, func(m *memory.Memory) { m.Text, m.Evidence.Quote = left.String(), "" })
	return err
}

// rewriteSummary brings a session's summary up to date, if it has one that the user did not write.
func rewriteSummary(tx *store.Tx, s *session.Session) error {
	stored, err := tx.Get(session.SummaryID(s.ID))
	if errors.Is(err, store.ErrNotFound) || stored.Source == memory.ByUser {
		return nil
	}
	if err != nil {
		return err
	}
	fresh := s.Summary().Memory
	if fresh.Text == "" {
		return tx.Delete(stored)
	}
	_, err = tx.Revise(stored.ID, func(m *memory.Memory) {
		m.Text = fresh.Text
		m.Source = fresh.Source
		m.Evidence = fresh.Evidence
	})
	return err
}

// observedIn reports whether an observation repeats the wording. One word alone is no evidence of that.
func (w wording) observedIn(o memory.Observation) bool {
	text := o.Text + "\n" + o.Detail
	return slices.ContainsFunc(w.phrases, func(phrase string) bool {
		terms := words.Terms(phrase)
		if len(terms) < 2 {
			return false
		}
		_, passages := words.Blank(text, phrase, "")
		return len(passages) > 0
	})
}

// ForgetEchoes removes every trace that forgotten memories have left in a store, be it theirs or another.
func ForgetEchoes(tx *store.Tx, rows []store.Row) error {
	rows, err := withEarlierWordings(tx, rows)
	if err != nil {
		return fmt.Errorf("forget the earlier wordings: %w", err)
	}
	ids := map[string]bool{}
	var wordings []wording
	for _, row := range rows {
		ids[row.ID] = true
		w := wordingOf(row.Memory)
		if err := w.removeEchoes(tx); err != nil {
			return err
		}
		if len(w.phrases) > 0 {
			wordings = append(wordings, w)
		}
	}
	if err := forgetObservations(tx, wordings); err != nil {
		return fmt.Errorf("forget what was observed: %w", err)
	}
	return tx.ForgetInjections(ids)
}

func forgetObservations(tx *store.Tx, wordings []wording) error {
	// Comparing is slow, so an observation meets only the wordings whose longest term it has.
	byTerm := map[string][]wording{}
	for _, w := range wordings {
		longest := slices.MaxFunc(append(words.Terms(w.Text), ""), func(a, b string) int { return len(a) - len(b) })
		byTerm[longest] = append(byTerm[longest], w)
	}
	return tx.ForgetObservations(func(o memory.Observation) bool {
		return slices.ContainsFunc(words.Terms(o.Text+"\n"+o.Detail), func(term string) bool {
			return slices.ContainsFunc(byTerm[term], func(w wording) bool { return w.observedIn(o) })
		})
	})
}

// withEarlierWordings forgets the entries that the keeper had merged into the memories, and their overwritten edits from format 2.
// It adds those to the memories.
func withEarlierWordings(tx *store.Tx, rows []store.Row) ([]store.Row, error) {
	var earlier []store.Row
	for _, row := range rows {
		superseded, err := tx.Supersedes(row.ID)
		if err != nil {
			return nil, err
		}
		for _, r := range superseded {
			merged, err := tx.SourceForgotten(r.Evidence.MessageID) // its occasions had become the memory's
			if err != nil {
				return nil, err
			}
			if r.IsEarlierWording() || merged && r.Entry() && r.Status == memory.Superseded {
				earlier = append(earlier, r)
			}
		}
	}
	if len(earlier) == 0 {
		return rows, nil
	}
	earlier, err := tx.Forget(earlier)
	if err != nil {
		return nil, err
	}
	earlier, err = withEarlierWordings(tx, earlier)
	return slices.Concat(rows, earlier), err
}

package store

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
)

// gist is equal for statements that may be the same, and 0 for history, which is never merged.
func gist(m memory.Memory) int64 {
	switch {
	case m.Kind.History():
		return 0
	case m.Kind == memory.Command:
		return hash(strings.TrimSpace(m.Text))
	}
	return hash(words.Gist(m.Text))
}

// Alike lists the memories of m's sort that say the same as m, newest first.
func (s *Store) Alike(m memory.Memory) ([]Row, error) {
	m.Text = secret.Redact(m.Text)
	return s.alike(m)
}

func (s *Store) alike(m memory.Memory) ([]Row, error) {
	rows, err := s.rows("INDEXED BY memories_gist WHERE gist != 0 AND gist = ? ORDER BY n DESC", gist(m))
	return slices.DeleteFunc(rows, func(r Row) bool {
		sameText := m.Kind == memory.Command || r.Text == m.Text || words.SameStatement(r.Text, m.Text)
		return !sameText || !sameSort(r.Kind, m.Kind) || r.SharedFile != ""
	}), err
}

// sameSort lets a statement merge under whichever fitting kind it
// was saved, since those who save it choose differently.
func sameSort(a, b memory.Kind) bool {
	rules := []memory.Kind{memory.Fact, memory.Decision, memory.Constraint, memory.Preference, memory.Procedure}
	warnings := []memory.Kind{memory.Failure, memory.Pitfall}
	both := func(kinds []memory.Kind) bool { return slices.Contains(kinds, a) && slices.Contains(kinds, b) }
	return a == b || both(rules) || both(warnings)
}

// sameAs finds the memory to which an admitted statement adds its weight. One
// that has ended takes only what was said before its end; one that was dismissed takes all.
func (s *Store) sameAs(m memory.Memory, apart []string) (Row, bool, error) {
	alike, err := s.alike(m)
	if err != nil {
		return Row{}, false, err
	}
	for _, old := range alike {
		ended := old.Status != memory.Active && old.Status != memory.Stale
		if !slices.Contains(apart, old.ID) && (!ended || old.Status == memory.Dismissed || !m.LastSeen.After(old.LastSeen)) {
			return old, true, nil
		}
	}
	return Row{}, false, nil
}

// Save stores a statement, or adds a sighting to a memory that says the same.
// Its id names its source, which counts only once, and never again once forgotten.
// It is never merged into the memories that apart names.
func (tx *Tx) Save(m memory.Memory, apart ...string) (memory.Memory, Outcome, error) {
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	first, err := tx.mark(seenMark, m.ID)
	if err != nil || !first {
		return m, Unchanged, err
	}
	old, found, err := tx.sameAs(m, apart)
	if err != nil {
		return m, Unchanged, err
	}
	if found {
		return tx.saveAgain(old, m)
	}
	_, taken, err := tx.find(m.ID)
	if err != nil || taken {
		return m, Unchanged, err
	}
	return tx.addLearned(m)
}

// addLearned stores a statement that is new on this machine, unless it repeats one that was dismissed.
func (tx *Tx) addLearned(m memory.Memory) (memory.Memory, Outcome, error) {
	dismissed, err := tx.repeatsDismissed(m)
	if err != nil {
		return m, Unchanged, err
	}
	if dismissed {
		return m, Forgotten, nil
	}
	m, outcome, err := tx.add(tx.madeHere(m))
	if err != nil || outcome != Added {
		return m, outcome, err
	}
	return m, Added, tx.oweReceipt(memory.Memory{}, m)
}

func (tx *Tx) saveAgain(old Row, again memory.Memory) (memory.Memory, Outcome, error) {
	count, sessions, err := tx.sight(old, again.OwnSighting())
	if err != nil {
		return again, Unchanged, err
	}
	m := strengthened(old.Memory, again)
	m.Count, m.Sessions = count, sessions
	m, _, err = tx.rewrite(old, m)
	if err != nil {
		return m, Merged, err
	}
	return m, Merged, tx.oweReceipt(old.Memory, m)
}

// strengthened is a memory after it was said again.
func strengthened(kept, again memory.Memory) memory.Memory {
	kept.Verified = kept.Verified || again.Verified && kept.Status == memory.Active
	kept.Pinned = kept.Pinned || again.Pinned
	if again.Source == memory.ByUser || kept.Guess() {
		kept.Source = again.Source
	}
	if again.Saved() { // what is asked for outright holds as it is asked, whatever limit the keeper gave it
		kept.Until, kept.Branch = again.Until, again.Branch
		kept.Always = kept.Always || kept.Cues.Written() && again.Claim() == memory.AsAsked
	}
	if kept.Kind == memory.Fact {
		kept.Kind = again.Kind
	}
	kept.Files = unite(kept.Files, again.Files, memory.MaxFiles)
	kept.Cues.Actions = unite(kept.Cues.Actions, again.Cues.Actions, memory.MaxCues)
	if again.CreatedAt.Before(kept.CreatedAt) {
		kept.CreatedAt = again.CreatedAt
	}
	if again.LastSeen.Before(kept.LastSeen) {
		return kept
	}
	kept.LastSeen = again.LastSeen
	askedAgain := kept.Status == memory.Dismissed && again.Source == memory.ByUser && again.LastSeen.After(kept.UpdatedAt)
	if kept.Status == memory.Stale || askedAgain {
		kept.Status = memory.Active
		kept.StaleReason = ""
	}
	if again.Verified {
		kept.Verified = true
		kept.Evidence = again.Evidence
	}
	return kept
}

// unite is the distinct items of two lists, up to a limit.
func unite(a, b []string, limit int) []string {
	all := appendDistinct(slices.Clone(a), b)
	return all[:min(len(all), limit)]
}

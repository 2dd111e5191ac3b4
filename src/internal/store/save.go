package store

import (
	"fmt"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// gist is equal for statements that may be the same, and 0 for history, which is never merged.
func gist(m memory.Memory) int64 {
	if m.Kind.History() {
		return 0
	}
	return hash(record.Gist(m))
}

// Alike lists the memories of m's sort that say the same as m, newest first.
func (s *Store) Alike(m memory.Memory) ([]Row, error) {
	m.Text = secret.Redact(m.Text)
	return s.alike(m)
}

func (s *Store) alike(m memory.Memory) ([]Row, error) {
	rows, err := s.rows("INDEXED BY memories_gist WHERE gist != 0 AND gist = ? ORDER BY n DESC", gist(m))
	return slices.DeleteFunc(rows, func(r Row) bool { return !record.Same(r.Memory, m) || r.SharedFile != "" }), err
}

// FormerlyAlike finds a memory that said the same as m until the user reworded it, or made it personal.
func (s *Store) FormerlyAlike(m memory.Memory) (record.View, error) {
	m.Text = secret.Redact(m.Text)
	ids, err := sqlite.Column[string](s.db, "SELECT memory FROM wordings WHERE gist = ? ORDER BY memory", gist(m))
	if err != nil {
		return record.View{}, fmt.Errorf("look among the earlier wordings: %w", err)
	}
	for _, id := range ids {
		v, err := s.View(id)
		if err != nil || slices.ContainsFunc(v.Wordings(), func(earlier memory.Memory) bool { return record.Same(earlier, m) }) {
			return v, err
		}
	}
	return record.View{}, nil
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
// Nothing is learned from a forgotten session. A statement is never merged into the memories that apart names.
func (tx *Tx) Save(m memory.Memory, apart ...string) (memory.Memory, Outcome, error) {
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	sessionForgotten, err := tx.SessionForgotten(m.SessionID)
	if err != nil || sessionForgotten && !m.Saved() {
		return m, Forgotten, err
	}
	newMarks, err := tx.db.Exec(insertMark, hash(seenMark, m.ID))
	if newMarks == 0 {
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
	former, err := tx.FormerlyAlike(m)
	if err != nil {
		return m, Unchanged, err
	}
	// To ask for the old wording outright is to want it back. To be heard again is only another occasion.
	heardAgain := !m.Saved() || m.Evidence.MessageID != "" && (former.Global || !m.LastSeen.After(former.UpdatedAt))
	if !former.Exists() || !heardAgain {
		return tx.addLearned(m)
	}
	row, err := tx.commit(former.ID, record.Repeat(former.Memory, former.Key, m.OwnSighting()))
	return row.Memory, Merged, err
}

// addLearned stores a statement that is new on this machine, unless it repeats one that was dismissed.
func (tx *Tx) addLearned(m memory.Memory) (memory.Memory, Outcome, error) {
	dismissed, err := tx.repeatsDismissed(m)
	if err != nil || dismissed {
		return m, Forgotten, err
	}
	key, err := tx.freeKey(m)
	if err != nil {
		return m, Unchanged, err
	}
	m, outcome, err := tx.add(m, key)
	if err != nil || outcome != Added {
		return m, outcome, err
	}
	return m, Added, tx.oweReceipt(memory.Memory{}, m)
}

// freeKey is the first generation of a statement's key that has been neither used nor forgotten. History has none.
func (s *Store) freeKey(m memory.Memory) (string, error) {
	for generation := 0; !m.Kind.History(); generation++ {
		key := record.Key(m, generation)
		used, err := s.inUse(key)
		if err != nil {
			return "", err
		}
		reason, err := s.removed(memory.OfMemory, key)
		if err != nil || !used && reason == "" {
			return key, err
		}
	}
	return "", nil
}

func (tx *Tx) saveAgain(old Row, again memory.Memory) (memory.Memory, Outcome, error) {
	forgotten, err := tx.WasForgotten(again.ID)
	if err != nil || forgotten {
		return again, Forgotten, err
	}
	wanted := strengthened(old.Memory, again)
	said := wanted
	said.Evidence, said.Verified, said.Agent = again.Evidence, again.Verified, again.Agent
	row, err := tx.repeat(old, said, again.OwnSighting())
	if err != nil {
		return again, Unchanged, err
	}
	m, _, err := tx.edit(row, func(m *memory.Memory) {
		wanted.CreatedAt, wanted.LastSeen, wanted.UpdatedAt = m.CreatedAt, m.LastSeen, m.UpdatedAt
		wanted.Count, wanted.Sessions, wanted.Evidence = m.Count, m.Sessions, m.Evidence
		*m = wanted
	}, func(v record.View, m memory.Memory) []record.Record {
		return v.Change(m, again.Source == memory.ByUser)
	})
	if err != nil {
		return m, Merged, err
	}
	return m, Merged, tx.oweReceipt(old.Memory, m)
}

// strengthened has the fields that a memory takes from being said again.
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
	if again.LastSeen.Before(kept.LastSeen) {
		return kept
	}
	askedAgain := kept.Status == memory.Dismissed && again.Source == memory.ByUser && again.LastSeen.After(kept.UpdatedAt)
	if kept.Status == memory.Stale || askedAgain {
		kept.Status = memory.Active
		kept.StaleReason = ""
	}
	kept.Verified = kept.Verified || again.Verified
	return kept
}

// unite is the distinct items of two lists, up to a limit.
func unite(a, b []string, limit int) []string {
	all := appendDistinct(slices.Clone(a), b)
	return all[:min(len(all), limit)]
}

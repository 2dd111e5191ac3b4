package store

import (
	"cmp"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/secret"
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
	return s.alike(m), s.db.Err()
}

func (s *Store) alike(m memory.Memory) []Row {
	rows := s.load("INDEXED BY memories_gist WHERE gist != 0 AND gist = ? ORDER BY n DESC", gist(m))
	return slices.DeleteFunc(rows, func(r Row) bool { return !record.Same(r.Memory, m) || r.SharedFile != "" })
}

// FormerlyAlike finds a memory that said the same as m until the user reworded it, or made it personal.
func (s *Store) FormerlyAlike(m memory.Memory) (record.View, error) {
	m.Text = secret.Redact(m.Text)
	return s.formerlyAlike(m), s.db.Err()
}

func (s *Store) formerlyAlike(m memory.Memory) record.View {
	for _, id := range column[string](s, "SELECT memory FROM wordings WHERE gist = ? ORDER BY memory", gist(m)) {
		v := s.view(id)
		if slices.ContainsFunc(v.Wordings(), func(earlier memory.Memory) bool { return record.Same(earlier, m) }) {
			return v
		}
	}
	return record.View{}
}

// sameAs finds the memory to which an admitted statement adds its weight. One
// that has ended takes only what was said before its end; one that was dismissed takes all.
func (s *Store) sameAs(m memory.Memory, apart []string) (Row, bool) {
	for _, old := range s.alike(m) {
		ended := old.Status != memory.Active && old.Status != memory.Stale
		if !slices.Contains(apart, old.ID) && (!ended || old.Status == memory.Dismissed || !m.LastSeen.After(old.LastSeen)) {
			return old, true
		}
	}
	return Row{}, false
}

// Save stores a statement, or adds a sighting to a memory that says the same.
// Its id names its source, which counts only once, and never again once forgotten.
// Nothing is learned from a forgotten session. A statement is never merged into the memories that apart names.
func (tx *Tx) Save(m memory.Memory, apart ...string) (memory.Memory, Outcome, error) {
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	if !m.Saved() && tx.barred(memory.OfSession, m.SessionID) {
		return m, Forgotten, tx.db.Err()
	}
	newMarks, err := tx.db.Exec(insertMark, hash(seenMark, m.ID))
	if newMarks == 0 {
		return m, Unchanged, err
	}
	old, found := tx.sameAs(m, apart)
	if found {
		return tx.saveAgain(old, m)
	}
	_, taken := tx.find(m.ID)
	if taken {
		return m, Unchanged, tx.db.Err()
	}
	former := tx.formerlyAlike(m)
	// To ask for the old wording outright is to want it back. To be heard again is only another occasion.
	heardAgain := !m.Saved() || m.Evidence.MessageID != "" && (former.Global || !m.LastSeen.After(former.UpdatedAt))
	if !former.Exists() || !heardAgain {
		return tx.addLearned(m)
	}
	row := tx.commit(former.ID, record.Repeat(former.Memory, former.Key, m.OwnSighting()))
	return row.Memory, Merged, tx.db.Err()
}

// addLearned stores a statement that is new on this machine, unless it repeats one that was dismissed.
func (tx *Tx) addLearned(m memory.Memory) (memory.Memory, Outcome, error) {
	if tx.repeatsDismissed(m) {
		return m, Forgotten, tx.db.Err()
	}
	m, outcome := tx.add(m, tx.freeKey(m))
	if outcome == Added {
		tx.oweReceipt(memory.Memory{}, m)
	}
	return m, outcome, tx.db.Err()
}

// freeKey is the first generation of a statement's key that has been neither used nor forgotten. History has none.
func (s *Store) freeKey(m memory.Memory) string {
	for generation := 0; !m.Kind.History(); generation++ {
		key := record.Key(m, generation)
		if !s.inUse(key) && s.removed(memory.OfMemory, key) == "" {
			return key
		}
	}
	return ""
}

func (tx *Tx) saveAgain(old Row, again memory.Memory) (memory.Memory, Outcome, error) {
	if tx.whyGone(again.ID).Bars() {
		return again, Forgotten, tx.db.Err()
	}
	wanted := strengthened(old.Memory, again)
	said := wanted
	said.Evidence, said.Verified, said.Agent = again.Evidence, again.Verified, again.Agent
	row := tx.repeat(old, said, again.OwnSighting())
	m, _, err := tx.edit(row, func(m *memory.Memory) {
		wanted.CreatedAt, wanted.LastSeen, wanted.UpdatedAt = m.CreatedAt, m.LastSeen, m.UpdatedAt
		wanted.Count, wanted.Sessions, wanted.Evidence = m.Count, m.Sessions, m.Evidence
		*m = wanted
	}, func(v record.View, m memory.Memory) []record.Record {
		return v.Change(m, again.Source == memory.ByUser)
	})
	if err == nil {
		tx.oweReceipt(old.Memory, m)
	}
	return m, Merged, cmp.Or(tx.db.Err(), err)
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

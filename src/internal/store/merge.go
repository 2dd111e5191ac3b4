package store

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/words"
)

// gist is 0 for history, which is never merged.
func gist(m memory.Memory) int64 {
	switch {
	case m.Kind.History():
		return 0
	case m.Kind == memory.Command:
		return hash(strings.TrimSpace(m.Text))
	}
	return hash(words.Gist(m.Text))
}

// Alike lists the memories of m's kind that say the same as m, newest first.
func (s *Store) Alike(m memory.Memory) ([]Row, error) {
	m.Text = secret.Redact(m.Text)
	rows, err := s.rows("INDEXED BY memories_gist WHERE gist != 0 AND gist = ? ORDER BY n DESC", gist(m))
	return slices.DeleteFunc(rows, func(r Row) bool {
		return !sameSort(r.Kind, m.Kind) || r.SharedFile != "" || m.Kind != memory.Command && !words.SameStatement(r.Text, m.Text)
	}), err
}

// sameSort lets a rule merge whether it was saved as a fact, a decision or a
// constraint, since those who save it choose differently.
func sameSort(a, b memory.Kind) bool {
	statements := []memory.Kind{memory.Fact, memory.Decision, memory.Constraint}
	return a == b || slices.Contains(statements, a) && slices.Contains(statements, b)
}

// Save stores a statement, or adds its weight to a memory that says the same.
// Its id names its source, which counts only once, and never again once forgotten.
// It is never merged into the memories that apart names.
func (s *Store) Save(m memory.Memory, apart ...string) (saved memory.Memory, outcome Outcome, err error) {
	if m, err = Admit(m); err != nil {
		return m, Unchanged, err
	}
	saved = m
	err = s.Write(func() error {
		if first, err := s.mark("seen", m.ID); err != nil || !first {
			return err
		}
		alike, err := s.Alike(m)
		if err != nil {
			return err
		}
		for _, old := range alike {
			if !slices.Contains(apart, old.ID) && (old.Status == memory.Active || old.Status == memory.Stale || !m.LastSeen.After(old.LastSeen)) {
				outcome = Merged
				saved, _, err = s.edit(old, func(kept *memory.Memory) { absorb(kept, m) })
				return err
			}
		}
		outcome, err = s.Insert(m)
		return err
	})
	return saved, outcome, err
}

func absorb(kept *memory.Memory, again memory.Memory) {
	kept.Count++
	kept.Verified = kept.Verified || again.Verified && kept.Status == memory.Active
	kept.Pinned = kept.Pinned || again.Pinned
	if again.Source == memory.ByUser {
		kept.Source = memory.ByUser
	}
	if kept.Kind == memory.Fact {
		kept.Kind = again.Kind
	}
	if kept.Files = append(kept.Files, again.Files...); len(kept.Files) > memory.MaxFiles {
		kept.Files = kept.Files[:memory.MaxFiles]
	}
	if again.CreatedAt.Before(kept.CreatedAt) {
		kept.CreatedAt = again.CreatedAt
	}
	if again.LastSeen.Before(kept.LastSeen) {
		return
	}
	kept.LastSeen = again.LastSeen
	if kept.Status == memory.Stale {
		kept.Status, kept.StaleReason = memory.Active, ""
	}
	if again.Verified {
		kept.Verified, kept.Evidence = true, again.Evidence
	}
}

package store

import "carryover/src/internal/memory"

// SetAgainstLine notes that an entry, as it is worded, goes against a line of an instruction file. Only the line's id is kept.
func (s *Store) SetAgainstLine(m memory.Memory, lineID string) error {
	return s.SetFact("against "+memory.NewID(m.ID, m.Text), lineID)
}

// AgainstLine is the id of that line, or "".
func (s *Store) AgainstLine(m memory.Memory) (string, error) {
	return s.Fact("against " + memory.NewID(m.ID, m.Text))
}

// SetAside notes that in this project a personal entry gives way to another entry.
func (s *Store) SetAside(personalID, winnerID string) error {
	return s.SetFact("aside "+memory.NewID(personalID), winnerID)
}

// SetAsideFor is the id of that other entry, or "".
func (s *Store) SetAsideFor(personalID string) (string, error) {
	return s.Fact("aside " + memory.NewID(personalID))
}

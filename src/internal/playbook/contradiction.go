package playbook

import (
	"errors"
	"strings"

	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// noteContradiction keeps for review what a change says that its entry goes against: another entry, or a line
// of an instruction file. A line that is in no such file is ignored.
func (e editor) noteContradiction(p proved, m memory.Memory) error {
	quote := strings.Trim(plain(p.Contradicts), `-*." `)
	if quote == "" || p.Op == retire {
		return nil
	}
	other, err := e.find(strings.TrimSpace(p.Contradicts))
	if err == nil && other.ID != m.ID {
		own, err := e.find(m.ID)
		if err != nil || own.SharedFile != "" {
			return err
		}
		return e.in(own.Global, func(tx *store.Tx) error {
			_, err := tx.Update(m.ID, func(m *memory.Memory) { m.Contradicts = other.ID })
			return err
		})
	}
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	for _, line := range stale.InstructionLines(e.w) {
		if len(quote) >= minQuote && strings.Contains(plain(line.Text), quote) {
			return e.project.SetAgainstLine(m, line.ID)
		}
	}
	return nil
}

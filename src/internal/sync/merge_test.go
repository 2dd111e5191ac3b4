package sync

import (
	"testing"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

func TestWhatWasHeardHereSurvivesTheMemorysReturnElsewhere(t *testing.T) {
	folder := t.TempDir()
	laptop, desktop := newMachine(t, folder, 0), newMachine(t, folder, 0)
	first, second := memory.NewID("first"), memory.NewID("second")
	laptop.hear(first, statement(0))
	laptop.sync()
	desktop.sync()
	desktop.hear(second, statement(0))

	retracted := laptop.memories()[0]
	laptop.write(func(tx *store.Tx) error {
		row, err := tx.Get(first)
		must(t, err)
		return tx.Delete(row)
	})
	laptop.sync()
	laptop.write(func(tx *store.Tx) error {
		_, err := tx.Import(retracted)
		return err
	})
	laptop.sync()

	desktop.sync()
	laptop.sync()
	for name, m := range map[string]*machine{"laptop": laptop, "desktop": desktop} {
		all := m.memories()
		if len(all) != 1 || all[0].Count != 2 {
			t.Errorf("the %s has %s, want one memory that was heard twice", name, m.dump())
		}
	}
}

package curate

import (
	"cmp"
	"fmt"
	"slices"

	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
)

// Past manyAdded new memories, the search index is merged at once.
const manyAdded = 1000

// Imported says what became of memories that were brought in.
type Imported struct {
	Added    int `json:"added"`
	Replaced int `json:"replaced"`
	// Present were there already. Differing have an id that is there with
	// another text or status, which is kept. Forgotten stay out.
	Present   int `json:"present"`
	Differing int `json:"differing"`
	Forgotten int `json:"forgotten"`
	Excluded  int `json:"excluded"`
	// Removed were here, and had been forgotten where the export was made.
	Removed int `json:"removed,omitempty"`
}

// ImportOptions say how memories are brought in.
type ImportOptions struct {
	// Force replaces what differs, and brings back what was forgotten.
	Force  bool
	DryRun bool
}

// importer brings memories into one store.
type importer struct {
	w        *workspace.Workspace
	opts     ImportOptions
	content  exchange.Content
	imported *Imported
}

// Import unites exports with what is here: first what they say was forgotten, and then all of their memories or none.
func Import(w *workspace.Workspace, content exchange.Content, opts ImportOptions) (Imported, error) {
	var imported Imported
	if err := w.MaySave(); err != nil {
		return imported, err
	}
	im := importer{w: w, opts: opts, content: content, imported: &imported}
	for _, global := range []bool{true, false} {
		if err := im.forget(global); err != nil {
			return imported, fmt.Errorf("take in what was forgotten: %w", err)
		}
	}
	// The personal store is locked first, as everywhere, and kept only if the project's is.
	err := im.into(true, func() error {
		return im.into(false, func() error { return nil })
	})
	if err != nil {
		return Imported{}, err
	}
	if opts.DryRun {
		return imported, nil
	}
	defer w.Changed()
	if err := PassOn(w); err != nil {
		return imported, err
	}
	if w.Own.Store != nil && imported.Added > manyAdded {
		return imported, w.Own.Store.Tidy()
	}
	return imported, nil
}

// forget leaves a dry run's forgets to the transaction that is undone.
func (im importer) forget(global bool) error {
	forgets, _ := record.OfTombstones(im.content.TombstonesOf(global))
	if len(forgets) == 0 || im.opts.DryRun {
		return nil
	}
	united, err := Unite(im.w, global, forgets)
	im.imported.Removed += len(united.Removed)
	return err
}

// into stores those of the memories that belong in one store, and runs next before it commits.
func (im importer) into(global bool, next func() error) error {
	belongs := func(m exchange.Memory) bool { return m.Global == global }
	forgets, lives := record.OfTombstones(im.content.TombstonesOf(global))
	if len(forgets) == 0 && !slices.ContainsFunc(im.content.Memories, belongs) {
		return next()
	}
	all := func(tx *store.Tx) error {
		for _, m := range im.content.Memories {
			if !belongs(m) {
				continue
			}
			if err := im.importOne(tx, m, lives); err != nil {
				return fmt.Errorf("memory %s: %w", m.ID, err)
			}
		}
		return next()
	}
	if !im.opts.DryRun {
		st, err := im.w.Target(global)
		if err != nil {
			return err
		}
		if len(im.content.Memories) > manyAdded {
			if err := st.ExpectMuch(); err != nil {
				return fmt.Errorf("enlarge the cache: %w", err)
			}
		}
		return st.Write(all)
	}
	return im.w.Rehearse(global, func(tx *store.Tx) error {
		united, err := tx.Union(forgets)
		if err != nil {
			return err
		}
		im.imported.Removed += len(united.Removed)
		return all(tx)
	})
}

func (im importer) importOne(tx *store.Tx, exported exchange.Memory, lives record.Lives) error {
	m := exported.Memory
	if im.w.TouchesExcluded(m) {
		im.imported.Excluded++
		return nil
	}
	global := m.Global
	m.Global = false
	m.Project = ""
	m.Guards = nil
	m, err := store.Admit(m)
	if err != nil {
		return err
	}
	old, found, err := tx.Counterpart(m)
	if err != nil {
		return err
	}
	if found {
		exported.Memory = m
		return im.importAgain(tx, old, exported)
	}
	records := im.history(exported)
	if records == nil {
		records = record.OfMemory(m, max(record.View{Records: exported.Records}.Life(), lives.Of(m)))
	}
	if im.opts.Force {
		records, err = tx.Revive(records)
		if err != nil {
			return err
		}
	}
	united, err := tx.Union(records)
	if err != nil {
		return err
	}
	switch {
	case united.Refused != nil:
		return united.Refused
	case len(united.Changed) > 0: // it has joined its twin
		im.imported.Present++
	case len(united.Added) == 0:
		im.imported.Forgotten++
	default:
		im.imported.Added++
		if !global {
			return stale.Anchor(im.w.Project.Root, tx.Store, m)
		}
	}
	return nil
}

// history is the records that a memory comes with, or nil if it is to be taken by its fields alone.
func (im importer) history(m exchange.Memory) []record.Record {
	excluded := func(r record.Record) bool { return r.Value != nil && im.w.TouchesExcluded(*r.Value) }
	if m.Changed || len(m.Records) == 0 || slices.ContainsFunc(m.Records, excluded) {
		return nil
	}
	return m.Records
}

// importAgain imports a memory of which the store has a copy. One that differs is left alone, unless by force.
func (im importer) importAgain(tx *store.Tx, old record.View, m exchange.Memory) error {
	switch {
	case old.Global:
		im.imported.Present++
		return nil
	case !differs(old, m):
		im.imported.Present++
		return im.join(tx, old, m)
	case !im.opts.Force:
		im.imported.Differing++
		return nil
	}
	im.imported.Replaced++
	if err := im.join(tx, old, m); err != nil {
		return err
	}
	replaced := m.Memory
	// A pin stays, unless it was taken off the line.
	replaced.Pinned = m.Pinned || old.Pinned && !record.Fold(m.Records).Pinned
	replaced.Sightings = nil
	_, err := tx.Correct(old.ID, func(stored *memory.Memory) {
		replaced.ID = stored.ID
		*stored = replaced
	})
	return err
}

// differs reports whether a line has other words or another status than the store's copy, or was changed by hand in any field.
func differs(old record.View, m exchange.Memory) bool {
	if m.Changed {
		return len(record.Changed(old.Memory, m.Everywhere())) > 0
	}
	twin := old.ID != m.ID && !old.Edited && record.Same(old.Memory, m.Memory)
	sameWords := twin || old.Text == m.Text && old.Kind == m.Kind
	return !sameWords || old.Status != m.Everywhere().Status
}

// join gives the store's copy of a memory the history that it comes with, or else its occasions.
func (im importer) join(tx *store.Tx, old record.View, m exchange.Memory) error {
	history := im.history(m)
	united, err := tx.Union(history)
	if err != nil || united.Refused != nil {
		return cmp.Or(err, united.Refused)
	}
	if !slices.Contains(old.Names(), m.ID) {
		if err := tx.Alias(m.ID, old.ID); err != nil {
			return err
		}
	}
	if history != nil || m.Kind.History() && m.Count <= 1 {
		return nil
	}
	_, err = tx.AddOccasions(old.ID, m.Occasions()...)
	return err
}

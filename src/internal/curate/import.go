package curate

import (
	"fmt"
	"slices"

	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/shell"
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
	imported *Imported
	// excluded is nil if the settings exclude no file.
	excluded func(file string) bool
}

// Import stores memories as they are, under their ids, all of them or none. Then
// it forgets what the tombstones say was forgotten.
func Import(w *workspace.Workspace, content exchange.Content, opts ImportOptions) (Imported, error) {
	var imported Imported
	if err := w.MaySave(); err != nil {
		return imported, err
	}
	im := importer{w: w, opts: opts, imported: &imported, excluded: w.ExcludedFiles(w.Project.Root)}
	// The personal store is locked first, as everywhere, and kept only if the project's is.
	err := im.into(true, content.Memories, func() error {
		return im.into(false, content.Memories, func() error { return nil })
	})
	if err != nil {
		return Imported{}, err
	}
	for _, global := range []bool{true, false} {
		if err := im.importTombstones(global, content.TombstonesOf(global)); err != nil {
			return imported, fmt.Errorf("take in what was forgotten: %w", err)
		}
	}
	if opts.DryRun || imported.Added+imported.Replaced == 0 {
		return imported, nil
	}
	w.Changed()
	if w.Own.Store != nil && imported.Added > manyAdded {
		return imported, w.Own.Store.Tidy()
	}
	return imported, nil
}

// open returns nil in a dry run against a store that is yet to be made.
func (im importer) open(global bool) (*store.Store, error) {
	if im.opts.DryRun {
		return im.w.Open(im.w.Database(global), false)
	}
	return im.w.Target(global)
}

// into stores those of the memories that belong in one store, and runs next before it commits.
func (im importer) into(global bool, memories []memory.Memory, next func() error) error {
	if !slices.ContainsFunc(memories, func(m memory.Memory) bool { return m.Global == global }) {
		return next()
	}
	st, err := im.open(global)
	if err != nil {
		return err
	}
	all := func(tx *store.Tx) error {
		for _, m := range memories {
			if m.Global != global {
				continue
			}
			if err := im.importOne(tx, m); err != nil {
				return fmt.Errorf("memory %s: %w", m.ID, err)
			}
		}
		return next()
	}
	switch {
	case st == nil:
		return all(nil)
	case im.opts.DryRun:
		return st.Rehearse(all)
	}
	return st.Write(all)
}

func (im importer) importOne(tx *store.Tx, m memory.Memory) error {
	if im.excluded != nil && slices.ContainsFunc(m.Files, im.excluded) {
		im.imported.Excluded++
		return nil
	}
	if tx == nil {
		im.imported.Added++
		return nil
	}
	global := m.Global
	m.Global = false
	m.Project = ""
	m.Guards = nil
	if m.Kind == memory.Command && m.Verified {
		m.Verified = shell.IsCheck(m.Text) // no run can have verified anything else
	}
	old, found, err := tx.Counterpart(m)
	if err != nil {
		return err
	}
	if found {
		return im.importAgain(tx, old, m)
	}
	if im.opts.Force {
		if err := tx.Unforget(m.ID); err != nil {
			return err
		}
	}
	outcome, err := tx.Import(m)
	if err != nil {
		return err
	}
	if outcome == store.Forgotten {
		im.imported.Forgotten++
		return nil
	}
	im.imported.Added++
	if global {
		return nil
	}
	return stale.Anchor(im.w, tx.Store, m)
}

// importAgain imports a memory of which the store has a copy.
func (im importer) importAgain(tx *store.Tx, old store.Row, m memory.Memory) error {
	m, err := store.Admit(m)
	if err != nil {
		return err
	}
	// Under another id, it was found by saying the same.
	sameWords := old.ID != m.ID || old.Text == m.Text && old.Kind == m.Kind
	switch {
	case sameWords && old.Everywhere().Status == m.Everywhere().Status:
		im.imported.Present++
		return tx.ImportSightings(old, m)
	case !im.opts.Force:
		im.imported.Differing++
		return nil
	}
	im.imported.Replaced++
	replaced := m
	replaced.ID = old.ID
	replaced.Pinned = m.Pinned || old.Pinned
	replaced.Sightings = nil
	old.Memory, err = tx.Update(old.ID, func(stored *memory.Memory) { *stored = replaced })
	if err != nil {
		return err
	}
	return tx.ImportSightings(old, m)
}

// ImportTombstones keeps tombstones from another machine, and returns how many memories that made it forget.
func ImportTombstones(w *workspace.Workspace, global bool, tombstones []memory.Tombstone) (int, error) {
	im := importer{w: w, imported: new(Imported)}
	err := im.importTombstones(global, tombstones)
	return im.imported.Removed, err
}

// importTombstones keeps tombstones from elsewhere, and forgets what they name.
func (im importer) importTombstones(global bool, tombstones []memory.Tombstone) error {
	if len(tombstones) == 0 {
		return nil
	}
	st, err := im.open(global)
	if st == nil {
		return err
	}
	var named []store.Row
	add := func(tx *store.Tx) error {
		named, err = tx.AddTombstones(tombstones)
		return err
	}
	if err := st.Rehearse(add); err != nil {
		return err
	}
	im.imported.Removed += len(named)
	switch {
	case im.opts.DryRun:
		return nil
	case len(named) == 0:
		return st.Write(add)
	}
	err = erase(im.w, im.w.Database(global), func(tx *store.Tx) error {
		if err := add(tx); err != nil {
			return err
		}
		return forgetRows(tx, named)
	})
	if err != nil || !global {
		return err
	}
	return forgetInProjects(im.w, named)
}

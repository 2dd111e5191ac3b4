package curate

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"carryover/src/internal/exchange"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// Export writes memories in the exchange format, oldest first.
func Export(w *workspace.Workspace, out io.Writer, scope workspace.Scope) error {
	shelves, err := w.StoresIn(scope)
	for _, shelf := range shelves {
		err = errors.Join(err, shelf.Each(store.Filter{}, func(r store.Row) error {
			r.Global = shelf.Global
			return exchange.Write(out, r.Memory)
		}))
	}
	return err
}

// Taken says what became of memories that were brought in.
type Taken struct {
	Added    int `json:"added"`
	Replaced int `json:"replaced"`
	// Present were there already. Differing have an id that is there with
	// another text or status, which is kept. Forgotten stay out.
	Present   int `json:"present"`
	Differing int `json:"differing"`
	Forgotten int `json:"forgotten"`
	Excluded  int `json:"excluded"`
}

// TakeOptions say how memories are brought in.
type TakeOptions struct {
	// Force replaces what differs, and brings back what was forgotten.
	Force  bool
	DryRun bool
}

// ReadExport reads and checks a whole export before anything is stored.
func ReadExport(w *workspace.Workspace, path string) ([]memory.Memory, error) {
	return exchange.ReadFile(path, w.Env.Now(), func(m memory.Memory) error {
		_, err := store.Admit(m)
		return err
	})
}

// Take stores memories as they are, under their ids: all of them or none.
func Take(w *workspace.Workspace, memories []memory.Memory, opts TakeOptions) (Taken, error) {
	var taken Taken
	if err := w.MaySave(); err != nil || len(memories) == 0 {
		return taken, err
	}
	stores := map[bool]*store.Store{}
	for _, m := range memories {
		if _, opened := stores[m.Global]; opened {
			continue
		}
		var err error
		if opts.DryRun {
			stores[m.Global], err = w.Open(w.Database(m.Global), false)
		} else {
			stores[m.Global], err = w.Target(m.Global)
		}
		if err != nil {
			return taken, err
		}
	}
	all := func() error {
		for _, m := range memories {
			if err := importOne(w, stores[m.Global], m, opts, &taken); err != nil {
				return fmt.Errorf("memory %s: %w", m.ID, err)
			}
		}
		return nil
	}
	if opts.DryRun {
		err := all()
		return taken, err
	}
	for _, global := range []bool{false, true} { // the personal store is locked first, as everywhere
		if st, inner := stores[global], all; st != nil {
			all = func() error { return st.Write(inner) }
		}
	}
	if err := all(); err != nil {
		return Taken{}, err
	}
	if taken.Added+taken.Replaced > 0 {
		w.Changed()
	}
	if own := stores[false]; own != nil && taken.Added > 1000 {
		return taken, own.Tidy()
	}
	return taken, nil
}

// importOne stores one memory; st is nil in a dry run against a store yet to be made.
func importOne(w *workspace.Workspace, st *store.Store, m memory.Memory, opts TakeOptions, taken *Taken) error {
	if excluded := w.ExcludedFiles(w.Project.Root); excluded != nil && slices.ContainsFunc(m.Files, excluded) {
		taken.Excluded++
		return nil
	}
	if st == nil {
		taken.Added++
		return nil
	}
	m.Global, m.Project = false, ""
	if m.Kind == memory.Command && m.Verified {
		m.Verified = shell.IsCheck(m.Text) // no run can have verified anything else
	}
	old, err := st.Get(m.ID)
	if err == nil {
		admitted, err := store.Admit(m)
		switch same := old.Text == admitted.Text && old.Kind == m.Kind && old.Status == admitted.Status; {
		case err != nil:
		case same:
			taken.Present++
		case !opts.Force:
			taken.Differing++
		default:
			if taken.Replaced++; !opts.DryRun {
				_, err = st.Update(m.ID, func(stored *memory.Memory) { *stored = m })
			}
		}
		return err
	}
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	gone, err := st.WasForgotten(m.ID)
	if gone && !opts.Force {
		taken.Forgotten++
		return nil
	}
	if taken.Added++; opts.DryRun || err != nil {
		return err
	}
	if gone {
		if err := st.Unforget(m.ID); err != nil {
			return err
		}
	}
	if _, err := st.Insert(m); err != nil || st != w.Own.Store {
		return err
	}
	return stale.Anchor(w, st, m)
}

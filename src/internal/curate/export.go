package curate

import (
	"fmt"
	"io"

	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Export writes the project's memories, or with global the personal ones, oldest first, and then what was forgotten.
func Export(w *workspace.Workspace, out io.Writer, global bool) error {
	st, err := existing(w, global)
	if st == nil {
		return err
	}
	write := func(r store.Row) error {
		v, err := st.View(r.ID)
		if err != nil {
			return err
		}
		r.Sightings = v.Sightings
		if r.StaleInCheckout() || len(r.Gone) > 0 {
			r.Memory = r.Everywhere()
		}
		r.Global = global
		return exchange.WriteMemory(out, exchange.Memory{Memory: r.Memory, Records: v.Records})
	}
	return st.Read(func() error {
		if err := st.Each(store.Filter{}, write); err != nil {
			return fmt.Errorf("export the memories: %w", err)
		}
		return ExportForgotten(w, out, global)
	})
}

// ExportForgotten writes only the record of what was forgotten.
func ExportForgotten(w *workspace.Workspace, out io.Writer, global bool) error {
	st, err := existing(w, global)
	if st == nil {
		return err
	}
	tombstones, err := st.Tombstones()
	if err != nil {
		return fmt.Errorf("export what was forgotten: %w", err)
	}
	return exchange.WriteTombstones(out, global, tombstones)
}

// ReadExport reads and checks a whole export before anything is stored.
func ReadExport(w *workspace.Workspace, path string) (exchange.Content, error) {
	return exchange.ReadFile(path, w.Env.Now(), func(m memory.Memory) error {
		_, err := store.Admit(m)
		return err
	})
}

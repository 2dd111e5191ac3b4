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
	writer := exchange.NewWriter(out, global)
	return st.Read(func() error {
		if err := st.Each(store.Filter{}, func(r store.Row) error { return exportRow(st, writer, r) }); err != nil {
			return fmt.Errorf("export the memories: %w", err)
		}
		return exportForgotten(st, writer)
	})
}

func exportRow(st *store.Store, writer *exchange.Writer, r store.Row) error {
	v, err := st.View(r.ID)
	if err != nil {
		return err
	}
	r.Sightings = v.Sightings
	if r.StaleInCheckout() || len(r.Gone) > 0 {
		r.Memory = r.Everywhere()
	}
	return writer.Write(exchange.Memory{Memory: r.Memory, Records: v.Records})
}

// ExportForgotten writes only the record of what was forgotten.
func ExportForgotten(w *workspace.Workspace, out io.Writer, global bool) error {
	st, err := existing(w, global)
	if st == nil {
		return err
	}
	return exportForgotten(st, exchange.NewWriter(out, global))
}

func exportForgotten(st *store.Store, writer *exchange.Writer) error {
	tombstones, err := st.Tombstones()
	if err != nil {
		return fmt.Errorf("export what was forgotten: %w", err)
	}
	return writer.WriteTombstones(tombstones)
}

// ReadExport reads and checks a whole export before anything is stored.
func ReadExport(w *workspace.Workspace, path string) (exchange.Content, error) {
	return exchange.ReadFile(path, w.Env.Now(), func(m memory.Memory) error {
		_, err := store.Admit(m)
		return err
	})
}

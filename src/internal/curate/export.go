package curate

import (
	"fmt"
	"io"

	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// Export writes the project's memories, or with global the personal ones,
// oldest first. The record of what was forgotten rides on their lines.
func Export(w *workspace.Workspace, out io.Writer, global bool) error {
	st, err := existing(w, global)
	if st == nil {
		return err
	}
	return st.Read(func() error {
		writer := exchange.NewWriter(out, global, st.Tombstones)
		err := st.Each(store.Filter{}, func(r store.Row) error {
			sightings, err := st.Sightings(r)
			if err != nil {
				return err
			}
			r.Sightings = sightings
			return writer.Write(r.Memory)
		})
		if err != nil {
			return fmt.Errorf("export the memories: %w", err)
		}
		behind, err := writer.Behind()
		if behind > 0 {
			w.Warnf("%s of what was forgotten found no memory to ride on; `carryover export --forgotten` writes them all",
				words.Count(behind, "record"))
		}
		return err
	})
}

// ExportForgotten writes only the record of what was forgotten.
func ExportForgotten(w *workspace.Workspace, out io.Writer, global bool) error {
	st, err := existing(w, global)
	if st == nil {
		return err
	}
	return st.Read(exchange.NewWriter(out, global, st.Tombstones).WriteTombstones)
}

// ReadExport reads and checks a whole export before anything is stored.
func ReadExport(w *workspace.Workspace, path string) (exchange.Content, error) {
	return exchange.ReadFile(path, w.Env.Now(), func(m memory.Memory) error {
		_, err := store.Admit(m)
		return err
	})
}

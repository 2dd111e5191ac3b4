package search

import (
	"sync"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate/team"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Collect reads memories from each store of a scope, and fills in what is shown of them but not stored with them.
func Collect(w *workspace.Workspace, scope workspace.Scope, read func(*store.Store) ([]store.Row, error)) ([]memory.Memory, error) {
	stores, err := w.StoresIn(scope)
	if err != nil {
		return nil, err
	}
	annotate := annotator(w)
	memories := []memory.Memory{}
	for _, st := range stores {
		rows, err := read(st.Store)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			row.Global = st.Global
			annotate(&row.Memory)
			memories = append(memories, row.Memory)
		}
	}
	return memories, nil
}

// annotator gives memories their guards, and the files that they were shared as.
func annotator(w *workspace.Workspace) func(*memory.Memory) {
	watched := map[string][]string{}
	guards, _ := brief.Guards(w) // if they cannot be read, none is in force, and status says why
	for _, g := range guards {
		watched[g.Memory] = append(watched[g.Memory], g.String())
	}
	sharedAs := sync.OnceValue(func() map[string]string {
		files := map[string]string{}
		for _, file := range team.Readable(w.Project.Root) {
			files[file.AuthorID] = file.SharedFile
		}
		return files
	})
	return func(m *memory.Memory) {
		m.SharedAs = sharedAs()[m.ID]
		m.Guards = watched[m.ID]
		delete(watched, m.ID) // a second memory with that id is another project's
	}
}

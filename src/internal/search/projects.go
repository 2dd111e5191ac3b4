package search

import "carryover/src/internal/project/workspace"

// eachOtherProject visits the other projects that may be read, with one open at a time. One that fails is named and left out.
func eachOtherProject(w *workspace.Workspace, visit func(*workspace.Workspace) error) {
	for _, p := range w.Registry.All() {
		other := w.Other(p)
		if p.ID == w.Project.ID || other.MayReadFromOutside() != nil {
			continue
		}
		if err := visit(other); err != nil {
			w.Warnf("project %s is left out: %s", p.Name, workspace.Explain(err))
		}
		_ = other.Close() // it was only read
	}
}

// eachOtherStore is eachOtherProject for their stores.
func eachOtherStore(w *workspace.Workspace, visit func(workspace.Store) error) {
	eachOtherProject(w, func(other *workspace.Workspace) error { return withOwnStore(other, visit) })
}

// withOwnStore visits a project's store, if it has one.
func withOwnStore(w *workspace.Workspace, visit func(workspace.Store) error) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	return visit(workspace.Store{Store: st, Project: w.Project.Name})
}

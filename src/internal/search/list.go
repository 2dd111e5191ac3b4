package search

import (
	"fmt"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// List returns a page of memories, newest first. A limit of 0 means all.
func List(w *workspace.Workspace, scope workspace.Scope, f store.Filter, limit, offset int) ([]memory.Memory, error) {
	wanted := 0
	if limit > 0 {
		wanted = offset + limit
	}
	all, err := Collect(w, scope, func(st *store.Store) ([]store.Row, error) { return st.List(f, wanted, 0) })
	if err != nil {
		return nil, fmt.Errorf("list memories: %w", err)
	}
	return newest(all, limit, offset), nil
}

func newest(memories []memory.Memory, limit, offset int) []memory.Memory {
	slices.SortStableFunc(memories, func(a, b memory.Memory) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return atMost(memories[min(len(memories), offset):], limit)
}

// Total counts the memories that pass a filter.
func Total(w *workspace.Workspace, scope workspace.Scope, f store.Filter) (int, error) {
	stores, err := w.StoresIn(scope)
	if err != nil {
		return 0, err
	}
	total := 0
	for _, st := range stores {
		n, err := st.Count(f)
		if err != nil {
			return 0, fmt.Errorf("count memories: %w", err)
		}
		total += n
	}
	return total, nil
}

// ListEverywhere is the newest memories of all projects, and how many there are. A limit of 0 means all.
func ListEverywhere(w *workspace.Workspace, f store.Filter, limit int) (all []memory.Memory, total int, err error) {
	all = []memory.Memory{}
	add := func(w *workspace.Workspace, scope workspace.Scope) error {
		found, err := List(w, scope, f, limit, 0)
		if err != nil {
			return err
		}
		for _, m := range found {
			if !m.Global {
				m.Project = w.Project.Name
			}
			all = append(all, m)
		}
		count, err := Total(w, scope, f)
		total += count
		return err
	}
	if err := add(w, workspace.Both); err != nil {
		return nil, 0, err
	}
	eachOtherProject(w, func(other *workspace.Workspace) error { return add(other, workspace.ProjectOnly) })
	return newest(all, limit, 0), total, nil
}

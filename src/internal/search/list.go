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
	stores, err := w.StoresIn(scope)
	if err != nil {
		return nil, err
	}
	// One store can skip by itself; two are merged first.
	wanted, skipped := limit, offset
	if len(stores) > 1 {
		skipped = 0
		if limit > 0 {
			wanted += offset
		}
	}
	page := []memory.Memory{}
	for _, st := range stores {
		rows, err := st.List(f, wanted, skipped)
		if err != nil {
			return nil, fmt.Errorf("list memories: %w", err)
		}
		for _, row := range rows {
			row.Global = st.Global
			page = append(page, row.Memory)
		}
	}
	slices.SortStableFunc(page, func(a, b memory.Memory) int { return b.CreatedAt.Compare(a.CreatedAt) })
	page = atMost(page[min(len(page), offset-skipped):], limit)
	Annotate(w, page)
	return page, nil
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
func ListEverywhere(w *workspace.Workspace, f store.Filter, limit int) ([]memory.Memory, int, error) {
	page, err := List(w, workspace.Both, f, limit, 0)
	if err != nil {
		return nil, 0, err
	}
	for i := range page {
		if !page[i].Global {
			page[i].Project = w.Project.Name
		}
	}
	total, err := Total(w, workspace.Both, f)
	eachOtherProject(w, func(other *workspace.Workspace) error {
		theirs, err := List(other, workspace.ProjectOnly, f, limit, 0)
		if err != nil {
			return err
		}
		for _, m := range theirs {
			m.Project = other.Project.Name
			page = append(page, m)
		}
		count, err := Total(other, workspace.ProjectOnly, f)
		total += count
		return err
	})
	slices.SortStableFunc(page, func(a, b memory.Memory) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return atMost(page, limit), total, err
}

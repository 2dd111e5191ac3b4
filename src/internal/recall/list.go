package recall

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// List returns a page of memories, newest first. A limit of 0 means all.
func List(w *workspace.Workspace, scope workspace.Scope, f store.Filter, limit, offset int) ([]memory.Memory, error) {
	shelves, err := w.StoresIn(scope)
	if err != nil {
		return nil, err
	}
	// One store can skip by itself; two are merged first.
	take, skip := limit, offset
	if len(shelves) > 1 && limit > 0 {
		take = limit + offset
	}
	if len(shelves) > 1 {
		skip = 0
	}
	page := []memory.Memory{}
	for _, shelf := range shelves {
		rows, err := shelf.List(f, take, skip)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			r.Global = shelf.Global
			page = append(page, r.Memory)
		}
	}
	slices.SortStableFunc(page, func(a, b memory.Memory) int { return b.CreatedAt.Compare(a.CreatedAt) })
	if page = page[min(len(page), offset-skip):]; limit > 0 {
		page = page[:min(len(page), limit)]
	}
	return page, nil
}

// Total counts the memories that pass a filter.
func Total(w *workspace.Workspace, scope workspace.Scope, f store.Filter) (total int, err error) {
	shelves, err := w.StoresIn(scope)
	for _, shelf := range shelves {
		if err == nil {
			var n int
			n, err = shelf.Count(f)
			total += n
		}
	}
	return total, err
}

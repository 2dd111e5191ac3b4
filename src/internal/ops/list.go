package ops

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/recall"
	"carryover/src/internal/store"
)

// Scope says whose memories a listing holds.
type Scope int

// The scopes.
const (
	Both Scope = iota
	ProjectOnly
	PersonalOnly
)

func (w *Workspace) shelvesIn(scope Scope) ([]recall.Shelf, error) {
	shelves, err := w.Shelves()
	return slices.DeleteFunc(shelves, func(s recall.Shelf) bool {
		return scope == ProjectOnly && s.Global || scope == PersonalOnly && !s.Global
	}), err
}

// List returns a page of memories, newest first. A limit of 0 means all.
func (w *Workspace) List(scope Scope, f store.Filter, limit, offset int) ([]memory.Memory, error) {
	shelves, err := w.shelvesIn(scope)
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
func (w *Workspace) Total(scope Scope, f store.Filter) (total int, err error) {
	shelves, err := w.shelvesIn(scope)
	for _, shelf := range shelves {
		if err == nil {
			var n int
			n, err = shelf.Count(f)
			total += n
		}
	}
	return total, err
}

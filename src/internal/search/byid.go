package search

import (
	"errors"
	"slices"
	"strings"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/vault/notes"
)

// idIn is a query without what comes along when an id is copied from "(2d ago, id 4ae1mtj7sr)".
func idIn(query string) string {
	return strings.TrimPrefix(strings.Trim(query, " \t\r\n()`\"'.,"), "id ")
}

// memoriesByID finds the memory whose id is the whole query. A session's id stands for its summary.
func memoriesByID(stores []workspace.Store, q rank.Query) ([]Hit, error) {
	typed := idIn(q.Text)
	var hits []Hit
	for _, st := range stores {
		var numbers []int64
		for _, id := range slices.Compact([]string{typed, strings.ToLower(typed), session.SummaryID(typed)}) {
			row, err := st.Get(id)
			if errors.Is(err, store.ErrNotFound) {
				continue
			}
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, row.N)
		}
		found, err := loadPassing(st, numbers, q.Filter)
		if err != nil {
			return nil, err
		}
		hits = append(hits, found...)
	}
	return hits, nil
}

func loadPassing(st workspace.Store, numbers []int64, f store.Filter) ([]Hit, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	outlines, err := st.Outlines(numbers, f)
	if err != nil {
		return nil, err
	}
	var passing []int64
	for _, o := range outlines {
		passing = append(passing, o.N)
	}
	return rank.Load(st, passing)
}

// noteByID finds the note whose id is the whole query.
func noteByID(w *workspace.Workspace, q rank.Query) []Hit {
	note, found := notes.NoteByID(w, strings.ToLower(idIn(q.Text)))
	if !found || !wantsNotes(q.Filter) || !notePasses(note, q.Filter) {
		return nil
	}
	note.Text, _, _ = strings.Cut(note.Text, "\n") // as in any result, without its body
	return []Hit{{Memory: note}}
}

// aheadOf adds to hits those that were named by their ids, with a score that puts them first.
func aheadOf(hits, named []Hit) []Hit {
	best := 0.0
	for _, h := range hits {
		best = max(best, h.Score)
	}
	for _, n := range named {
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.ID == n.ID && h.Database == n.Database })
		n.Score = best + 1
		n.Why = "it has that id"
		hits = append(hits, n)
	}
	return hits
}

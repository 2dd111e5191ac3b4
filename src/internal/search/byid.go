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
		for _, id := range slices.Compact([]string{typed, strings.ToLower(typed), session.SummaryID(typed)}) {
			row, err := st.Get(id)
			if errors.Is(err, store.ErrNotFound) {
				continue
			}
			if err != nil {
				return nil, err
			}
			passing, err := st.Outlines([]int64{row.N}, q.Filter)
			if err != nil {
				return nil, err
			}
			if len(passing) > 0 {
				hits = append(hits, rank.HitOf(st, row))
			}
		}
	}
	return hits, nil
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

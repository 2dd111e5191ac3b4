package search

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// searchNotes finds the vault's matches for a search.
func searchNotes(w *workspace.Workspace, q Query) (hits []Hit) {
	f := q.Filter
	if !wantsNotes(f) {
		return nil
	}
	limit := q.Limit
	if f.File != "" || f.FilePart != "" || !f.Since.IsZero() || !f.Until.IsZero() {
		limit = 0 // the filter may pass over any number of them
	}
	notes.WithNotes(w, func(index *graph.Index) error {
		found, err := index.Search(q.Text, limit)
		score := 1.0
		for _, h := range found {
			if notePasses(h.Memory, f) {
				// The index knows best how notes rank among themselves.
				score = min(h.Relevance, score*0.999)
				hits = append(hits, Hit{Memory: h.Memory, Score: score})
			}
		}
		return err
	})
	return hits
}

func wantsNotes(f store.Filter) bool {
	otherKinds := len(f.Kinds) > 0 && !slices.Contains(f.Kinds, memory.Note)
	otherStatus := f.Status != "" && f.Status != memory.Active
	return !otherKinds && !otherStatus && f.Session == "" && f.Branch == "" && f.Agent == ""
}

func notePasses(note memory.Memory, f store.Filter) bool {
	if note.CreatedAt.Before(f.Since) || !f.Until.IsZero() && !note.CreatedAt.Before(f.Until) {
		return false
	}
	if !strings.Contains(vault.Fold(note.Files[0]), vault.Fold(f.FilePart)) {
		return false
	}
	return f.File == "" || strings.Contains(note.Files[0]+"/", "/"+strings.Trim(f.File, "/")+"/")
}

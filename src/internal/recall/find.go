package recall

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// ErrBadQuery wraps every reason for which a query is not run.
var ErrBadQuery = errors.New("cannot search")

// Query is a search.
type Query struct {
	Text   string
	Filter store.Filter
	// Limit is the most results; 0 means as many as a search ever returns.
	Limit       int
	AllProjects bool
}

const maxResults = 1000

// Search finds memories, the best first.
func Search(w *workspace.Workspace, q Query) ([]Hit, error) {
	if strings.TrimSpace(q.Text) == "" {
		return nil, fmt.Errorf("%w: the query is empty", ErrBadQuery)
	}
	if utf8.RuneCountInString(q.Text) > MaxQuery {
		return nil, fmt.Errorf("%w: the query is longer than %d characters; give its main words", ErrBadQuery, MaxQuery)
	}
	if q.Limit <= 0 || q.Limit > maxResults {
		q.Limit = maxResults
	}
	open := w.StoresToRecall
	if q.AllProjects {
		open = w.Stores
	}
	shelves, err := open()
	if err != nil {
		return nil, err
	}
	if q.AllProjects {
		others, done := w.OtherStores()
		defer done()
		for i := range shelves {
			if !shelves[i].Global {
				shelves[i].Project = w.Project.Name
			}
		}
		shelves = append(shelves, others...)
	}
	hits, err := rankByBoth(w, shelves, wordQuery{Text: q.Text, Filter: q.Filter, Limit: q.Limit, Now: w.Env.Now(), Branch: w.Project.Branch()})
	return withNoteHits(w, append([]Hit{}, hits...), q), err
}

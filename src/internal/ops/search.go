package ops

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/recall"
	"carryover/src/internal/store"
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
func (w *Workspace) Search(q Query) ([]recall.Hit, error) {
	if strings.TrimSpace(q.Text) == "" {
		return nil, fmt.Errorf("%w: the query is empty", ErrBadQuery)
	}
	if utf8.RuneCountInString(q.Text) > recall.MaxQuery {
		return nil, fmt.Errorf("%w: the query is longer than %d characters; give its main words", ErrBadQuery, recall.MaxQuery)
	}
	if q.Limit <= 0 || q.Limit > maxResults {
		q.Limit = maxResults
	}
	shelves, err := w.Shelves()
	if err != nil {
		return nil, err
	}
	if q.AllProjects {
		others, done := w.otherShelves()
		defer done()
		for i := range shelves {
			if !shelves[i].Global {
				shelves[i].Project = w.Project.Name
			}
		}
		shelves = append(shelves, others...)
	}
	hits, err := w.rank(shelves, recall.Query{Text: q.Text, Filter: q.Filter, Limit: q.Limit, Now: w.Env.Now(), Branch: w.Project.Branch()})
	return w.withNoteHits(append([]recall.Hit{}, hits...), q), err
}

// otherShelves opens every other project's store; done closes them.
func (w *Workspace) otherShelves() (shelves []recall.Shelf, done func()) {
	var opened []*Workspace
	for _, p := range w.registry.All() {
		if p.ID == w.Project.ID {
			continue
		}
		o := w.other(p)
		opened = append(opened, o)
		if st, err := o.Store(); err != nil {
			w.warn("project %s is left out: %s", p.Name, Explain(err))
		} else if st != nil {
			shelves = append(shelves, recall.Shelf{Store: st, Project: p.Name})
		}
	}
	return shelves, func() {
		for _, o := range opened {
			_ = o.Close() // they were only read
		}
	}
}

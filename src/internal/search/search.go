// Package search answers what a person or their agent asks of memory: a search, a list, one memory, the sessions, a file's history.
package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/store"
)

const (
	// MaxQuery is the longest query, in characters.
	MaxQuery   = 10_000
	maxResults = 1000
)

// ErrBadQuery wraps every reason for which a query is not run.
var ErrBadQuery = errors.New("cannot search")

// Hit is a memory that was found, and why.
type Hit = rank.Hit

// Query is a search.
type Query struct {
	Text   string
	Filter store.Filter
	// Limit is the most results; 0 means as many as a search ever returns.
	Limit       int
	AllProjects bool
}

// Search finds memories and notes, the best first.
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
		open = w.Stores // the surrounding project comes with all the others
	}
	stores, err := open()
	if err != nil {
		return nil, err
	}
	for i := range stores {
		if q.AllProjects && !stores[i].Global {
			stores[i].Project = w.Project.Name
		}
	}
	f := newFinder(w, q)
	if err := f.search(stores); err != nil {
		return nil, err
	}
	if q.AllProjects {
		eachOtherProject(w, passages.Update) // the worker may not be done with an import
		eachOtherStore(w, func(st workspace.Store) error { return f.search([]workspace.Store{st}) })
	}
	f.searchNotes(w, q)
	hits := rank.Top(append([]Hit{}, f.results()...), q.Limit)
	annotate := annotator(w)
	for i := range hits {
		annotate(&hits[i].Memory)
	}
	if slices.ContainsFunc(hits, func(h Hit) bool { return h.Project != "" && h.Database != w.Own.Path }) {
		eachOtherProject(w, func(other *workspace.Workspace) error { return addOrigins(other, hits) })
	}
	return hits, addOrigins(w, hits)
}

// finder gathers a query's best hits from one group of stores after another.
type finder struct {
	query   rank.Query
	byWords []Hit
	// byID is what the query names by its id.
	byID []Hit
	// meaning is nil where search is by words alone.
	meaning *meaningSearch
}

func newFinder(w *workspace.Workspace, q Query) *finder {
	f := &finder{query: rank.Query{Text: q.Text, Filter: q.Filter, Limit: q.Limit, Situation: rank.SituationOf(w)}}
	// A quoted phrase asks for those very words.
	if w.Settings.Embeddings.On() && !w.OffTheRecord() && len(rank.Quoted(q.Text)) == 0 {
		f.query.Limit = max(q.Limit, rank.FusionDepth)
		f.meaning = &meaningSearch{w: w, query: f.query}
	}
	return f
}

func (f *finder) search(stores []workspace.Store) error {
	hits, err := rank.Search(stores, f.query)
	if err != nil {
		return err
	}
	f.byWords = rank.Top(append(f.byWords, hits...), f.query.Limit)
	named, err := memoriesByID(stores, f.query)
	if err != nil {
		return fmt.Errorf("look the query up as an id: %w", err)
	}
	f.byID = append(f.byID, named...)
	if f.meaning != nil {
		f.meaning.search(stores)
	}
	return nil
}

func (f *finder) searchNotes(w *workspace.Workspace, q Query) {
	found := searchNotes(w, q)
	for _, phrase := range rank.Quoted(q.Text) {
		found = slices.DeleteFunc(found, func(note Hit) bool { return !rank.HasPhrase(note.Text, phrase) })
	}
	f.byWords = append(f.byWords, found...)
	f.byID = append(f.byID, noteByID(w, f.query)...)
	if f.meaning != nil && wantsNotes(q.Filter) {
		f.meaning.searchNotes()
	}
}

func (f *finder) results() []Hit {
	if f.meaning == nil {
		return aheadOf(f.byWords, f.byID)
	}
	if len(f.byWords) == 0 { // words that are found mean something
		f.meaning.dropNonsense()
	}
	return aheadOf(rank.Fuse(f.byWords, f.meaning.results()), f.byID)
}

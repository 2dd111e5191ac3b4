package search

import (
	"cmp"
	"fmt"
	"slices"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/store"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// meaningSearch gathers the memories and notes that are nearest to a query in meaning.
// Whatever keeps it from that costs one warning and no result.
type meaningSearch struct {
	w     *workspace.Workspace
	query rank.Query

	asked   bool
	meaning embed.Meaning
	covered bool // something has vectors of that space
	nearest []Hit
	failure error
}

// ready embeds the query when it is first needed, and reports whether there is a vector to search with.
func (m *meaningSearch) ready() bool {
	if !m.asked {
		m.asked = true
		m.meaning, m.failure = embed.Query(m.w, m.query.Text)
	}
	return m.failure == nil && m.meaning.Vector != nil
}

func (m *meaningSearch) search(stores []workspace.Store) {
	for _, st := range stores {
		if m.ready() {
			m.failure = m.searchStore(st)
		}
	}
}

func (m *meaningSearch) searchStore(st workspace.Store) error {
	space, err := st.Space()
	if err != nil {
		return fmt.Errorf("read which model made the vectors: %w", err)
	}
	if space != m.meaning.Space {
		if space.Model == m.meaning.Space.Model && st.Store == m.w.Own.Store && m.w.Embeds() {
			// Same name, other dimensions: the endpoint now serves another model, so drop the old vectors.
			return st.Write(func(tx *store.Tx) error { return tx.UseSpace(m.meaning.Space) })
		}
		return nil
	}
	hits, err := rank.Nearest(st, m.query, m.meaning.Vector, m.meaning.Unrelated)
	m.add(hits)
	return err
}

func (m *meaningSearch) add(hits []Hit) {
	m.covered = true
	m.nearest = rank.Top(append(m.nearest, hits...), rank.MeaningDepth)
}

// searchNotes also has the worker embed the notes that lack a vector.
func (m *meaningSearch) searchNotes() {
	if !embed.IsLocal(m.w) {
		return
	}
	notes.WithNotes(m.w, func(index *graph.Index) error {
		if !m.ready() {
			return nil
		}
		found, err := index.Nearest(m.meaning.Space.Model, m.meaning.Vector, rank.MeaningDepth)
		if err != nil {
			return err
		}
		var hits []Hit
		for _, note := range found {
			closeness := note.Relevance - float64(m.meaning.Unrelated)
			if closeness > 0 && notePasses(note.Memory, m.query.Filter) {
				hits = append(hits, Hit{Memory: note.Memory, Score: closeness, Cosine: float32(note.Relevance)})
			}
		}
		if len(found) > 0 {
			m.add(hits)
		}
		missing, err := index.Unembedded(m.meaning.Space.Model, 1)
		if len(missing) > 0 {
			m.failure = embed.Start(m.w)
		}
		return err
	})
}

// dropNonsense forgets the nearest texts if the query means nothing, since some are near to any query.
func (m *meaningSearch) dropNonsense() {
	if len(m.nearest) == 0 || !m.ready() {
		return
	}
	closest := slices.MaxFunc(m.nearest, func(a, b Hit) int { return cmp.Compare(a.Cosine, b.Cosine) })
	nonsense, err := m.meaning.IsNonsense(closest.Cosine)
	if err != nil {
		m.w.Log.Debug("the query is taken to make sense", "error", err)
	}
	if nonsense {
		m.nearest = nil
	}
}

// results also has the worker compute the vectors that are missing.
func (m *meaningSearch) results() []Hit {
	if m.asked && m.ready() {
		m.failure = embed.Later(m.w)
	}
	if m.asked && m.ready() && !m.covered {
		m.failure = fmt.Errorf("nothing has a vector from %s yet; `carryover compress` waits for the worker to make them", m.meaning.Model)
	}
	if m.failure != nil {
		m.w.Warnf("searched by words alone: %s", workspace.Explain(m.failure))
		return nil
	}
	return m.nearest
}

// NotesByMeaning finds the vault's notes that are nearest to a text, the nearest first. It takes a model on this machine.
func NotesByMeaning(w *workspace.Workspace, text string) []Hit {
	m := meaningSearch{w: w, query: rank.Query{Text: text}}
	m.searchNotes()
	m.dropNonsense()
	return m.results()
}

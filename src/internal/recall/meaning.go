package recall

import (
	"context"
	"fmt"

	"carryover/src/internal/embed"
	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/rank"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// meaningSearch gathers the memories that are nearest to a query in meaning.
// Whatever keeps it from that costs one warning and no result.
type meaningSearch struct {
	w     *workspace.Workspace
	query rank.Query

	asked   bool
	model   string
	vector  []float32
	space   store.Space
	covered bool // some store has vectors of that space
	nearest []Hit
	failure error
}

func (m *meaningSearch) search(stores []workspace.Store) {
	if !m.asked && len(stores) > 0 {
		m.asked = true
		m.failure = m.embedQuery()
	}
	for _, st := range stores {
		if m.failure == nil && m.vector != nil {
			m.failure = m.searchStore(st)
		}
	}
}

// embedQuery leaves the vector nil for a query that must not be sent.
func (m *meaningSearch) embedQuery() error {
	embedder, err := model.ChooseEmbedder(m.w.Env, m.w.Settings)
	if err != nil {
		return err
	}
	text := memory.Clip(memory.OneLine(secret.Redact(m.query.Text)), embed.EmbedChars)
	if text == "" || secret.IsDump(m.query.Text) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), embed.QueryPatience)
	defer cancel()
	query, err := embedder.EmbedQuery(ctx, text)
	if err != nil {
		return err
	}
	m.model = embedder.Name()
	m.vector = query
	m.space = store.Space{Model: embedder.Space(), Dimensions: len(m.vector)}
	return nil
}

func (m *meaningSearch) searchStore(st workspace.Store) error {
	space, err := st.Space()
	if err != nil {
		return fmt.Errorf("read which model made the vectors: %w", err)
	}
	if space != m.space {
		if space.Model == m.space.Model && st.Store == m.w.Own.Store && m.w.Embeds() {
			// Only a query can show that the name has a new model behind it.
			return st.Write(func(tx *store.Tx) error { return tx.UseSpace(m.space) })
		}
		return nil
	}
	hits, err := rank.Nearest([]workspace.Store{st}, m.query, m.vector)
	m.nearest = rank.Top(append(m.nearest, hits...), m.query.Limit)
	m.covered = true
	return err
}

// results also has the worker compute the vectors that are missing.
func (m *meaningSearch) results() []Hit {
	if m.failure == nil && m.vector != nil {
		m.failure = embed.Later(m.w)
	}
	if m.failure == nil && m.vector != nil && !m.covered {
		m.failure = fmt.Errorf("no memory has a vector from %s yet; `carryover compress` waits for the worker to compute them", m.model)
	}
	if m.failure != nil {
		m.w.Warnf("searched by words alone: %s", workspace.Explain(m.failure))
		return nil
	}
	return m.nearest
}

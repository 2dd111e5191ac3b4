package ops

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/recall"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/worker"
)

const (
	embedBatch = 32
	// embedChars of a memory stand for it, which small models can still take.
	embedChars = 1600
	// queryPatience is how long a search waits for its query's vector.
	queryPatience = 5 * time.Second
)

// embeds reports whether the project's text may go to an embedding endpoint.
func (w *Workspace) embeds() bool { return w.Settings.Embeddings.On() && w.MaySave() == nil }

// QueueEmbedding asks for vectors when the worker next runs, and starts none.
func (w *Workspace) QueueEmbedding() {
	if !w.embeds() {
		return
	}
	if err := worker.Enqueue(w.Env, w.Job(JobEmbed)); err != nil {
		w.Log.Warn("embedding could not be queued", "error", err)
	}
}

// EmbedLater has the worker compute vectors, if new memories lack them.
func (w *Workspace) EmbedLater() error {
	if !w.embeds() {
		return nil
	}
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		w.Notify(AreaEmbeddings, "semantic search is off: "+err.Error()+".")
		return nil //nolint:nilerr // memory itself still works
	}
	shelves, err := w.Shelves()
	for _, shelf := range shelves {
		behind, failed := shelf.VectorsBehind(embedder.Name())
		if err = errors.Join(err, failed); behind && !w.waiting(JobEmbed) {
			return errors.Join(err, w.Later(w.Job(JobEmbed)))
		}
	}
	return err
}

// waiting reports whether the project's job of this kind is sitting out a
// pause, which a new job would cut short.
func (w *Workspace) waiting(kind JobKind) bool {
	return slices.ContainsFunc(worker.Pending(w.Env, kind.lane()), func(j worker.Job) bool {
		return JobKind(j.Kind) == kind && j.Project == w.Project.ID && j.NotBefore.After(w.Env.Now())
	})
}

// Embed gives a vector to every memory of the project, and every personal one.
func (w *Workspace) Embed(ctx context.Context) error {
	if !w.embeds() {
		return nil
	}
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		return err
	}
	shelves, err := w.Shelves()
	for _, shelf := range shelves {
		if err == nil {
			err = errors.Join(w.embedAll(ctx, embedder, shelf.Store), shelf.Sketch())
		}
	}
	return err
}

func (w *Workspace) embedAll(ctx context.Context, embedder model.Embedder, st *store.Store) error {
	space, err := st.Space()
	if err == nil && space.Model != embedder.Name() {
		// The old vectors go only once the new model has shown that it works.
		if space, err = probe(ctx, embedder); err == nil {
			err = st.UseSpace(space)
		}
	}
	for below, restarted := int64(math.MaxInt64), false; err == nil; {
		var rows []store.Row
		if rows, err = st.Unembedded(below, embedBatch); len(rows) == 0 {
			break
		}
		below = rows[len(rows)-1].N
		var vectors [][]float32
		if vectors, err = w.vectorsOf(ctx, embedder, rows); err != nil {
			break
		}
		err = st.Write(func() error {
			for i, v := range vectors {
				if len(v) > 0 && len(v) != space.Dimensions {
					if restarted {
						return errors.New("the embedding endpoint keeps changing its vectors' dimension; check embeddings.model")
					}
					// Another model now answers to the same name.
					space.Dimensions, below, restarted = len(v), math.MaxInt64, true
					return st.UseSpace(space)
				}
				if err := st.SetVector(rows[i], v); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return err
}

func probe(ctx context.Context, embedder model.Embedder) (store.Space, error) {
	vectors, err := embedder.Embed(ctx, []string{"memory"})
	if err != nil {
		return store.Space{}, err
	}
	return store.Space{Model: embedder.Name(), Dimensions: len(vectors[0])}, nil
}

// vectorsOf leaves a vector empty for a memory that must not be sent, or that
// the endpoint will not take, so that it does not hold up the rest for ever.
func (w *Workspace) vectorsOf(ctx context.Context, embedder model.Embedder, rows []store.Row) ([][]float32, error) {
	var texts []string
	var places []int
	for i, r := range rows {
		if !w.touchesExcluded(r.Memory) {
			texts, places = append(texts, memory.Clip(secret.Redact(r.Text), embedChars)), append(places, i)
		}
	}
	vectors := make([][]float32, len(rows))
	if len(texts) == 0 {
		return vectors, nil
	}
	computed, err := embedder.Embed(ctx, texts)
	for i, v := range computed {
		vectors[places[i]] = v
	}
	if err == nil || !model.Explain(err).Rejected() {
		return vectors, err
	}
	if len(rows) == 1 {
		_, err := probe(ctx, embedder) // it is this text only if the endpoint takes another
		return vectors, err
	}
	half := len(rows) / 2
	if vectors, err = w.vectorsOf(ctx, embedder, rows[:half]); err != nil {
		return nil, err
	}
	rest, err := w.vectorsOf(ctx, embedder, rows[half:])
	return append(vectors, rest...), err
}

// touchesExcluded finds memories that were stored before an exclude came to cover them.
func (w *Workspace) touchesExcluded(m memory.Memory) bool {
	excluded := w.excluded(w.Project.Root)
	return excluded != nil && slices.ContainsFunc(m.Files, excluded)
}

// rank ranks by words and, where it can, by meaning too. Whatever keeps it
// from that costs one warning and no result.
func (w *Workspace) rank(shelves []recall.Shelf, q recall.Query) ([]recall.Hit, error) {
	if !w.Settings.Embeddings.On() || w.offTheRecord() || len(shelves) == 0 {
		return recall.Search(shelves, q)
	}
	limit := q.Limit
	q.Limit = max(limit, recall.FusionDepth)
	hits, err := recall.Search(shelves, q)
	if err != nil {
		return nil, err
	}
	if near, err := w.byMeaning(shelves, q); err != nil {
		w.warn("searched by words alone: %s", Explain(err))
	} else {
		hits = recall.Fuse(hits, near)
	}
	return hits[:min(len(hits), limit)], nil
}

func (w *Workspace) byMeaning(shelves []recall.Shelf, q recall.Query) ([]recall.Hit, error) {
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	text := memory.Clip(memory.OneLine(secret.Redact(q.Text)), embedChars)
	if err != nil || text == "" || secret.IsDump(q.Text) {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), queryPatience)
	defer cancel()
	vectors, err := embedder.Embed(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	want := store.Space{Model: embedder.Name(), Dimensions: len(vectors[0])}
	var ready []recall.Shelf
	for _, shelf := range shelves {
		space, err := shelf.Space()
		if space == want {
			ready = append(ready, shelf)
		} else if err == nil && space.Model == want.Model && shelf.Store == w.own.store && w.embeds() {
			err = shelf.UseSpace(want) // only a query can show that the name has a new model behind it
		}
		if err != nil {
			return nil, err
		}
	}
	if err := w.EmbedLater(); err != nil {
		return nil, err
	}
	if len(ready) == 0 {
		return nil, errors.New("no memory has a vector from " + want.Model + " yet; `carryover compress` waits for the worker to compute them")
	}
	return recall.Nearest(ready, q, vectors[0])
}

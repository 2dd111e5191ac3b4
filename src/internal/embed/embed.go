// Package embed gives memories the vectors by which they are found by meaning.
package embed

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/queue"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

const (
	embedBatch = 32
	// embedChars of a memory stand for it, which small models can still take.
	EmbedChars = 1600
	// queryPatience is how long a search waits for its query's vector.
	QueryPatience = 5 * time.Second
)

// Later has the worker compute vectors, if new memories lack them.
func Later(w *workspace.Workspace) error {
	if !w.Embeds() {
		return nil
	}
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		w.Notify(workspace.AreaEmbeddings, "semantic search is off: "+err.Error()+".")
		return nil //nolint:nilerr // memory itself still works
	}
	shelves, err := w.Stores()
	for _, shelf := range shelves {
		behind, failed := shelf.VectorsBehind(embedder.Space())
		if err = errors.Join(err, failed); behind && !waiting(w, queue.JobEmbed) {
			return errors.Join(err, w.Later(w.Job(queue.JobEmbed)))
		}
	}
	return err
}

// waiting reports whether the project's job of this kind is sitting out a
// pause, which a new job would cut short.
func waiting(w *workspace.Workspace, kind queue.Kind) bool {
	return slices.ContainsFunc(queue.Pending(w.Env, kind.Lane()), func(j queue.Job) bool {
		return queue.Kind(j.Kind) == kind && j.Project == w.Project.ID && j.NotBefore.After(w.Env.Now())
	})
}

// All gives a vector to every memory of the project, and every personal one.
func All(ctx context.Context, w *workspace.Workspace) error {
	if !w.Embeds() {
		return nil
	}
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		return err
	}
	shelves, err := w.Stores()
	for _, shelf := range shelves {
		if err == nil {
			err = errors.Join(embedAll(ctx, w, embedder, shelf.Store), shelf.Sketch())
		}
	}
	return err
}

func embedAll(ctx context.Context, w *workspace.Workspace, embedder *model.Embedder, st *store.Store) error {
	space, err := st.Space()
	if err == nil && space.Model != embedder.Space() {
		// The old vectors go only once the new model has shown that it works.
		if space, err = probe(ctx, embedder); err == nil {
			err = st.Write(func(tx *store.Tx) error { return tx.UseSpace(space) })
		}
	}
	for below, restarted := int64(math.MaxInt64), false; err == nil; {
		var rows []store.Row
		if rows, err = st.Unembedded(below, embedBatch); len(rows) == 0 {
			break
		}
		below = rows[len(rows)-1].N
		var vectors [][]float32
		if vectors, err = vectorsOf(ctx, w, embedder, rows); err != nil {
			break
		}
		err = st.Write(func(tx *store.Tx) error {
			for i, v := range vectors {
				if len(v) > 0 && len(v) != space.Dimensions {
					if restarted {
						return errors.New("the embedding endpoint keeps changing its vectors' dimension; check embeddings.model")
					}
					// Another model now answers to the same name.
					space.Dimensions, below, restarted = len(v), math.MaxInt64, true
					return tx.UseSpace(space)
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

func probe(ctx context.Context, embedder *model.Embedder) (store.Space, error) {
	vectors, err := embedder.Embed(ctx, []string{"memory"})
	if err != nil {
		return store.Space{}, err
	}
	return store.Space{Model: embedder.Space(), Dimensions: len(vectors[0])}, nil
}

// vectorsOf leaves a vector empty for a memory that must not be sent, or that
// the endpoint will not take, so that it does not hold up the rest for ever.
func vectorsOf(ctx context.Context, w *workspace.Workspace, embedder *model.Embedder, rows []store.Row) ([][]float32, error) {
	var texts []string
	var places []int
	for i, r := range rows {
		if !w.TouchesExcluded(r.Memory) {
			texts, places = append(texts, memory.Clip(secret.Redact(r.Text), EmbedChars)), append(places, i)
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
	if vectors, err = vectorsOf(ctx, w, embedder, rows[:half]); err != nil {
		return nil, err
	}
	rest, err := vectorsOf(ctx, w, embedder, rows[half:])
	return append(vectors, rest...), err
}

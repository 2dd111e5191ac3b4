// Package embed computes the vectors by which memories and notes are found by meaning.
package embed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

const (
	batchSize = 32
	// maxChars of a text stand for it, which small models can still take.
	maxChars = 1600
)

// IsLocal reports whether there is an embedding model, and it runs on this machine.
func IsLocal(w *workspace.Workspace) bool {
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	return err == nil && embedder.IsLocal()
}

// Later has the worker compute vectors, if new memories lack them. It is cheap enough for a hook.
func Later(w *workspace.Workspace) error {
	if !w.Embeds() {
		return nil
	}
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		w.Notify(workspace.AreaEmbeddings, "search by meaning is off: "+err.Error()+".")
		return nil //nolint:nilerr // memory itself still works
	}
	stores, err := w.Stores()
	if err != nil {
		return err
	}
	for _, st := range stores {
		behind, err := st.VectorsBehind(embedder.Space())
		if err != nil {
			return fmt.Errorf("look for missing vectors: %w", err)
		}
		if behind {
			return Start(w)
		}
	}
	return nil
}

// Start has the worker compute all vectors that are missing, unless it is waiting after a failure.
func Start(w *workspace.Workspace) error {
	waiting := slices.ContainsFunc(queue.Pending(w.Env, queue.JobEmbed.Lane()), func(j queue.Job) bool {
		return j.Kind == queue.JobEmbed && j.Project == w.Project.ID && j.NotBefore.After(w.Env.Now())
	})
	if waiting || !w.Embeds() {
		return nil
	}
	return w.Later(w.Job(queue.JobEmbed))
}

// ErrGaveWay says that All stopped after a batch, so that another job need not wait for the rest.
var ErrGaveWay = errors.New("another job has its turn")

func othersWait(w *workspace.Workspace) bool {
	return slices.ContainsFunc(queue.Due(w.Env, queue.JobEmbed.Lane()), func(j queue.Job) bool {
		return j.Kind != queue.JobEmbed || j.Project != w.Project.ID
	})
}

// All gives a vector to every memory of the project, every personal one and, with a local model, every note.
func All(ctx context.Context, w *workspace.Workspace) error {
	if !w.Embeds() {
		return nil
	}
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		return err
	}
	stores, err := w.Stores()
	if err != nil {
		return err
	}
	for _, st := range stores {
		if err := embedStore(ctx, w, embedder, st.Store); err != nil {
			return err
		}
	}
	return embedNotes(ctx, w, embedder)
}

// probe finds out that the model works, and what its vectors are like.
func probe(ctx context.Context, embedder *model.Embedder) (store.Space, error) {
	vectors, err := embedder.Embed(ctx, []string{"memory"})
	if err != nil {
		return store.Space{}, err
	}
	return store.Space{Model: embedder.Space(), Dimensions: len(vectors[0])}, nil
}

// fitToSend is a text as a model may see it. It is redacted before it is cut, since half a secret is not recognised.
func fitToSend(text string) string { return memory.Clip(secret.Redact(text), maxChars) }

// vectorsOf leaves a vector empty for an empty text, and for one that the
// endpoint will not take, so that it does not hold up the rest for ever.
func vectorsOf(ctx context.Context, embedder *model.Embedder, texts []string) ([][]float32, error) {
	var sent []string
	var places []int
	for i, text := range texts {
		if text != "" {
			sent = append(sent, fitToSend(text))
			places = append(places, i)
		}
	}
	vectors := make([][]float32, len(texts))
	if len(sent) == 0 {
		return vectors, nil
	}
	computed, err := embedder.Embed(ctx, sent)
	for i, v := range computed {
		vectors[places[i]] = v
	}
	if err == nil || !model.Explain(err).Rejected() {
		return vectors, err
	}
	if len(texts) == 1 {
		_, err := probe(ctx, embedder) // the fault is this text's only if the endpoint takes another
		return vectors, err
	}
	first, err := vectorsOf(ctx, embedder, texts[:len(texts)/2])
	if err != nil {
		return nil, err
	}
	rest, err := vectorsOf(ctx, embedder, texts[len(texts)/2:])
	return append(first, rest...), err
}

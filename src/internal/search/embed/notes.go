package embed

import (
	"context"
	"fmt"

	"carryover/src/internal/model"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// CatchUp is Later for the vault's notes too, which takes longer than a hook has.
func CatchUp(w *workspace.Workspace) error {
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil || !embedder.IsLocal() {
		return Later(w)
	}
	var missing []graph.Text
	notes.WithNotes(w, func(index *graph.Index) (err error) {
		missing, err = index.Unembedded(embedder.Space(), 1)
		return err
	})
	if len(missing) > 0 {
		return Start(w)
	}
	return Later(w)
}

// embedNotes needs a local model: allowing an endpoint to see a project's memories does not allow it the whole vault.
func embedNotes(ctx context.Context, w *workspace.Workspace, embedder *model.Embedder) (failure error) {
	// The index is opened for one batch at a time, so that a build can replace it meanwhile.
	for more := embedder.IsLocal(); more && failure == nil; {
		more = false
		notes.WithNotes(w, func(index *graph.Index) error {
			more, failure = embedSomeNotes(ctx, embedder, index)
			return nil
		})
		if more && othersWait(w) {
			return ErrGaveWay
		}
	}
	return failure
}

func embedSomeNotes(ctx context.Context, embedder *model.Embedder, index *graph.Index) (more bool, err error) {
	texts, err := index.Unembedded(embedder.Space(), batchSize)
	if err != nil {
		return false, fmt.Errorf("list the notes that lack a vector: %w", err)
	}
	if len(texts) == 0 {
		return false, nil
	}
	contents := make([]string, len(texts))
	for i, text := range texts {
		contents[i] = text.Content
	}
	vectors, err := vectorsOf(ctx, embedder, contents)
	if err != nil {
		return false, err
	}
	if err := index.SetVectors(embedder.Space(), texts, vectors); err != nil {
		return false, fmt.Errorf("store the notes' vectors: %w", err)
	}
	return true, nil
}

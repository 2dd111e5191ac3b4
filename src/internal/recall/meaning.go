package recall

import (
	"context"
	"errors"

	"carryover/src/internal/embed"
	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// rankByBoth ranks by words and, where it can, by meaning too. Whatever keeps it
// from that costs one warning and no result.
func rankByBoth(w *workspace.Workspace, shelves []workspace.Store, q wordQuery) ([]Hit, error) {
	if !w.Settings.Embeddings.On() || w.OffTheRecord() || len(shelves) == 0 {
		return searchWords(shelves, q)
	}
	limit := q.Limit
	q.Limit = max(limit, FusionDepth)
	hits, err := searchWords(shelves, q)
	if err != nil {
		return nil, err
	}
	if near, err := byMeaning(w, shelves, q); err != nil {
		w.Warnf("searched by words alone: %s", workspace.Explain(err))
	} else {
		hits = Fuse(hits, near)
	}
	return hits[:min(len(hits), limit)], nil
}

func byMeaning(w *workspace.Workspace, shelves []workspace.Store, q wordQuery) ([]Hit, error) {
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	text := memory.Clip(memory.OneLine(secret.Redact(q.Text)), embed.EmbedChars)
	if err != nil || text == "" || secret.IsDump(q.Text) {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), embed.QueryPatience)
	defer cancel()
	vectors, err := embedder.Embed(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	want := store.Space{Model: embedder.Name(), Dimensions: len(vectors[0])}
	var ready []workspace.Store
	for _, shelf := range shelves {
		space, err := shelf.Space()
		if space == want {
			ready = append(ready, shelf)
		} else if err == nil && space.Model == want.Model && shelf.Store == w.Own.Store && w.Embeds() {
			err = shelf.Write(func(tx *store.Tx) error { return tx.UseSpace(want) }) // only a query can show that the name has a new model behind it
		}
		if err != nil {
			return nil, err
		}
	}
	if err := embed.Later(w); err != nil {
		return nil, err
	}
	if len(ready) == 0 {
		return nil, errors.New("no memory has a vector from " + want.Model + " yet; `carryover compress` waits for the worker to compute them")
	}
	return Nearest(ready, q, vectors[0])
}

package embed

import (
	"context"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
)

// queryPatience is how long a search waits for its query's vector.
const queryPatience = 5 * time.Second

// A Meaning is a query as the model understands it.
type Meaning struct {
	// Vector is nil for a text that must not be sent.
	Vector []float32
	// Space is that of the stored vectors with which it compares.
	Space store.Space
	// Unrelated is the cosine that a text reaches by chance.
	Unrelated float32
	// Model names the provider and its model.
	Model string

	embedder *model.Embedder
}

// Query embeds what a user searches for. Without a model it fails with model.ErrNone. What may not be sent gets no vector.
func Query(w *workspace.Workspace, text string) (Meaning, error) {
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		return Meaning{}, err
	}
	line := memory.OneLine(fitToSend(text))
	if line == "" || secret.IsDump(text) || w.OffTheRecord() {
		return Meaning{}, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), queryPatience)
	defer cancel()
	vector, err := embedder.EmbedQuery(ctx, line)
	if err != nil {
		return Meaning{}, err
	}
	space := store.Space{Model: embedder.Space(), Dimensions: len(vector)}
	return Meaning{Vector: vector, Space: space, Unrelated: embedder.Unrelated(), Model: embedder.Name(), embedder: embedder}, nil
}

// IsNonsense reports whether the model finds no sense in the query, given the cosine of the closest text.
func (m Meaning) IsNonsense(closest float32) (bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*queryPatience) // it asks up to three times
	defer cancel()
	return m.embedder.IsNonsense(ctx, m.Vector, closest)
}

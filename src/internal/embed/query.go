package embed

import (
	"context"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/vector"
	"carryover/src/internal/workspace"
)

// queryPatience is how long a search waits for its query's vector.
const queryPatience = 5 * time.Second

// A Meaning is a query or a sentence as the model understands it.
type Meaning struct {
	// Vector is nil for a text that must not be sent.
	Vector []float32
	// Space is that of the stored vectors with which it compares.
	Space store.Space
	// Unrelated is the cosine that a text reaches by chance.
	Unrelated float32
	// Model names the provider and its model.
	Model string
}

// Query embeds what a user searches for. Without a model it fails with model.ErrNone.
func Query(w *workspace.Workspace, text string) (Meaning, error) {
	ctx, cancel := context.WithTimeout(context.Background(), queryPatience)
	defer cancel()
	meanings, err := Sentences(ctx, w, []string{text})
	if err != nil {
		return Meaning{}, err
	}
	return meanings[0], nil
}

// Sentences embeds texts to compare them with each other. It is too slow for a hook.
// Without a model it fails with model.ErrNone.
func Sentences(ctx context.Context, w *workspace.Workspace, texts []string) ([]Meaning, error) {
	embedder, err := model.ChooseEmbedder(w.Env, w.Settings)
	if err != nil {
		return nil, err
	}
	var sent []string
	var places []int
	for i, text := range texts {
		line := memory.OneLine(fitToSend(text))
		if line != "" && !secret.IsDump(text) && !w.OffTheRecord() {
			sent = append(sent, line)
			places = append(places, i)
		}
	}
	var vectors [][]float32
	for batch := range slices.Chunk(sent, batchSize) {
		computed, err := embedder.EmbedQueries(ctx, batch)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, computed...)
	}
	meanings := make([]Meaning, len(texts))
	for i, v := range vectors {
		space := store.Space{Model: embedder.Space(), Dimensions: len(v)}
		meanings[places[i]] = Meaning{Vector: v, Space: space, Unrelated: embedder.Unrelated(), Model: embedder.Name()}
	}
	return meanings, nil
}

// Likeness goes from 0 for sentences that have nothing in common to 1 for the same one.
func (m Meaning) Likeness(other Meaning) float64 {
	return float64(max(0, vector.Cosine(m.Vector, other.Vector)-m.Unrelated) / (1 - m.Unrelated))
}

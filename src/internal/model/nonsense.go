package model

import (
	"context"

	"carryover/src/internal/search/vector"
)

// IsNonsense reports whether a query is closer to gibberish than to the closest text, whose cosine is given, and also
// more like a query of gibberish than one of ordinary words. All is measured with this model, so its scale does not matter.
func (e *Embedder) IsNonsense(ctx context.Context, query []float32, closest float32) (bool, error) {
	gibberish := []string{
		"vbnq rtzk", "snorfle grimbat", "ghwpx jdlmf oiuyt", "kqzj", "zib zab zob", "mmph", "yarble froop twang", "7x3k q9z",
	}
	ordinary := []string{
		"project notes", "how it works", "settings", "common problems", "code style", "user accounts", "network errors", "release steps",
	}
	toGibberish, err := e.cosineWithMean(ctx, query, e.traits.document, gibberish)
	if err != nil || toGibberish <= closest {
		return false, err
	}
	likeGibberish, err := e.cosineWithMean(ctx, query, e.traits.query, gibberish)
	if err != nil {
		return false, err
	}
	likeOrdinary, err := e.cosineWithMean(ctx, query, e.traits.query, ordinary)
	return err == nil && likeGibberish > likeOrdinary, err
}

func (e *Embedder) cosineWithMean(ctx context.Context, query []float32, prefix string, texts []string) (float32, error) {
	samples, err := e.embed(ctx, prefix, texts)
	if err != nil {
		return 0, err
	}
	sum := make([]float32, len(query))
	for _, sample := range samples {
		for i := range min(len(sum), len(sample)) {
			sum[i] += sample[i]
		}
	}
	return vector.NewQuery(query).Cosine(vector.Pack(sum)), nil
}

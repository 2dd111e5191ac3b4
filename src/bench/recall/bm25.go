package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/memory"
)

// bm25 is the baseline: the textbook ranking over lower-cased words, any of
// which may match, with k1 = 1.2 and b = 0.75.
type bm25 struct {
	docs    []memory.Memory
	counts  []map[string]float64
	lengths []float64
	total   float64
	holding map[string]float64
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func newBM25(docs []memory.Memory) bm25 {
	index := bm25{docs: docs, holding: map[string]float64{}}
	for _, doc := range docs {
		words, counts := plainWords(doc.Text), map[string]float64{}
		for _, word := range words {
			if counts[word]++; counts[word] == 1 {
				index.holding[word]++
			}
		}
		index.counts, index.lengths = append(index.counts, counts), append(index.lengths, float64(len(words)))
		index.total += float64(len(words))
	}
	return index
}

func (x bm25) search(query string, limit int) []memory.Memory {
	n := float64(len(x.docs))
	scores := make([]float64, len(x.docs))
	var order []int
	words := slices.Compact(slices.Sorted(slices.Values(plainWords(query))))
	for i, counts := range x.counts {
		for _, word := range words {
			rarity := math.Log(1 + (n-x.holding[word]+0.5)/(x.holding[word]+0.5))
			scores[i] += rarity * counts[word] * 2.2 / (counts[word] + 1.2*(0.25+0.75*x.lengths[i]*n/x.total))
		}
		if scores[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var found []memory.Memory
	for _, i := range order[:min(limit, len(order))] {
		found = append(found, x.docs[i])
	}
	return found
}

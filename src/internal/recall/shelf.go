// Package recall ranks memories, fits them to a budget and renders them.
package recall

import (
	"cmp"
	"math"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// Hit is a memory that was recalled, and why.
type Hit struct {
	memory.Memory
	// Score is about the share of the query that the memory answers, from 0 to
	// 1, with bonuses on top.
	Score float64 `json:"score"`
	Why   string  `json:"why,omitempty"`

	narrow bool
	// Anchored is the store's word that one of its files was seen to exist.
	Anchored bool `json:"-"`
	n        int64
}

func hitOf(s workspace.Store, r store.Row) Hit {
	r.Global, r.Project = s.Global, s.Project
	return Hit{Memory: r.Memory, narrow: r.Narrow, Anchored: r.Anchored, n: r.N}
}

// active loads those of the numbered memories that are active.
func activeHits(s workspace.Store, ns []int64) ([]Hit, error) {
	rows, err := s.Load(ns)
	hits := make([]Hit, 0, len(rows))
	for _, r := range rows {
		if r.Status == memory.Active {
			hits = append(hits, hitOf(s, r))
		}
	}
	return hits, err
}

// Rank sorts hits, the best first and among equals the newest.
func Rank(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.LastSeen.Compare(a.LastSeen), cmp.Compare(b.n, a.n))
	})
}

// rarity is BM25's inverse document frequency.
func rarity(holding, total float64) float64 {
	return math.Log(1 + (max(total, holding)-holding+0.5)/(holding+0.5))
}

// best returns the keys with the highest scores, in order.
func best(scores map[int64]float64, limit int) []int64 {
	type scored struct {
		n     int64
		score float64
	}
	all := make([]scored, 0, len(scores))
	for n, score := range scores {
		all = append(all, scored{n, score})
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.n, a.n)) })
	ns := make([]int64, min(limit, len(all)))
	for i := range ns {
		ns[i] = all[i].n
	}
	return ns
}

package rank

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/workspace"
)

// FusionDepth is how far down each ranking fusion looks, at the least.
const FusionDepth = 50

// Nearest ranks the stores' memories by their cosine with a query's vector.
func Nearest(stores []workspace.Store, q Query, to []float32) ([]Hit, error) {
	var hits []Hit
	for _, st := range stores {
		matches, err := st.Nearest(to, q.Filter, q.Limit)
		if err != nil {
			return nil, fmt.Errorf("compare vectors: %w", err)
		}
		var numbers []int64
		cosines := map[int64]float64{}
		for _, m := range matches {
			if m.Score >= unrelated {
				numbers = append(numbers, m.N)
				cosines[m.N] = float64(m.Score)
			}
		}
		found, err := Load(st, numbers)
		if err != nil {
			return nil, err
		}
		for _, hit := range found {
			hit.Score = cosines[hit.number]
			hits = append(hits, hit)
		}
	}
	return Top(hits, q.Limit), nil
}

// Fuse adds credit for closeness in meaning to the scores by words. So meaning
// decides where words find little, and a poor model cannot bury a full match.
// The credit goes by rank, since each model has its own scale of cosines.
func Fuse(byWords, byMeaning []Hit) []Hit {
	fused := slices.Clone(byWords)
	for place, near := range byMeaning {
		var e evidence
		e.strength[closeInMeaning] = halfRank / float64(halfRank+place)
		near.rate(&e, forSearch)
		i := slices.IndexFunc(byWords, func(h Hit) bool { return h.ID == near.ID && h.Project == near.Project && h.Global == near.Global })
		if i < 0 {
			fused = append(fused, near)
			continue
		}
		fused[i].Score += near.Score
		fused[i].Why = strings.Trim(fused[i].Why+"; "+near.Why, "; ")
	}
	Sort(fused)
	return fused
}

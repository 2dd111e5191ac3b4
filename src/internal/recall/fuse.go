package recall

import (
	"cmp"
	"slices"

	"carryover/src/internal/vector"
)

const (
	// FusionDepth is how far down each ranking fusion looks, at the least.
	FusionDepth = 50
	// fusionDamping is reciprocal rank fusion's k. It is small so that an exact
	// match, which only words can find, is not buried under what both half like.
	fusionDamping = 10
	// unrelated is the cosine below which a neighbour is only the least distant.
	unrelated = 0.2
)

// Nearest ranks the shelves' memories by their cosine with a query's vector.
func Nearest(shelves []Shelf, q Query, to []float32) ([]Hit, error) {
	var hits []Hit
	for _, shelf := range shelves {
		matches, err := shelf.Nearest(to, q.Filter, q.Limit)
		if err != nil {
			return nil, err
		}
		matches = slices.DeleteFunc(matches, func(m vector.Match) bool { return m.Score < unrelated })
		ns, cosines := make([]int64, len(matches)), make(map[int64]float32, len(matches))
		for i, m := range matches {
			ns[i], cosines[m.N] = m.N, m.Score
		}
		rows, err := shelf.Load(ns)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			hit := shelf.hit(r)
			hit.Score = float64(cosines[r.N])
			hits = append(hits, hit)
		}
	}
	Rank(hits)
	return hits[:min(len(hits), q.Limit)], nil
}

// Fuse merges two rankings by rank alone, since their scores do not compare.
// First in both scores 1, and a tie goes to the words.
func Fuse(byWords, byMeaning []Hit) []Hit {
	type key struct {
		id, project string
		global      bool
	}
	var fused []Hit
	places := map[key]int{}
	for _, ranking := range [][]Hit{byWords, byMeaning} {
		for rank, hit := range ranking {
			k := key{hit.ID, hit.Project, hit.Global}
			if _, placed := places[k]; !placed {
				hit.Score, places[k] = 0, len(fused)
				fused = append(fused, hit)
			}
			fused[places[k]].Score += 0.5 * fusionDamping / float64(fusionDamping+rank)
		}
	}
	slices.SortStableFunc(fused, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return fused
}

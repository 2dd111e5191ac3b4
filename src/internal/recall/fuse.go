package recall

import (
	"slices"

	"carryover/src/internal/vector"
	"carryover/src/internal/workspace"
)

const (
	// FusionDepth is how far down each ranking fusion looks, at the least.
	FusionDepth = 50
	// meaningCredit is the share of the query that being nearest in meaning is
	// worth. It has halved by the rank halfRank.
	meaningCredit = 1.0 / 3
	halfRank      = 5
	// unrelated is the cosine below which a neighbour is only the least distant.
	unrelated = 0.2
)

// Nearest ranks the shelves' memories by their cosine with a query's vector.
func Nearest(shelves []workspace.Store, q wordQuery, to []float32) ([]Hit, error) {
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
			hit := hitOf(shelf, r)
			hit.Score = float64(cosines[r.N])
			hits = append(hits, hit)
		}
	}
	Rank(hits)
	return hits[:min(len(hits), q.Limit)], nil
}

// Fuse adds credit for closeness in meaning to the scores by words. So meaning
// decides where words find little, and a poor model cannot bury a full match.
// The credit goes by rank, since each model has its own scale of cosines.
func Fuse(byWords, byMeaning []Hit) []Hit {
	fused := slices.Clone(byWords)
	for rank, near := range byMeaning {
		near.Score = meaningCredit * halfRank / float64(halfRank+rank)
		same := func(h Hit) bool { return h.ID == near.ID && h.Project == near.Project && h.Global == near.Global }
		if i := slices.IndexFunc(byWords, same); i >= 0 {
			fused[i].Score += near.Score
		} else {
			fused = append(fused, near)
		}
	}
	Rank(fused)
	return fused
}

package rank

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

const (
	// FusionDepth is how far down the ranking by words fusion looks, at the least.
	FusionDepth = 100
	// MeaningDepth is the most hits by meaning. Those beyond are close only by chance.
	MeaningDepth = 200
	// crowd is how many hits it takes for the last of them to show how close a text comes by chance.
	crowd = 20
)

// Nearest ranks a store's memories by how far their cosine with a query's vector exceeds that of unrelated texts.
func Nearest(st workspace.Store, q Query, to []float32, unrelated float32) ([]Hit, error) {
	s := search{Query: q}
	matches, err := st.Nearest(to, q.Filter, MeaningDepth)
	s.keep(err)
	closeness := map[int64]float64{}
	for _, m := range matches {
		if m.Score > unrelated {
			closeness[m.N] = float64(m.Score - unrelated)
		}
	}
	passages := s.nearestPassages(st, to, unrelated, closeness)
	own := maps.Clone(closeness)
	s.shareWithNeighbours(st, closeness)
	hits, err := Load(st, best(closeness, len(closeness)))
	for i := range hits {
		hits[i].Score = closeness[hits[i].number]
		hits[i].Cosine = float32(own[hits[i].number]) + unrelated
		hits[i].PassageNumber = passages[hits[i].number]
	}
	return hits, cmp.Or(s.err, err)
}

// nearestPassages makes each turn as close as its closest passage, and returns those passages by episode.
func (s *search) nearestPassages(st workspace.Store, to []float32, unrelated float32, closeness map[int64]float64) map[int64]int64 {
	matches, err := st.NearestPassages(to, s.Filter, max(s.Limit, MeaningDepth))
	s.keep(err)
	passages := map[int64]int64{}
	for _, m := range matches {
		turn, indexed, err := st.TurnOfPassage(m.N)
		s.keep(err)
		if indexed && m.Score > unrelated && passages[turn.Episode] == 0 {
			passages[turn.Episode] = m.N
			closeness[turn.Episode] = max(closeness[turn.Episode], float64(m.Score-unrelated))
		}
	}
	return passages
}

// shareWithNeighbours credits the turns beside a close one, which often hold its question or its answer.
func (s *search) shareWithNeighbours(st workspace.Store, closeness map[int64]float64) {
	const sharers = 40
	ranked := best(closeness, len(closeness))
	if len(ranked) < crowd {
		return
	}
	byChance := closeness[ranked[len(ranked)-1]]
	credits := map[int64]float64{}
	for _, turn := range s.outlines(st, ranked[:min(sharers, len(ranked))], s.Filter) {
		if turn.Kind != memory.Episode || turn.Session == "" {
			continue
		}
		before, after, err := st.Around(turn, 1)
		s.keep(err)
		for _, number := range before {
			credits[number] += meaningBefore * (closeness[turn.N] - byChance)
		}
		for _, number := range after {
			credits[number] += meaningAfter * (closeness[turn.N] - byChance)
		}
	}
	for _, turn := range s.outlines(st, best(credits, len(credits)), s.Filter) {
		closeness[turn.N] = max(closeness[turn.N], byChance) + credits[turn.N]
	}
}

// Fuse adds credit for closeness in meaning to the scores by words. So meaning decides where words find
// little, and a poor model cannot bury a full match. Each model has its own scale, so the credit
// runs from full for the closest hit to none for one that is close only by chance.
// The closest also gains by its lead, or the many memories that share one word with a query would bury it.
func Fuse(byWords, byMeaning []Hit) []Hit {
	fused := slices.Clone(byWords)
	if len(byMeaning) == 0 {
		return fused
	}
	Sort(byMeaning)
	closest, byChance := byMeaning[0].Score, 0.0
	if len(byMeaning) >= crowd && byMeaning[len(byMeaning)-1].Score < closest {
		byChance = byMeaning[len(byMeaning)-1].Score
	}
	runnerUp := byChance
	if len(byMeaning) > 1 {
		runnerUp = byMeaning[1].Score
	}
	for _, near := range byMeaning {
		var e evidence
		e.strength[closeInMeaning] = (near.Score - byChance) / (closest - byChance)
		e.strength[aloneInMeaning] = max(0, near.Score-runnerUp) / (closest - byChance)
		near.rate(&e, forSearch)
		i := slices.IndexFunc(byWords, func(h Hit) bool { return h.ID == near.ID && h.Project == near.Project && h.Global == near.Global })
		if i < 0 {
			near.Why = weights[closeInMeaning].why
			fused = append(fused, near)
			continue
		}
		if near.PassageNumber != 0 && (fused[i].PassageNumber == 0 || near.Score > fused[i].Score) {
			fused[i].PassageNumber = near.PassageNumber
		}
		fused[i].Score += near.Score
		fused[i].Why = strings.Trim(fused[i].Why+"; "+near.Why, "; ")
	}
	Sort(fused)
	return fused
}

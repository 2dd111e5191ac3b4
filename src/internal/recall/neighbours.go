package recall

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/workspace"
)

// sessionCredit is the weight of a turn's whole session beside the turn's own words.
const sessionCredit = 0.5

// shortTurn is the size, in bytes, up to which a turn takes full credit from its neighbours.
const shortTurn = 400

// A turn that follows a match often answers it; one that precedes it, less so.
var (
	creditAfter  = [...]float64{0.6, 0.35}
	creditBefore = [...]float64{0.3, 0.15}
)

// sessionScores says how much of the query each session covers, taken whole.
func (s *search) sessionScores(candidates map[int64]*candidate) map[string]float64 {
	counts := map[string][]float64{}
	for _, c := range candidates {
		if c.Session == "" {
			continue
		}
		if counts[c.Session] == nil {
			counts[c.Session] = make([]float64, len(s.terms))
		}
		for j, credit := range c.credit {
			counts[c.Session][j] += credit
		}
	}
	scores := make(map[string]float64, len(counts))
	for session, count := range counts {
		for j, t := range s.terms {
			scores[session] += t.weight * count[j] / (count[j] + 1)
		}
	}
	return scores
}

// creditNeighbours lends the terms of the best episodes to the turns around
// them. A turn with no word of the query joins only beside a match of several.
func (s *search) creditNeighbours(i int, shelf workspace.Store, candidates map[int64]*candidate, own map[int64]float64) error {
	if len(s.terms) < 2 {
		return nil
	}
	lenders := map[int64]float64{}
	for n, c := range candidates {
		if c.Kind == memory.Episode && c.Session != "" {
			lenders[n] = own[n]
		}
	}
	lent := map[int64][]float64{}
	var outsiders []int64
	for _, n := range best(lenders, 80) {
		before, after, err := shelf.Around(candidates[n].Outline, len(creditAfter))
		if err != nil {
			return err
		}
		lend := func(to []int64, shares []float64) {
			for distance, neighbour := range to {
				if lent[neighbour] == nil {
					lent[neighbour] = make([]float64, len(s.terms))
				}
				held := 0
				for j, credit := range candidates[n].credit {
					lent[neighbour][j] = max(lent[neighbour][j], credit*shares[distance])
					held += int(credit)
				}
				if candidates[neighbour] == nil && distance == 0 && held >= 2 {
					outsiders = append(outsiders, neighbour)
				}
			}
		}
		lend(before, creditBefore[:])
		lend(after, creditAfter[:])
	}
	joined, err := shelf.Outlines(outsiders, s.Filter)
	for _, o := range joined {
		candidates[o.N] = s.candidate(i, o)
	}
	for n, credits := range lent {
		if c := candidates[n]; c != nil {
			for j, credit := range credits {
				// A long turn stands on its own; it is a short one that needs its neighbours.
				c.credit[j] += credit * (1 - 0.7*c.credit[j]) * min(1, shortTurn/float64(c.Size))
			}
		}
	}
	return err
}

package rank

import (
	"carryover/src/internal/memory"
)

const (
	// lenders is how many of the best turns lend their words to those around them.
	lenders = 80
	// shortTurn is the size, in bytes, up to which a turn takes full credit from its neighbours.
	shortTurn = 400
)

// sessionScores says how much of the query each session covers, taken whole.
func (s *storeSearch) sessionScores() map[string]float64 {
	counts := map[string][]float64{}
	for _, c := range s.candidates {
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

// creditNeighbours lends the terms of the best turns to the turns around them.
// A turn with no word of the query joins only beside a match of several.
func (s *storeSearch) creditNeighbours(byOwnWords map[int64]float64) {
	if len(s.terms) < 2 {
		return
	}
	turns := map[int64]float64{}
	for number, c := range s.candidates {
		if c.Kind == memory.Episode && c.Session != "" {
			turns[number] = byOwnWords[number]
		}
	}
	lent := loans{}
	var outsiders []int64
	for _, number := range best(turns, lenders) {
		lender := s.candidates[number]
		before, after, err := s.st.Around(lender.Outline, len(creditAfter))
		s.keep(err)
		lent.add(lender, before, creditBefore[:])
		lent.add(lender, after, creditAfter[:])
		for _, side := range [][]int64{before, after} {
			if len(side) > 0 && s.candidates[side[0]] == nil && lender.wholeTerms() >= 2 {
				outsiders = append(outsiders, side[0])
			}
		}
	}
	for _, o := range s.outlines(s.st, outsiders, s.Filter) {
		s.admit(o)
	}
	for number, credits := range lent {
		c := s.candidates[number]
		if c != nil {
			c.borrow(credits)
		}
	}
}

// loans holds, for each turn, the most that a neighbour lends it of each term.
type loans map[int64][]float64

func (l loans) add(lender *candidate, neighbours []int64, shares []float64) {
	for distance, neighbour := range neighbours {
		if l[neighbour] == nil {
			l[neighbour] = make([]float64, len(lender.credit))
		}
		for j, credit := range lender.credit {
			l[neighbour][j] = max(l[neighbour][j], credit*shares[distance])
		}
	}
}

func (c *candidate) wholeTerms() (n int) {
	for _, credit := range c.credit {
		n += int(credit)
	}
	return n
}

// borrow adds the credit from neighbouring turns. A short turn gets more, since it depends more on its context.
func (c *candidate) borrow(credits []float64) {
	for j, credit := range credits {
		c.credit[j] += credit * (1 - 0.7*c.credit[j]) * min(1, shortTurn/float64(c.Size))
	}
}

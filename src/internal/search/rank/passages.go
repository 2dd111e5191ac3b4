package rank

import (
	"slices"
	"strings"

	"carryover/src/internal/search/words"
)

// said is how a store's passages match a query. Passages are numbered turn by turn, so a turn is a range of numbers.
type said struct {
	// firsts are the first passage of each turn, and then the end of the last.
	firsts []int64
	// turns gives an episode's place in firsts.
	turns map[int64]int
	// scores is each passage's share of the query's weight, with what the whole phrase adds.
	scores []float32
	// phrase lists the passages that have the whole query.
	phrase []int64
}

// readPassages scores every passage of the store.
func (s *storeSearch) readPassages() {
	firsts, episodes, err := s.st.TurnStarts()
	s.keep(err)
	if len(episodes) == 0 {
		return
	}
	s.said = said{firsts: firsts, turns: make(map[int64]int, len(episodes)), scores: make([]float32, firsts[len(episodes)])}
	for place, episode := range episodes {
		s.said.turns[episode] = place
	}
	for j, t := range s.terms {
		s.said.add(s.holders[j].exact, t.weight)
		s.said.add(s.holders[j].partial, t.weight*prefixCredit)
	}
	if slices.ContainsFunc(s.holders, func(h holders) bool { return len(h.exact) == 0 }) {
		return
	}
	s.said.phrase = s.numbers(s.st.PassageTerms().Holding(-1, inOrder(s.Text)...))
	s.said.add(s.said.phrase, weights[exactPhrase].effects[forSearch].times)
}

// inOrder lists all terms of a text as the index has them.
func inOrder(text string) []string { return strings.Fields(words.Index(text)) }

func (p *said) add(numbers []int64, score float64) {
	for _, n := range numbers {
		if n < int64(len(p.scores)) { // the worker may have added more meanwhile
			p.scores[n] += float32(score)
		}
	}
}

// best is the best passage of an episode's turn, or 0 if none has a word of the query. Of equals it is the last, which concludes.
func (p *said) best(episode int64) (passage int64, score float64) {
	place, indexed := p.turns[episode]
	if !indexed {
		return 0, 0
	}
	for n := p.firsts[place]; n < p.firsts[place+1]; n++ {
		if p.scores[n] > 0 && p.scores[n] >= p.scores[passage] {
			passage = n
		}
	}
	return passage, float64(p.scores[passage])
}

// episodesOf lists the episodes of the turns that have any of the passages.
func (p *said) episodesOf(passages []int64) (episodes []int64) {
	for episode, place := range p.turns {
		if between(passages, p.firsts[place], p.firsts[place+1]) > 0 {
			episodes = append(episodes, episode)
		}
	}
	return episodes
}

// between counts the numbers of an ordered list from first up to end.
func between(numbers []int64, first, end int64) int {
	from, _ := slices.BinarySearch(numbers, first)
	to, _ := slices.BinarySearch(numbers, end)
	return to - from
}

func has(numbers []int64, n int64) bool {
	_, found := slices.BinarySearch(numbers, n)
	return found
}

// creditPassages credits an episode with what its turn says. A term counts by how often it
// comes up, for the turn's length, and most if the best passage has it.
func (s *storeSearch) creditPassages(c *candidate) {
	c.passage, _ = s.said.best(c.N)
	if c.passage == 0 {
		return
	}
	place := s.said.turns[c.N]
	first, end := s.said.firsts[place], s.said.firsts[place+1]
	for j, h := range s.holders {
		count := float64(between(h.exact, first, end)) + prefixCredit*float64(between(h.partial, first, end))
		credit := count / (count + 1 + float64(end-first)/longTurn)
		switch {
		case has(h.exact, c.passage):
			credit = inBestPassage * (1 + credit)
		case has(h.partial, c.passage):
			credit = max(credit, prefixCredit)
		}
		c.credit[j] = max(credit, c.credit[j])
	}
	c.strength[exactPhrase] = oneIf(has(s.said.phrase, c.passage))
}

package recall

import (
	"slices"
	"strings"
	"time"

	"carryover/src/internal/dates"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// MaxQuery is the longest query, in characters. Only its first maxTerms
// distinct terms are looked up.
const (
	MaxQuery = 10_000
	maxTerms = 64
)

// Query is an explicit search, which puts relevance before recency.
type wordQuery struct {
	Text   string
	Filter store.Filter
	Limit  int
	// Now, in the user's zone, is what "yesterday" in the text is counted from.
	Now time.Time
	// Branch is the one that is checked out.
	Branch string
}

type search struct {
	wordQuery
	terms []term
	span  dates.Span
}

// searchWords ranks the memories of all shelves on one scale.
func searchWords(shelves []workspace.Store, q wordQuery) ([]Hit, error) {
	s := search{wordQuery: q}
	var rest string
	s.span, rest = dates.SpanIn(q.Text, q.Now)
	if err := s.lookUp(shelves, rest); err != nil {
		return nil, err
	}
	var hits []Hit
	for i, shelf := range shelves {
		err := shelf.Read(func() error {
			found, err := s.rank(i, shelf)
			hits = append(hits, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	Rank(hits)
	return hits[:min(len(hits), q.Limit)], nil
}

// candidate is a memory in the running, with each term's credit to it.
type candidate struct {
	store.Outline
	credit []float64
}

func (s *search) rank(i int, shelf workspace.Store) ([]Hit, error) {
	own := map[int64]float64{}
	for _, t := range s.terms {
		for n, credit := range t.holders[i] {
			own[n] += t.weight * credit
		}
	}
	outlines, err := s.shortlist(shelf, own)
	if err != nil {
		return nil, err
	}
	candidates := map[int64]*candidate{}
	for _, o := range outlines {
		candidates[o.N] = s.candidate(i, o)
	}
	sessions := s.sessionScores(candidates)
	if err := s.creditNeighbours(i, shelf, candidates, own); err != nil {
		return nil, err
	}

	var meanSize float64
	for _, c := range candidates {
		meanSize += float64(c.Size) / float64(len(candidates))
	}
	scores := make(map[int64]float64, len(candidates))
	for n, c := range candidates {
		scores[n] = s.score(c, sessions[c.Session], meanSize)
	}
	rows, err := shelf.Load(best(scores, s.Limit+30))
	var newest time.Time
	for _, o := range outlines {
		if o.Created.After(newest) {
			newest = o.Created
		}
	}
	hits := make([]Hit, len(rows))
	for j, r := range rows {
		hits[j] = hitOf(shelf, r)
		hits[j].Score = scores[r.N] * s.wording(r.Memory) * s.circumstances(r.Memory, newest)
	}
	return hits, err
}

// shortlist outlines the best matches that pass the filter, and what was made
// on the dates that the query names.
func (s *search) shortlist(shelf workspace.Store, own map[int64]float64) ([]store.Outline, error) {
	const page = 1000
	var outlines []store.Outline
	ranked := best(own, len(own))
	if !s.span.From.IsZero() {
		dated, err := shelf.Between(s.span.From, s.span.To, page/2)
		if err != nil {
			return nil, err
		}
		ranked = append(dated, ranked...)
	}
	for chunk := range slices.Chunk(ranked, page) {
		passing, err := shelf.Outlines(chunk, s.Filter)
		if err != nil {
			return nil, err
		}
		if outlines = append(outlines, passing...); len(outlines) >= max(page/2, s.Limit) {
			break
		}
	}
	return outlines, nil
}

func (s *search) candidate(i int, o store.Outline) *candidate {
	c := &candidate{Outline: o, credit: make([]float64, len(s.terms))}
	for j, t := range s.terms {
		c.credit[j] = t.holders[i][o.N]
	}
	return c
}

func (s *search) score(c *candidate, session, meanSize float64) float64 {
	var score float64
	for j, t := range s.terms {
		score += t.weight * c.credit[j]
	}
	if !c.Kind.History() {
		// A claim has no neighbours, and is the distilled form of what it says.
		session = score
		score *= 1.1
	}
	// Length counts only against the far longer than usual, which match by chance.
	score /= 1 + 0.15*max(0, float64(c.Size)/meanSize-2)
	score = (score + sessionCredit*session) / (1 + sessionCredit)
	if near := s.span.Nearness(c.Created); near > 0 {
		score = score*(1+near) + 0.1*near
	}
	if s.namesSpeaker(c.Opening) {
		score *= 1.5
	}
	return score
}

// namesSpeaker reports whether a text opens with a label, as in "Ana: …" or
// "billing: …", that the query names: it is then about that, not a mention.
func (s *search) namesSpeaker(opening string) bool {
	label, _, ok := strings.Cut(opening, ": ")
	if !ok || strings.Count(label, " ") > 2 {
		return false
	}
	return slices.ContainsFunc(words.Terms(label), func(name string) bool {
		return slices.ContainsFunc(s.terms, func(t term) bool { return t.text == name })
	})
}

// wording favours a text that has the query letter for letter, or its words side by side.
func (s *search) wording(m memory.Memory) float64 {
	factor := 1.0
	text := store.Searchable(m)
	if query := strings.Trim(s.Text, `" `); strings.Contains(strings.ToLower(text), strings.ToLower(query)) {
		factor += 0.3
	}
	if len(s.terms) < 2 {
		return factor
	}
	paired, last := make([]bool, len(s.terms)), -2
	for word := range words.Split(text) {
		if words.Stop(word) {
			continue
		}
		at := slices.IndexFunc(s.terms, func(t term) bool { return words.StemsTo(word, t.text) })
		if at == last+1 && last >= 0 && !paired[at] {
			paired[at] = true
			factor += 0.25 * (s.terms[at].weight + s.terms[last].weight)
		}
		last = at
	}
	return factor
}

// circumstances order matches of like relevance: a turn that did work before
// one that only talked, and this branch and the latest work before the rest.
func (s *search) circumstances(m memory.Memory, newest time.Time) float64 {
	factor := 1 + 0.15*fade(newest.Sub(m.LastSeen), day)
	if s.Branch != "" && m.Evidence.Branch == s.Branch {
		factor += 0.15
	}
	if len(m.Files) > 0 || !m.Kind.History() {
		factor += 0.3
	}
	return factor
}

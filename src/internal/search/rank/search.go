package rank

import (
	"maps"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// Query is an explicit search, which looks at every memory.
type Query struct {
	Text   string
	Filter store.Filter
	Limit  int
	Situation
}

// search is one query on its way through the stores.
type search struct {
	Query
	terms []term
	span  dates.Span
	lookups
}

// storeSearch is the part of a search that is about one store.
type storeSearch struct {
	*search
	st workspace.Store
	// holders has an item for each of the terms.
	holders    []holders
	said       said
	candidates map[int64]*candidate
}

// candidate is a memory in the running, before it is loaded.
type candidate struct {
	store.Outline
	// credit says how fully it holds each of the query's terms.
	credit []float64
	// passage is the best of an episode's turn, or 0.
	passage int64
	evidence
}

// Search ranks the memories of all the stores on one scale.
func Search(stores []workspace.Store, q Query) ([]Hit, error) {
	span, withoutDate := dates.SpanIn(q.Text, q.Now)
	s := &search{Query: q, span: span}
	var hits []Hit
	for _, part := range s.lookUp(stores, withoutDate) {
		hits = append(hits, part.rank()...)
	}
	return Top(hits, q.Limit), s.err
}

// rank scores outlines first, and loads only the best few to look at their text.
func (s *storeSearch) rank() []Hit {
	s.readPassages()
	quoted := s.holdingQuoted()
	byOwnWords := s.byOwnWords(quoted)

	var newest time.Time
	for _, o := range s.shortlist(byOwnWords) {
		s.creditPassages(s.admit(o))
		newest = memory.Later(newest, o.Created)
	}
	sessions := s.sessionScores()
	s.creditNeighbours(byOwnWords)
	maps.DeleteFunc(s.candidates, func(number int64, _ *candidate) bool { return quoted != nil && !quoted[number] })

	phrase := strings.ToLower(strings.Trim(s.Text, `" `))
	const spare = 30 // so many more are loaded, since their text may yet lift them
	hits, err := Load(s.st, best(s.roughScores(sessions), s.Limit+spare))
	s.keep(err)
	for j := range hits {
		c := s.candidates[hits[j].number]
		hits[j].PassageNumber = c.passage
		e := &c.evidence
		e.observe(hits[j].Memory, s.Situation, newest)
		if len(s.said.turns) > 0 {
			// When whole turns are indexed, one that edited files gets no bonus, and a summary or report ranks below the turn itself.
			e.strength[touchedFiles] = 0
			e.strength[retells] = oneIf(hits[j].Kind == memory.Summary || hits[j].Reports())
		}
		if strings.Contains(strings.ToLower(store.Searchable(hits[j].Memory)), phrase) {
			e.strength[exactPhrase] = 1
		}
		hits[j].rate(e, forSearch)
	}
	return hits
}

// byOwnWords scores each memory by the query's words in it, or in its turn's best passage.
func (s *storeSearch) byOwnWords(quoted map[int64]bool) map[int64]float64 {
	scores := map[int64]float64{}
	for j, t := range s.terms {
		for number, credit := range s.holders[j].memories {
			scores[number] += t.weight * credit
		}
	}
	for episode := range s.said.turns {
		_, score := s.said.best(episode)
		if score > scores[episode] {
			scores[episode] = score
		}
	}
	for number, holds := range quoted {
		if holds {
			scores[number]++ // so that it is shortlisted before those that lack the phrase
		}
	}
	return scores
}

// shortlist outlines the best matches that pass the filter, and what was made
// on the dates that the query names.
func (s *storeSearch) shortlist(scores map[int64]float64) (outlines []store.Outline) {
	const page = 1000
	ranked := best(scores, len(scores))
	if !s.span.From.IsZero() {
		ranked = append(s.numbers(s.st.Between(s.span.From, s.span.To, page/2)), ranked...)
	}
	for chunk := range slices.Chunk(ranked, page) {
		outlines = append(outlines, s.outlines(s.st, chunk, s.Filter)...)
		if len(outlines) >= max(page/2, s.Limit) {
			break
		}
	}
	return outlines
}

// admit makes a candidate of a memory.
func (s *storeSearch) admit(o store.Outline) *candidate {
	c := &candidate{Outline: o, credit: make([]float64, len(s.terms))}
	for j, h := range s.holders {
		c.credit[j] = h.memories[o.N]
	}
	s.candidates[o.N] = c
	return c
}

// roughScores scores candidates by all that their outlines show.
func (s *storeSearch) roughScores(sessions map[string]float64) map[int64]float64 {
	var meanSize float64
	for _, c := range s.candidates {
		meanSize += float64(c.Size) / float64(len(s.candidates))
	}
	scores := make(map[int64]float64, len(s.candidates))
	for number, c := range s.candidates {
		c.relevance = s.relevance(c, sessions[c.Session], meanSize)
		c.strength[isClaim] = oneIf(!c.Kind.History())
		c.strength[namesDate] = s.span.Nearness(c.Created)
		c.strength[namesLabel] = oneIf(s.namesLabel(c.Opening))
		scores[number] = c.score(forSearch)
	}
	return scores
}

func (s *search) relevance(c *candidate, ofSession, meanSize float64) float64 {
	var own float64
	for j, t := range s.terms {
		own += t.weight * c.credit[j]
	}
	if !c.Kind.History() {
		ofSession = own // a statement gets no credit from the rest of its session
	}
	// Only a text of over twice the mean length is marked down, since it matches words by chance.
	own /= 1 + lengthPenalty*max(0, float64(c.Size)/meanSize-2)
	return (own + sessionCredit*ofSession) / (1 + sessionCredit)
}

// namesLabel reports whether a text opens with a label, as in "Ana: …" or
// "billing: …", that the query names: it is then about that, not a mention.
func (s *search) namesLabel(opening string) bool {
	label, _, labelled := strings.Cut(opening, ": ")
	if !labelled || strings.Count(label, " ") > 2 {
		return false
	}
	names := words.Terms(label)
	return slices.ContainsFunc(s.terms, func(t term) bool { return slices.Contains(names, t.text) })
}

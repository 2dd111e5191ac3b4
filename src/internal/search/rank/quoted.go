package rank

import (
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// maxPhrases is how many of a query's quoted phrases are looked for.
const maxPhrases = 8

// Quoted lists the phrases that a query has between double quotes. A quote that is never closed is only punctuation.
func Quoted(query string) (phrases []string) {
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(query), `"`)
	for i := 1; i < len(parts)-1 && len(phrases) < maxPhrases; i += 2 {
		if words.Index(parts[i]) != "" {
			phrases = append(phrases, parts[i])
		}
	}
	return phrases
}

// HasPhrase reports whether a text has a phrase's words side by side, whatever their case and endings.
func HasPhrase(text, phrase string) bool {
	return strings.Contains(" "+words.Index(text), " "+words.Index(phrase))
}

// holdingQuoted finds the memories that have each quoted phrase, in their own text or in a passage of their turn.
// It returns nil for a query without quotes.
func (s *storeSearch) holdingQuoted() (holding map[int64]bool) {
	for _, phrase := range Quoted(s.Text) {
		still := map[int64]bool{}
		for _, n := range s.holdingPhrase(phrase) {
			still[n] = holding == nil || holding[n]
		}
		holding = still
	}
	return holding
}

func (s *storeSearch) holdingPhrase(phrase string) []int64 {
	// maxCompared bounds the memories, the newest first, whose text is compared with a phrase.
	const maxCompared = 5000
	passages := s.numbers(s.st.PassageTerms().Holding(-1, inOrder(phrase)...))
	s.said.add(passages, 1) // so that the passage which is shown has the phrase
	rows, err := s.st.Load(s.numbers(s.st.Holding(maxCompared, inOrder(phrase)...)))
	s.keep(err)
	numbers := s.said.episodesOf(passages)
	for _, row := range rows {
		if HasPhrase(store.Searchable(row.Memory), phrase) {
			numbers = append(numbers, row.N)
		}
	}
	return numbers
}

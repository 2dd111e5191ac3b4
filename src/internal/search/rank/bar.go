package rank

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/search/words"
)

const (
	// subjectTerms is how many of a claim's first keywords say what it is
	// about, and briefClaim the length in bytes up to which one word can.
	subjectTerms = 2
	briefClaim   = 200
)

// ClearsBar reports whether a match is good enough to be offered unasked.
func (m Match) ClearsBar() bool {
	switch {
	case m.NamesFile:
		return true
	case m.Kind.History() || m.Reports():
		return m.reportClears()
	}
	return m.claimClears()
}

// reportClears sets a high bar: an account of work is long, and shares a word or two with any prompt.
func (m Match) reportClears() bool {
	switch len(m.Keywords) {
	case 0:
		return false
	case 1:
		return m.Share >= 0.8 && words.Distinctive(words.Stem(m.Keywords[0]))
	case 2:
		return m.Share >= 0.4
	case 3:
		return m.Share >= 0.4 || m.Share >= 0.25 && m.familiar >= 0.8
	}
	return m.Share >= 0.3 || m.Share >= 0.25 && m.familiar >= 0.8
}

// PassageClears is the second bar for an account of work: held is how many of
// the prompt's keywords stand together in one passage of its outcome.
func (m Match) PassageClears(held int) bool {
	if m.youngStore {
		return true // too few memories to tell which words are rare, or to flood a prompt
	}

	return m.rare >= 1 && held >= 2 && m.Share >= 0.45
}

// Terms are the stems of the match's keywords.
func (m Match) Terms() []string {
	terms := make([]string, len(m.Keywords))
	for i, keyword := range m.Keywords {
		terms[i] = words.Stem(keyword)
	}
	return terms
}

// claimClears sets a lower bar: a claim is short, so one keyword can show that it applies.
func (m Match) claimClears() bool {
	if len(m.Keywords) >= 3 || len(m.Keywords) == 2 && m.Share >= 0.2 {
		return true
	}
	return m.Share >= 0.1 && slices.ContainsFunc(m.Keywords, m.decides)
}

// decides reports whether one shared word is enough. That takes two of three
// signs: it is no ordinary word, the claim is about it, and so is the prompt.
func (m Match) decides(word string) bool {
	term := words.Stem(word)
	distinctive := words.Distinctive(term)
	subjectOfClaim := len(m.Text) <= briefClaim && isAbout(m.Text, term)
	subjectOfPrompt := m.Share >= 0.4
	return oneIf(distinctive)+oneIf(subjectOfClaim)+oneIf(subjectOfPrompt) >= 2
}

// isAbout reports whether a term opens a claim, or is written in it as a name.
func isAbout(claim, term string) bool {
	keywords := slices.DeleteFunc(words.Terms(claim), words.Everyday)
	if slices.Contains(keywords[:min(len(keywords), subjectTerms)], term) {
		return true
	}
	return slices.ContainsFunc(strings.Fields(claim), func(field string) bool {
		asName := field[0] == '`' || strings.ContainsFunc(field, unicode.IsUpper)
		return asName && slices.Equal(words.Terms(field), []string{term})
	})
}

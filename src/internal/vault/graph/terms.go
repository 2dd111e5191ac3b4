package graph

import (
	"path"
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// A term's tier is how prominent it is in a note. The three of the body are
// BM25's term weight, in steps.
const (
	inName = iota
	inSummary
	oftenInBody
	inBody
	inPassing
	inJournal
)

var tierWeights = [notes.Tiers]float64{inName: 3, inSummary: 2.2, oftenInBody: 1.6, inBody: 1, inPassing: 0.55, inJournal: 0.25}

const (
	usualWords = 200 // in a note, stop words aside
	maxStems   = 200_000
)

// grader sorts a note's terms into tiers. It remembers the words that it has
// met, since stemming each anew would count most of a build's time.
type grader struct {
	words map[string]word
	terms map[string]*usage
}

type word struct {
	*usage
	stop bool
}

// usage is a term and its use in the note at hand; between notes count is 0.
type usage struct {
	term        string
	tier, count int
}

func (g *grader) lookUp(text string) word {
	w, known := g.words[text]
	if known {
		return w
	}
	if g.words == nil {
		*g = grader{map[string]word{}, map[string]*usage{}}
	}
	text = strings.Clone(text) // or it would keep its whole note in memory
	term := words.Stem(text)
	if g.terms[term] == nil {
		g.terms[term] = &usage{term: term}
	}
	w = word{g.terms[term], words.Stop(text)}
	g.words[text] = w
	return w
}

// grade gives each of a note's terms the tier of its most prominent use.
func (g *grader) grade(n vault.Note) notes.Terms {
	if len(g.words) > maxStems {
		*g = grader{}
	}
	used := make([]*usage, 0, usualWords)
	length := 0
	count := func(text string, tier int) {
		for text := range words.Split(text) {
			w := g.lookUp(text)
			if w.stop && tier == inBody {
				continue
			}
			if w.count == 0 {
				w.tier = tier
				used = append(used, w.usage)
			}
			w.count++
			length++
		}
	}
	count(n.Title+"\n"+strings.Join(n.Aliases, "\n"), inName)
	count(n.Summary+"\n"+strings.Join(n.Tags, "\n"), inSummary)
	count(path.Dir(n.Path)+"\n"+n.Properties, inBody)
	count(n.Body, inBody)

	var tiers [notes.Tiers]strings.Builder
	journal := vault.IsJournal(n.Path)
	for _, u := range used {
		if journal && u.tier != inName {
			u.tier = inJournal
		} else if u.tier == inBody {
			u.tier = bodyTier(u.count, length)
		}
		u.count = 0
		b := &tiers[u.tier]
		if b.Len() == 0 {
			b.WriteByte(' ')
		}
		b.WriteString(u.term)
		b.WriteByte(' ')
	}
	var terms notes.Terms
	for tier := range terms {
		terms[tier] = tiers[tier].String()
	}
	return terms
}

func bodyTier(count, length int) int {
	const k1, b = 1.2, 0.75
	weight := float64(count) * (k1 + 1) / (float64(count) + k1*(1-b+b*float64(length)/usualWords))
	switch {
	case weight >= 1.55:
		return oftenInBody
	case weight >= 0.8:
		return inBody
	}
	return inPassing
}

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

const usualWords = 200 // in a note, stop words aside

// grade gives each of a note's terms the tier of its most prominent use.
func grade(n vault.Note, stems *words.Stems) (terms notes.Terms) {
	type usage struct{ tier, count int }
	uses := make(map[string]usage, usualWords)
	length := 0
	count := func(text string, tier int) {
		for word := range words.Split(text) {
			if tier == inBody && words.Stop(word) {
				continue
			}
			term := stems.Of(word)
			u, met := uses[term]
			if !met {
				u.tier = tier
			}
			u.count++
			uses[term] = u
			length++
		}
	}
	count(n.Title+"\n"+strings.Join(n.Aliases, "\n"), inName)
	count(n.Summary+"\n"+strings.Join(n.Tags, "\n"), inSummary)
	count(path.Dir(n.Path)+"\n"+n.Properties, inBody)
	count(n.Body, inBody)

	var tiers [notes.Tiers][]string
	journal := vault.IsJournal(n.Path)
	for term, u := range uses {
		if journal && u.tier != inName {
			u.tier = inJournal
		} else if u.tier == inBody {
			u.tier = bodyTier(u.count, length)
		}
		tiers[u.tier] = append(tiers[u.tier], term)
	}
	for tier, held := range tiers {
		if len(held) > 0 {
			terms[tier] = " " + strings.Join(held, " ") + " "
		}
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

package graph

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// Notes are compared by MinHash, and only if they agree in a whole band of
// it, so that the time is linear in their number.
const (
	hashes   = 64
	bandSize = 4
	// alike is the share of their terms that two notes must have in common.
	alike = 0.65
	// Shorter notes, such as stubs from one template, are alike by accident.
	comparableWords = 8
)

// Duplicate is a group of notes that may be one.
type Duplicate struct {
	Reason string   `json:"reason"`
	Notes  []string `json:"notes"`
}

type fingerprint struct {
	path, name string
	comparable bool
	least      [hashes]uint32
}

func newFingerprint(f notes.Entry) fingerprint {
	// The name in any word order, so that "Deploy checklist" meets "checklist-deploys".
	name := slices.Sorted(strings.FieldsSeq(words.Index(vault.Title(f.Path))))
	if slices.ContainsFunc(name, func(term string) bool { return term[0] <= '9' }) || len(name) == 0 {
		name = []string{vault.Name(f.Path)} // but 2025-01-02 is not 2025-02-01
	}
	p := fingerprint{path: f.Path, name: strings.Join(name, " "), comparable: f.Words >= comparableWords}
	for i := range p.least {
		p.least[i] = math.MaxUint32
	}
	h := fnv.New64a()
	for term := range strings.FieldsSeq(strings.Join(f.Terms[:], "")) {
		h.Reset()
		h.Write([]byte(term))
		x := h.Sum64()
		for i := range p.least {
			x = x*6364136223846793005 + 1442695040888963407 // a congruential step gives the next hash
			p.least[i] = min(p.least[i], uint32(x>>32))
		}
	}
	return p
}

func (p *fingerprint) resembles(other *fingerprint) bool {
	same := 0
	for i, h := range p.least {
		if h == other.least[i] {
			same++
		}
	}
	return float64(same) >= alike*hashes
}

func duplicates(all []fingerprint) []Duplicate {
	found := []Duplicate{}
	byText := similarTexts(all)
	sameText, sameName := map[int][]string{}, map[string][]string{}
	for i, p := range all {
		sameText[byText[i]] = append(sameText[byText[i]], p.path)
		sameName[p.name] = append(sameName[p.name], p.path)
	}
	for i := range all {
		if len(sameText[i]) > 1 {
			found = append(found, Duplicate{"similar text", sameText[i]})
		}
	}
	for i, p := range all {
		group := sameName[p.name]
		perFolder := vault.Name(p.path) == "index" || vault.Name(p.path) == "readme"
		if group[0] == p.path && !perFolder && !includes(sameText[byText[i]], group) {
			found = append(found, Duplicate{"same name", group})
		}
	}
	return found
}

// similarTexts gives each note the first of the notes that are like it, which may be itself.
func similarTexts(all []fingerprint) []int {
	type band struct {
		start int
		least [bandSize]uint32
	}
	earliest := map[band]int{}
	leaders := make([]int, len(all))
	for i := range all {
		leaders[i] = i
		for start := 0; start < hashes && all[i].comparable; start += bandSize {
			key := band{start, [bandSize]uint32(all[i].least[start:])}
			j, met := earliest[key]
			if !met {
				earliest[key] = i
			} else if all[i].resembles(&all[j]) {
				leaders[i] = min(leaders[i], leaders[j])
			}
		}
	}
	return leaders
}

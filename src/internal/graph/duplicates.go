package graph

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
	"carryover/src/internal/words"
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

func newFingerprint(f notes.File, shape notes.Shape, terms notes.Terms) fingerprint {
	// The name in any word order, so that "Deploy checklist" meets "checklist-deploys".
	name := slices.Sorted(strings.FieldsSeq(words.Index(vault.Title(f.Path))))
	if slices.ContainsFunc(name, func(term string) bool { return term[0] <= '9' }) || len(name) == 0 {
		name = []string{vault.Name(f.Path)} // but 2025-01-02 is not 2025-02-01
	}
	p := fingerprint{path: f.Path, name: strings.Join(name, " "), comparable: shape.Words >= comparableWords}
	for i := range p.least {
		p.least[i] = math.MaxUint32
	}
	h := fnv.New64a()
	for term := range strings.FieldsSeq(strings.Join(terms[:], "")) {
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
	byText, byName := make([]int, len(all)), make([]int, len(all))
	firstNamed := map[string]int{}
	for i, p := range all {
		if _, taken := firstNamed[p.name]; !taken {
			firstNamed[p.name] = i
		}
		if byText[i], byName[i] = i, firstNamed[p.name]; vault.Name(p.path) == "index" || vault.Name(p.path) == "readme" {
			byName[i] = i // every folder may have its own
		}
	}
	for band := 0; band < hashes; band += bandSize {
		first := make(map[[bandSize]uint32]int, len(all))
		for i := range all {
			key := [bandSize]uint32(all[i].least[band:])
			if j, taken := first[key]; all[i].comparable && !taken {
				first[key] = i
			} else if all[i].comparable && all[i].resembles(&all[j]) {
				a, b := leader(byText, i), leader(byText, j)
				byText[max(a, b)] = min(a, b)
			}
		}
	}
	found := []Duplicate{}
	for _, group := range groups(byText) {
		found = append(found, duplicate("similar text", group, all))
	}
	for _, group := range groups(byName) {
		if slices.ContainsFunc(group, func(i int) bool { return leader(byText, i) != leader(byText, group[0]) }) {
			found = append(found, duplicate("same name", group, all))
		}
	}
	return found
}

func duplicate(reason string, group []int, all []fingerprint) Duplicate {
	d := Duplicate{Reason: reason}
	for _, i := range group {
		d.Notes = append(d.Notes, all[i].path)
	}
	return d
}

// leader follows a union-find forest to the first member of i's group.
func leader(parent []int, i int) int {
	for ; parent[i] != i; i = parent[i] {
		parent[i] = parent[parent[i]]
	}
	return i
}

// groups lists the forest's groups of two or more.
func groups(parent []int) [][]int {
	members := make([][]int, len(parent))
	for i := range parent {
		first := leader(parent, i)
		members[first] = append(members[first], i)
	}
	return slices.DeleteFunc(members, func(group []int) bool { return len(group) < 2 })
}

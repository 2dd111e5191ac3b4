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
	byText := similarTexts(all)
	found := []Duplicate{}
	for _, group := range byText.groups() {
		found = append(found, duplicate("similar text", group, all))
	}
	for _, group := range sameNames(all).groups() {
		if slices.ContainsFunc(group, func(i int) bool { return byText.leader(i) != byText.leader(group[0]) }) {
			found = append(found, duplicate("same name", group, all))
		}
	}
	return found
}

func similarTexts(all []fingerprint) forest {
	f := newForest(len(all))
	for band := 0; band < hashes; band += bandSize {
		earliest := make(map[[bandSize]uint32]int, len(all))
		for i := range all {
			key := [bandSize]uint32(all[i].least[band:])
			j, met := earliest[key]
			switch {
			case !all[i].comparable:
			case !met:
				earliest[key] = i
			case all[i].resembles(&all[j]):
				f.join(i, j)
			}
		}
	}
	return f
}

func sameNames(all []fingerprint) forest {
	f := newForest(len(all))
	latest := map[string]int{}
	for i, p := range all {
		j, met := latest[p.name]
		if met && vault.Name(p.path) != "index" && vault.Name(p.path) != "readme" { // every folder may have its own
			f.join(i, j)
		}
		latest[p.name] = i
	}
	return f
}

func duplicate(reason string, group []int, all []fingerprint) Duplicate {
	d := Duplicate{Reason: reason}
	for _, i := range group {
		d.Notes = append(d.Notes, all[i].path)
	}
	return d
}

// A forest puts notes into groups, by union-find. It holds each note's parent.
type forest []int

func newForest(size int) forest {
	f := make(forest, size)
	for i := range f {
		f[i] = i
	}
	return f
}

// leader is the first member of i's group.
func (f forest) leader(i int) int {
	for ; f[i] != i; i = f[i] {
		f[i] = f[f[i]]
	}
	return i
}

func (f forest) join(i, j int) {
	a, b := f.leader(i), f.leader(j)
	f[max(a, b)] = min(a, b)
}

// groups lists the groups of two or more.
func (f forest) groups() [][]int {
	members := make([][]int, len(f))
	for i := range f {
		members[f.leader(i)] = append(members[f.leader(i)], i)
	}
	return slices.DeleteFunc(members, func(group []int) bool { return len(group) < 2 })
}

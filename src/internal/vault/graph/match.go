package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// match returns the nodes that best fit a question, and a score for every node that fits at all.
func (g *Graph) match(question string, limit int) (matches []Node, scores map[int]float64, err error) {
	scores = map[int]float64{}
	if g.index == nil {
		matches = g.matchNodes(question, scores)
	} else {
		matches, err = g.matchNotes(question, limit, scores)
	}
	matches = first(bestFirst(matches, scores), limit)
	if len(matches) > 0 {
		least := scores[matches[0].place] / 8
		matches = slices.DeleteFunc(matches, func(n Node) bool { return scores[n.place] < least })
	}
	return matches, scores, err
}

func bestFirst(nodes []Node, scores map[int]float64) []Node {
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Or(cmp.Compare(scores[b.place], scores[a.place]), b.Degree-a.Degree) })
	return nodes
}

// matchNotes searches a vault's notes by all their text, and its other nodes by their labels.
func (g *Graph) matchNotes(question string, limit int, scores map[int]float64) (matches []Node, err error) {
	r, err := g.index.rank(question, limit, thorough)
	for row, score := range r.scores {
		scores[g.Rows[row]] = score
	}
	for _, note := range r.notes {
		matches = append(matches, g.Nodes[g.Rows[note.Row]])
		scores[g.Rows[note.Row]] = note.score
	}
	var stems words.Stems
	for _, n := range g.Nodes[len(g.Rows):] {
		scores[n.place] = r.terms.fit(notes.Terms{inSummary: " " + stems.Index(n.Label)}, n.Label).score
		// Only a name that the question spells out in full is a place to start.
		if scores[n.place] > 0 && r.terms.covers(n.Label) == 1 {
			matches = append(matches, n)
		}
	}
	return matches, err
}

// matchNodes searches a Graphify file, whose nodes are all that is known.
func (g *Graph) matchNodes(question string, scores map[int]float64) []Node {
	var stems words.Stems
	held := make([]notes.Terms, len(g.Nodes))
	for place, n := range g.Nodes {
		for tier, text := range []string{inName: n.Label, inSummary: n.Summary, inPassing: n.Path} {
			held[place][tier] = " " + stems.Index(text)
		}
	}
	ts := parseTerms(question, thorough.terms)
	for i := range ts {
		ts[i].notes = len(g.where(func(n Node) bool { return ts[i].tierIn(held[n.place]) >= 0 }))
		ts[i].weigh(len(g.Nodes))
	}
	for place, n := range g.Nodes {
		scores[place] = ts.fit(held[place], n.Label).score
	}
	return g.where(func(n Node) bool { return scores[n.place] > 0 })
}

const (
	// maxTyped is how many characters of a typed text count.
	maxTyped = 300
	// labelWeight puts a node whose label has the typed text ahead of any that only holds its words.
	labelWeight = 1000
)

// Matches are the best of the nodes that match, and how many do.
type Matches struct {
	Nodes []Node `json:"nodes"`
	Total int    `json:"total"`
}

// Find is for a text that is still being typed. It matches the nodes of a vault whose label
// has the text in it, and the notes with a word that begins as one of the text's does.
func (g *Graph) Find(typed string, limit int) (Matches, error) {
	typed = memory.Clip(strings.TrimSpace(typed), maxTyped)
	scores := map[int]float64{}
	folded := vault.Fold(typed)
	for _, n := range g.where(func(n Node) bool { return strings.Contains(vault.Fold(n.Label), folded) }) {
		scores[n.place] = labelWeight
	}
	asked := words.Query(typed)
	for word := range words.Split(typed) {
		term := words.Stem(word)
		if !slices.Contains(asked, term) {
			continue
		}
		postings, err := g.index.store.PostingsFrom(term, word)
		if err != nil {
			return Matches{}, err
		}
		counted := map[int64]bool{}
		for _, p := range postings {
			if !counted[p.Row] {
				scores[g.Rows[p.Row]] += tierWeights[p.Tier]
			}
			counted[p.Row] = true
		}
	}
	found := bestFirst(g.at(slices.Sorted(maps.Keys(scores))), scores)
	return Matches{Nodes: first(found, limit), Total: len(found)}, nil
}

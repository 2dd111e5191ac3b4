package graph

import (
	"slices"
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// loaded is a Graphify file in memory. A node's row is its place in the file.
type loaded struct {
	nodes    []Node
	rows     map[string]int64
	adjacent [][]int64
	outward  [][]notes.Edge
}

func (g *loaded) Read(fn func() error) error { return fn() }

func (g *loaded) Close() error { return nil }

func (g *loaded) Nodes(rows []int64) ([]Node, error) {
	nodes := make([]Node, len(rows))
	for i, row := range rows {
		nodes[i] = g.nodes[row]
	}
	return nodes, nil
}

func (g *loaded) NodeByID(id string) ([]Node, error) {
	row, ok := g.rows[id]
	if ok {
		return []Node{g.nodes[row]}, nil
	}
	return nil, nil
}

func (g *loaded) Adjacent(row int64) ([]int64, error) { return slices.Clone(g.adjacent[row]), nil }

func (g *loaded) Around(row int64, limit int) ([]Node, error) {
	rows := slices.Compact(slices.Sorted(slices.Values(g.adjacent[row])))
	nodes, err := g.Nodes(slices.DeleteFunc(rows, func(other int64) bool { return other == row }))
	weight := func(n Node) int {
		if n.Routine {
			return 0
		}
		return n.Degree
	}
	slices.SortStableFunc(nodes, func(a, b Node) int { return weight(b) - weight(a) })
	return first(nodes, limit), err
}

func (g *loaded) EdgesBetween(sources, targets []int64) ([]notes.Edge, error) {
	var edges []notes.Edge
	wanted := set(targets)
	for _, row := range sources {
		for _, e := range g.outward[row] {
			if wanted[e.Target] {
				edges = append(edges, e)
			}
		}
	}
	return edges, nil
}

func (g *loaded) where(keep func(Node) bool) []Node {
	var found []Node
	for _, n := range g.nodes {
		if keep(n) {
			found = append(found, n)
		}
	}
	return found
}

// byDegree keeps the file's order among equals, as Graphify's report does.
func byDegree(nodes []Node, limit int) []Node {
	slices.SortStableFunc(nodes, func(a, b Node) int { return b.Degree - a.Degree })
	return first(nodes, limit)
}

func (g *loaded) Hubs(limit int) ([]Node, error) { return byDegree(slices.Clone(g.nodes), limit), nil }

func (g *loaded) gods() ([]Node, error) {
	return byDegree(g.where(func(n Node) bool { return n.Degree > 0 && !n.Routine && !mechanical(n) }), godCount), nil
}

func (g *loaded) detours() (tags, routine []int64, err error) {
	for _, n := range g.nodes {
		if n.Routine {
			routine = append(routine, n.Row)
		} else if n.Kind == notes.Tag {
			tags = append(tags, n.Row)
		}
	}
	return tags, routine, nil
}

func (g *loaded) called(name string) ([]Node, error) {
	// Graphify labels a function name() and a method .name().
	bare := func(label string) string { return vault.Fold(strings.TrimSuffix(strings.TrimLeft(label, ".#"), "()")) }
	folded := bare(name)
	found := g.where(func(n Node) bool { return n.Label == name })
	if len(found) == 0 {
		found = g.where(func(n Node) bool { return bare(n.Label) == folded })
	}
	byID, _ := g.NodeByID(name)
	if len(found) != 1 && len(byID) == 1 {
		return byID, nil
	}
	if len(found) == 0 {
		found = g.where(func(n Node) bool { return n.Path == name })
	}
	return found, nil
}

func (g *loaded) match(question string, limit int) ([]Node, map[int64]float64, error) {
	ts := parseTerms(question, thorough.terms)
	var stems grader
	weights := map[int64]map[string]float64{}
	for _, n := range g.nodes {
		for tier, text := range []string{inName: n.Label, inSummary: n.Summary, inPassing: n.Path} {
			for word := range words.Split(text) {
				stem := stems.lookUp(word).term
				i := slices.IndexFunc(ts, func(t term) bool { return t.text == stem })
				if i < 0 || weights[n.Row][stem] > 0 {
					continue
				}
				if weights[n.Row] == nil {
					weights[n.Row] = map[string]float64{}
				}
				weights[n.Row][stem] = tierWeights[tier]
				ts[i].notes++
			}
		}
	}
	for i := range ts {
		ts[i].weigh(len(g.nodes))
	}
	var all []scored
	scores := make(map[int64]float64, len(weights))
	for _, n := range g.where(func(n Node) bool { return weights[n.Row] != nil }) {
		scores[n.Row] = ts.fit(func(term string) float64 { return weights[n.Row][term] }, words.Query(n.Label)).score
		all = append(all, scored{n, scores[n.Row]})
	}
	return best(all, limit), scores, nil
}

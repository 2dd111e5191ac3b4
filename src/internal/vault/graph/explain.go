package graph

import (
	"fmt"
	"strings"

	"carryover/src/internal/search/words"
)

// Explanation is a node with as many of its neighbours as fit a budget, hubs
// first, and the edges that join it to them.
type Explanation struct {
	// Root is the folder that paths are relative to, if it is known.
	Root       string `json:"root,omitempty"`
	Node       Node   `json:"node"`
	Neighbours []Node `json:"neighbours"`
	Edges      []Edge `json:"edges"`
	Truncated  bool   `json:"truncated"`

	text string
}

// Text is the explanation for a reader, within its budget.
func (e Explanation) Text() string { return e.text }

// Explain describes the named node within a budget of tokens.
func (g *Graph) Explain(name string, budget int) (Explanation, error) {
	n, err := g.find(name)
	if err != nil {
		return Explanation{}, err
	}
	p := newPage(budget)
	p.where(g.root())
	p.add(title(n))
	if n.Summary != "" {
		p.add(n.Summary)
	}
	p.add(fmt.Sprintf("%s, community %d, %s", n.Kind, n.Community, words.Count(n.Degree, "connection")))
	e := Explanation{Root: g.root(), Node: n, Neighbours: []Node{}, Edges: []Edge{}}
	for _, other := range g.around(n) {
		edges := g.between(n, other)
		arrows := make([]string, len(edges))
		for i, edge := range edges {
			arrows[i] = arrow(edge, n.ID)
		}
		if !p.add("  " + strings.Join(arrows, " ") + " " + describe(other)) {
			break
		}
		e.Neighbours = append(e.Neighbours, other)
		e.Edges = append(e.Edges, edges...)
	}
	e.Truncated = p.cut
	e.text = p.String()
	return e, nil
}

package graph

import (
	"fmt"
	"strings"

	"carryover/src/internal/search/words"
)

const shortestLine = len("  --a--> b (c)\n")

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
	return reading(g.src, func() (Explanation, error) {
		n, err := g.find(name)
		if err != nil {
			return Explanation{}, err
		}
		p := newPage(budget)
		// More than can fit, so that the page itself finds that it is cut.
		around, err := g.src.Around(n.Row, p.room/shortestLine+1)
		if err != nil {
			return Explanation{}, err
		}
		sub, err := g.among(append([]Node{n}, around...))
		if err != nil {
			return Explanation{}, err
		}
		p.where(g.root)
		p.add(title(n))
		if n.Summary != "" {
			p.add(n.Summary)
		}
		p.add(fmt.Sprintf("%s, community %d, %s", n.Kind, n.Community, words.Count(n.Degree, "connection")))

		e := Explanation{Root: g.root, Node: n, Neighbours: []Node{}, Edges: []Edge{}}
		joining := sub.byEnds()
		for _, other := range around {
			edges := joining[ends(n.ID, other.ID)]
			arrows := make([]string, len(edges))
			for i, edge := range edges {
				arrows[i] = arrow(edge, n.ID)
			}
			if p.add("  " + strings.Join(arrows, " ") + " " + describe(other)) {
				e.Neighbours = append(e.Neighbours, other)
				e.Edges = append(e.Edges, edges...)
			}
		}
		e.Truncated = p.cut
		e.text = p.String()
		return e, nil
	})
}

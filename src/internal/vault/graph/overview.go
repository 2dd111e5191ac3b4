package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/search/words"
)

// Subgraph is some nodes and edges between them.
type Subgraph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Gods are the best-connected nodes of a graph, the first most so.
type Gods []Node

const godCount = 10

// Gods returns the ten best-connected nodes. Those that gather edges
// mechanically are left out: tags and the journal, or files and methods.
func (g *Graph) Gods() Gods {
	gods := g.where(func(n Node) bool { return n.Degree > 0 && !n.routine() && !mechanical(n) })
	slices.SortStableFunc(gods, func(a, b Node) int { return b.Degree - a.Degree }) // equals keep their order, as in Graphify's report
	return append(Gods{}, first(gods, godCount)...)
}

// Text lists the god nodes within a budget of tokens.
func (gods Gods) Text(budget int) string {
	p := newPage(budget)
	if len(gods) == 0 {
		p.add("The graph has no linked nodes yet.")
	}
	for i, n := range gods {
		p.add(fmt.Sprintf("%d. %s, %s", i+1, title(n), words.Count(n.Degree, "connection")))
	}
	return p.String()
}

func hubsFirst(nodes []Node) []Node {
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Or(b.Degree-a.Degree, strings.Compare(a.Label, b.Label)) })
	return nodes
}

// Overview returns up to limit nodes, hubs first, and all edges among them. A limit of 0 gives the whole graph.
func (g *Graph) Overview(limit int) Subgraph {
	return g.among(first(hubsFirst(slices.Clone(g.Nodes)), limit))
}

// Neighbours returns the node with that id, then up to limit of its
// neighbours, hubs first, and all edges among them. A limit of 0 gives all.
func (g *Graph) Neighbours(id string, limit int) (Subgraph, error) {
	centre, known := g.Node(id)
	if !known {
		return Subgraph{}, &NameError{Name: id}
	}
	return g.among(append([]Node{centre}, first(g.around(centre), limit)...)), nil
}

// around returns a node's neighbours, hubs first and routine ones last.
func (g *Graph) around(centre Node) (neighbours []Node) {
	var routine []Node
	for _, n := range hubsFirst(g.at(g.adjacent[centre.place])) {
		if n.routine() {
			routine = append(routine, n)
		} else if n.place != centre.place {
			neighbours = append(neighbours, n)
		}
	}
	return append(neighbours, routine...)
}

// among completes nodes with the distinct edges that join them.
func (g *Graph) among(nodes []Node) Subgraph {
	sub := Subgraph{append([]Node{}, nodes...), []Edge{}}
	included := make(map[int]bool, len(nodes))
	for _, n := range nodes {
		included[n.place] = true
	}
	for _, n := range nodes {
		for _, a := range g.Arcs[n.place] {
			if included[a.To] {
				sub.Edges = append(sub.Edges, Edge{n.ID, g.Nodes[a.To].ID, a.Relation, a.Inferred})
			}
		}
	}
	return sub
}

// between lists the edges that join two nodes, in either direction. One that a text spells out comes before an inferred one.
func (g *Graph) between(a, b Node) (edges []Edge) {
	var inferred []Edge
	for _, e := range g.among([]Node{a, b}).Edges {
		switch {
		case e.Source == e.Target:
		case e.Inferred:
			inferred = append(inferred, e)
		default:
			edges = append(edges, e)
		}
	}
	return append(edges, inferred...)
}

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

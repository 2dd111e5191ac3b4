package graph

import (
	"cmp"
	"fmt"

	"carryover/src/internal/search/words"
)

// Subgraph is some nodes and edges between them.
type Subgraph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Gods are the best-connected nodes of a graph, the first most so.
type Gods []Node

// Gods returns the ten best-connected nodes. Those that gather edges
// mechanically are left out: tags and the journal, or files and methods.
func (g *Graph) Gods() (Gods, error) {
	nodes, err := reading(g.src, g.src.gods)
	return append(Gods{}, nodes...), err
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

// Overview returns up to limit nodes, hubs first, and all edges among them.
// A limit of 0 gives the whole graph.
func (g *Graph) Overview(limit int) (Subgraph, error) {
	return reading(g.src, func() (Subgraph, error) {
		nodes, err := g.src.Hubs(cmp.Or(limit, -1))
		if err != nil {
			return Subgraph{}, err
		}
		return g.among(nodes)
	})
}

// Neighbours returns the node with that id, then up to limit of its
// neighbours, hubs first, and all edges among them. A limit of 0 gives all.
func (g *Graph) Neighbours(id string, limit int) (Subgraph, error) {
	return reading(g.src, func() (Subgraph, error) {
		centre, err := g.src.NodeByID(id)
		if err != nil {
			return Subgraph{}, err
		}
		if len(centre) == 0 {
			return Subgraph{}, &NameError{Name: id}
		}
		around, err := g.src.Around(centre[0].Row, cmp.Or(limit, -1))
		if err != nil {
			return Subgraph{}, err
		}
		return g.among(append(centre, around...))
	})
}

// among completes nodes with the distinct edges that join them.
func (g *Graph) among(nodes []Node) (Subgraph, error) {
	rows := make([]int64, len(nodes))
	ids := make(map[int64]string, len(nodes))
	for i, n := range nodes {
		rows[i] = n.Row
		ids[n.Row] = n.ID
	}
	found, err := g.src.EdgesBetween(rows, rows)
	sub := Subgraph{append([]Node{}, nodes...), []Edge{}}
	seen := make(map[Edge]bool, len(found))
	for _, f := range found {
		edge := Edge{ids[f.Source], ids[f.Target], f.Relation, f.InferredBy != 0}
		if !seen[edge] {
			seen[edge] = true
			sub.Edges = append(sub.Edges, edge)
		}
	}
	return sub, err
}

// byEnds groups the edges by the two nodes that they join, in either order.
// An edge that a text spells out comes before an inferred one.
func (s Subgraph) byEnds() map[[2]string][]Edge {
	groups := make(map[[2]string][]Edge, len(s.Edges))
	for _, inferred := range []bool{false, true} {
		for _, e := range s.Edges {
			if e.Inferred == inferred {
				groups[ends(e.Source, e.Target)] = append(groups[ends(e.Source, e.Target)], e)
			}
		}
	}
	return groups
}

func ends(a, b string) [2]string { return [2]string{min(a, b), max(a, b)} }

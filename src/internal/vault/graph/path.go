package graph

import (
	"fmt"
	"math"
	"slices"

	"carryover/src/internal/search/words"
)

// Path is a shortest way between two nodes, whichever way its edges point.
// Edges[i] joins Nodes[i] and Nodes[i+1]; both are empty if there is no way.
type Path struct {
	From  Node `json:"from"`
	To    Node `json:"to"`
	Found bool `json:"found"`
	Subgraph
}

// Path finds how two named nodes are connected. Of equally short ways it
// prefers links to shared tags. The journal and scope tags join almost
// anything, so they are used only when nothing else does.
func (g *Graph) Path(from, to string) (Path, error) {
	return reading(g.src, func() (p Path, err error) {
		p.From, err = g.find(from)
		if err != nil {
			return p, err
		}
		p.To, err = g.find(to)
		if err != nil {
			return p, err
		}
		rows, err := g.route(p.From.Row, p.To.Row)
		if err != nil {
			return p, err
		}
		nodes, err := g.src.Nodes(rows)
		if err != nil {
			return p, err
		}
		p.Subgraph, err = g.among(nodes)
		joining := p.byEnds()
		p.Found = len(nodes) > 0
		p.Edges = []Edge{}
		for i := 1; err == nil && i < len(nodes); i++ {
			p.Edges = append(p.Edges, joining[ends(nodes[i-1].ID, nodes[i].ID)][0])
		}
		return p, err
	})
}

func (g *Graph) route(from, to int64) ([]int64, error) {
	tags, routine, err := g.src.detours()
	if err != nil {
		return nil, err
	}
	rows, err := g.shortest(from, to, set(routine), math.MaxInt)
	switch {
	case err != nil:
		return nil, err
	case rows == nil && len(routine) > 0:
		return g.shortest(from, to, nil, math.MaxInt)
	case !slices.ContainsFunc(rows, func(row int64) bool { return slices.Contains(tags, row) }):
		return rows, nil
	}
	byLinks, err := g.shortest(from, to, set(append(tags, routine...)), len(rows)-1)
	if byLinks != nil {
		return byLinks, err
	}
	return rows, err
}

// frontier is one end's half of a breadth-first search.
type frontier struct {
	latest []int64         // the nodes reached by the last step
	back   map[int64]int64 // each node's step towards this end
}

func (f frontier) trail(row int64) []int64 {
	rows := []int64{row}
	for ; f.back[row] != row; row = f.back[row] {
		rows = append(rows, f.back[row])
	}
	return rows
}

// shortest searches from both ends, always widening the smaller side.
func (g *Graph) shortest(from, to int64, avoid map[int64]bool, maxHops int) ([]int64, error) {
	if from == to {
		return []int64{from}, nil
	}
	start := &frontier{[]int64{from}, map[int64]int64{from: from}}
	end := &frontier{[]int64{to}, map[int64]int64{to: to}}
	for hops := 0; hops < maxHops && len(start.latest) > 0 && len(end.latest) > 0; hops++ {
		near, far := start, end
		if len(far.latest) < len(near.latest) {
			near, far = far, near
		}
		level := near.latest
		near.latest = nil
		for _, row := range level {
			adjacent, err := g.src.Adjacent(row)
			if err != nil {
				return nil, err
			}
			for _, next := range adjacent {
				_, met := far.back[next]
				_, seen := near.back[next]
				if seen || avoid[next] && !met {
					continue
				}
				near.back[next] = row
				near.latest = append(near.latest, next)
				if met {
					rows := start.trail(next)
					slices.Reverse(rows)
					return append(rows, end.trail(next)[1:]...), nil
				}
			}
		}
	}
	return nil, nil
}

// Text draws the path within a budget of tokens.
func (p Path) Text(budget int) string {
	page := newPage(budget)
	if !p.Found {
		page.add(fmt.Sprintf("No path joins %s and %s.", title(p.From), title(p.To)))
		return page.String()
	}
	page.add(words.Count(len(p.Edges), "hop") + ":\n" + title(p.From))
	for i, e := range p.Edges {
		page.add("  " + arrow(e, p.Nodes[i].ID) + " " + title(p.Nodes[i+1]))
	}
	return page.String()
}

package graph

import (
	"fmt"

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
func (g *Graph) Path(from, to string) (p Path, err error) {
	p.From, err = g.find(from)
	if err != nil {
		return p, err
	}
	p.To, err = g.find(to)
	if err != nil {
		return p, err
	}
	p.Subgraph = Subgraph{g.at(g.route(p.From.place, p.To.place)), []Edge{}}
	p.Found = len(p.Nodes) > 0
	for i := 1; i < len(p.Nodes); i++ {
		p.Edges = append(p.Edges, g.between(p.Nodes[i-1], p.Nodes[i])[0])
	}
	return p, nil
}

func (g *Graph) route(from, to int) []int {
	way := g.shortest(from, to, Node.routine)
	if way == nil {
		return g.shortest(from, to, func(Node) bool { return false })
	}
	byLinks := g.shortest(from, to, func(n Node) bool { return n.routine() || n.Kind == Tag })
	if len(byLinks) == len(way) {
		return byLinks
	}
	return way
}

// shortest searches breadth first, back from the end. It gives the places on the way, or nil.
func (g *Graph) shortest(from, to int, avoid func(Node) bool) []int {
	onward := map[int]int{to: to}
	for queue := []int{to}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == from {
			way := []int{from}
			for at := from; at != to; at = onward[at] {
				way = append(way, onward[at])
			}
			return way
		}
		for _, next := range g.adjacent[queue[0]] {
			_, seen := onward[next]
			if !seen && (next == from || !avoid(g.Nodes[next])) {
				onward[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	return nil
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

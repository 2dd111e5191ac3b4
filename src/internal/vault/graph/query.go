package graph

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"carryover/src/internal/memory"
)

// How far a query walks from its matches, as in Graphify.
const (
	broadDepth = 2
	deepDepth  = 6
)

// Answer is the part of the graph that bears on a question and fits its budget.
type Answer struct {
	// Root is the folder that paths are relative to, if it is known.
	Root string `json:"root,omitempty"`
	// Matches is how many of the first nodes match the question themselves.
	// The rest were reached from them, each by the edge at its place in Edges.
	Matches int `json:"matches"`
	Subgraph
	Truncated bool `json:"truncated"`

	text string
}

// Text is the answer for a reader, within the question's budget.
func (a Answer) Text() string { return a.text }

// Query finds the nodes that match a question and walks on from them.
func (g *Graph) Query(q Question) (Answer, error) {
	p := newPage(q.Budget)
	starts := min(max(p.room/500, 3), 200)
	matches, scores, err := g.match(q.Text, 3*starts)
	if len(matches) == 0 {
		nothing := p.notice("Nothing in the graph matches; try other words.\n")
		return Answer{Root: g.root(), Subgraph: g.among(nil), text: nothing}, err
	}
	seeds := slices.Clone(first(matches, starts))
	w := walk{Graph: g, scores: scores, parent: map[int]Node{}, limit: capacity(p.room, matches), nodes: seeds}
	for _, seed := range seeds {
		w.parent[seed.place] = seed
	}
	if q.DFS {
		w.deep(seeds, deepDepth)
	} else {
		w.broad()
	}
	p.where(g.root())
	return w.render(p, len(seeds)+w.fill(matches[len(seeds):], len(seeds))), err
}

// capacity estimates from a sample how many nodes fit in so many characters,
// on the generous side. Walking further would only find what is not shown.
func capacity(room int, sample []Node) int {
	const edgeChars = 20
	size := 0
	for _, n := range sample {
		size += utf8.RuneCountInString(describe(n))
	}
	return room/(size/max(len(sample), 1)+edgeChars) + 4
}

type walk struct {
	*Graph
	scores  map[int]float64
	nodes   []Node       // in the order met
	parent  map[int]Node // of each node met; a match is its own
	limit   int
	leftOut bool // some neighbours found no room
}

// next returns up to most neighbours not met yet. Those that fit the question come first, and among
// equals what the node points to. Routine nodes would lead everywhere, so they are passed over.
func (w *walk) next(from Node, most int) []Node {
	if len(w.nodes) >= w.limit {
		w.leftOut = true
		return nil
	}
	nodes := slices.DeleteFunc(w.at(w.adjacent[from.place]), func(n Node) bool { return w.met(n) || n.routine() })
	worth := func(n Node) float64 {
		if n.Kind == Unresolved { // it has nothing to read
			return w.scores[n.place]/2 - 1
		}
		return w.scores[n.place]
	}
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(worth(b), worth(a)) })
	w.leftOut = w.leftOut || len(nodes) > most
	return first(nodes, most)
}

func (w *walk) met(n Node) bool {
	_, met := w.parent[n.place]
	return met
}

// meet adds a node to the walk, if it is new and there is room.
func (w *walk) meet(n, from Node) bool {
	if w.met(n) || len(w.nodes) >= w.limit {
		return false
	}
	w.parent[n.place] = from
	w.nodes = append(w.nodes, n)
	return true
}

// broad walks breadth first. The nodes of a level share the room, so that one hub cannot take it all.
func (w *walk) broad() {
	for depth, start := 0, 0; depth < broadDepth; depth++ {
		level := w.nodes[start:]
		start = len(w.nodes)
		for i, from := range level {
			for _, n := range w.next(from, max((w.limit-len(w.nodes))/(len(level)-i), 3)) {
				w.meet(n, from)
			}
		}
	}
}

func (w *walk) deep(from []Node, depth int) {
	for i := 0; depth > 0 && i < len(from); i++ {
		for _, n := range w.next(from[i], max(w.limit/20, 3)) {
			if w.meet(n, from[i]) {
				w.deep([]Node{n}, depth-1)
			}
		}
	}
}

// fill gives the room that the walk left to lesser matches, which go in after
// the first ones. It returns how many it took.
func (w *walk) fill(matches []Node, at int) int {
	matches = slices.DeleteFunc(matches, w.met)
	room := max(w.limit-len(w.nodes), 0)
	w.leftOut = w.leftOut || len(matches) > room
	matches = matches[:min(len(matches), room)]
	w.nodes = slices.Insert(w.nodes, at, matches...)
	return len(matches)
}

// render writes the matches, then each node reached with the edge that led to
// it, then other edges among them while there is room.
func (w *walk) render(p *page, matches int) Answer {
	a := Answer{Root: w.root(), Subgraph: w.among(nil)}
	all := w.among(w.nodes)
	labels := map[string]string{}
	drawn := map[Edge]bool{}
	for i, n := range all.Nodes {
		line := "- " + describe(n)
		var edge Edge
		if i >= matches {
			from := w.parent[n.place]
			edge = w.between(from, n)[0]
			line = fmt.Sprintf("- %s %s %s", from.Label, arrow(edge, from.ID), describe(n))
		}
		switch i {
		case 0: // however small the budget, some of the best match is shown
			line = memory.Clip("Matches:\n"+line, p.room-len(cutShort)-1)
		case matches:
			line = "Connected:\n" + line
		}
		if !p.add(line) {
			break
		}
		a.Nodes = append(a.Nodes, n)
		labels[n.ID] = n.Label
		if i < matches {
			a.Matches++
		} else {
			a.Edges = append(a.Edges, edge)
			drawn[edge] = true
		}
	}
	heading := "Also:\n"
	for _, e := range all.Edges {
		if !drawn[e] && p.add(fmt.Sprintf("%s- %s %s %s", heading, labels[e.Source], arrow(e, e.Source), labels[e.Target])) {
			a.Edges = append(a.Edges, e)
			heading = ""
		}
	}
	p.cut = p.cut || w.leftOut
	a.Truncated = p.cut
	a.text = p.String()
	return a
}

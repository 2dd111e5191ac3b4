package graph

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/notes"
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
	return reading(g.src, func() (Answer, error) {
		p := newPage(q.Budget)
		starts := min(max(p.room/500, 3), 200)
		matches, scores, err := g.src.match(q.Text, 3*starts)
		if err != nil {
			return Answer{}, err
		}
		seeds := slices.Clone(first(matches, starts))
		w := walk{src: g.src, scores: scores, parent: map[int64]Node{}, limit: capacity(p.room, matches), nodes: seeds}
		for _, seed := range seeds {
			w.parent[seed.Row] = seed
		}
		if q.DFS {
			err = w.deep(seeds, deepDepth)
		} else {
			err = w.broad()
		}
		if err != nil {
			return Answer{}, err
		}
		shown := len(seeds) + w.fill(matches[len(seeds):], len(seeds))
		sub, err := g.among(w.nodes)
		p.where(g.root)
		answer := w.render(p, sub, shown)
		answer.Root = g.root
		if len(seeds) == 0 {
			answer.text = newPage(q.Budget).notice("Nothing in the graph matches; try other words.\n")
		}
		return answer, err
	})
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
	src     source
	scores  map[int64]float64
	nodes   []Node         // in the order met
	parent  map[int64]Node // of each node met; a match is its own
	limit   int
	leftOut bool // some neighbours found no room
}

// next returns up to most neighbours not met yet, those that fit the question
// first. Routine nodes would lead everywhere, so they are passed over.
func (w *walk) next(from Node, most int) ([]Node, error) {
	if len(w.nodes) >= w.limit {
		w.leftOut = true
		return nil, nil
	}
	rows, err := w.src.Adjacent(from.Row)
	if err != nil {
		return nil, err
	}
	fresh := make(map[int64]float64, len(rows))
	for i, row := range rows {
		if !w.met(row) {
			// Among equals, what the node points to comes before what points to it.
			fresh[row] = max(fresh[row], w.scores[row]+1e-6/float64(i+1))
		}
	}
	nodes, err := w.src.Nodes(leaders(fresh, 2*most))
	nodes = slices.DeleteFunc(nodes, func(n Node) bool { return n.Routine })
	worth := func(n Node) float64 {
		if n.Kind == notes.Unresolved { // it has nothing to read
			return w.scores[n.Row]/2 - 1
		}
		return w.scores[n.Row]
	}
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(worth(b), worth(a)) })
	w.leftOut = w.leftOut || len(nodes) > most || len(fresh) > 2*most
	return first(nodes, most), err
}

func (w *walk) met(row int64) bool {
	_, met := w.parent[row]
	return met
}

// meet adds a node to the walk, if it is new and there is room.
func (w *walk) meet(n, from Node) bool {
	if w.met(n.Row) || len(w.nodes) >= w.limit {
		return false
	}
	w.parent[n.Row] = from
	w.nodes = append(w.nodes, n)
	return true
}

// broad walks breadth first. The nodes of a level share the room, so that one
// hub cannot take it all.
func (w *walk) broad() error {
	for depth, start := 0, 0; depth < broadDepth; depth++ {
		level := w.nodes[start:]
		start = len(w.nodes)
		for i, from := range level {
			nodes, err := w.next(from, max((w.limit-len(w.nodes))/(len(level)-i), 3))
			if err != nil {
				return err
			}
			for _, n := range nodes {
				w.meet(n, from)
			}
		}
	}
	return nil
}

func (w *walk) deep(from []Node, depth int) error {
	for i := 0; depth > 0 && i < len(from); i++ {
		nodes, err := w.next(from[i], max(w.limit/20, 3))
		for _, n := range nodes {
			if err == nil && w.meet(n, from[i]) {
				err = w.deep([]Node{n}, depth-1)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fill gives the room that the walk left to lesser matches, which go in after
// the first ones. It returns how many it took.
func (w *walk) fill(matches []Node, at int) int {
	matches = slices.DeleteFunc(matches, func(n Node) bool { return w.met(n.Row) })
	room := max(w.limit-len(w.nodes), 0)
	w.leftOut = w.leftOut || len(matches) > room
	matches = first(matches, room)
	w.nodes = slices.Insert(w.nodes, at, matches...)
	return len(matches)
}

// render writes the matches, then each node reached with the edge that led to
// it, then other edges among them while there is room.
func (w *walk) render(p *page, all Subgraph, matches int) Answer {
	a := Answer{Subgraph: Subgraph{[]Node{}, []Edge{}}}
	joining := all.byEnds()
	labels := map[string]string{}
	drawn := map[Edge]bool{}
	for i, n := range all.Nodes {
		line := "- " + describe(n)
		var edge Edge
		if i >= matches {
			from := w.parent[n.Row]
			edge = joining[ends(from.ID, n.ID)][0]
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

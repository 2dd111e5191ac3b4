// Package graph keeps a vault's knowledge graph and answers questions on it,
// or on a graph that Graphify wrote.
package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/vault"
)

// Kind says what a node stands for. In a Graphify file it is the file_type.
type Kind string

// The kinds of node in a vault's graph.
const (
	Note       Kind = "note"
	Journal    Kind = "journal"
	Tag        Kind = "tag"
	Unresolved Kind = "unresolved"
	Concept    Kind = "concept" // inferred by a model
)

// IsFile reports whether the node is a Markdown file.
func (k Kind) IsFile() bool { return k == Note || k == Journal }

// Node is a point of a graph.
type Node struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Kind  Kind   `json:"kind"`
	Path  string `json:"path,omitempty"`
	// Location is the place within the file, where a Graphify graph gives one.
	Location string `json:"location,omitempty"`
	Summary  string `json:"summary,omitempty"`
	// Community numbers groups of closely linked nodes, the largest first.
	Community int `json:"community"`
	// Degree is the number of its neighbours.
	Degree int `json:"degree"`

	place int // among the graph's nodes
}

// routine reports whether a node is linked as a matter of form, so that being next to it says nothing.
func (n Node) routine() bool {
	return n.Kind == Journal || n.Kind == Tag && vault.IsRoutine(strings.TrimPrefix(n.Label, "#"))
}

// Edge is a directed relation between the nodes with these ids.
type Edge struct {
	Source   string `json:"source"`
	Target   string `json:"target"`
	Relation string `json:"relation"`
	// Inferred marks an edge that a model suggested and no text spells out.
	Inferred bool `json:"inferred,omitempty"`
}

// arc is an edge as a graph holds it: among those of its source, with the place of its target.
type arc struct {
	To       int    `json:"t"`
	Relation string `json:"r"`
	Inferred bool   `json:"i,omitempty"`
}

// Graph is a vault's graph or a Graphify file, in memory. A vault's is kept as JSON between builds.
type Graph struct {
	Nodes []Node
	Arcs  [][]arc
	// Aliases leads from a folded alias, and Rows from a row of the index, to the places of notes.
	Aliases map[string][]int
	Rows    map[int64]int

	places map[string]int // by id
	// adjacent holds the places of each node's neighbours, first those that it points to.
	adjacent [][]int
	// index is nil for a Graphify file.
	index *Index
}

// add returns the place of the node with n's id, which becomes n if it is new.
func (g *Graph) add(n Node) int {
	place, known := g.places[n.ID]
	if !known {
		place = len(g.Nodes)
		g.places[n.ID] = place
		g.Nodes = append(g.Nodes, n)
		g.Arcs = append(g.Arcs, nil)
	}
	return place
}

// connect adds an arc, unless the node has it already.
func (g *Graph) connect(from int, a arc) {
	if !slices.Contains(g.Arcs[from], a) {
		g.Arcs[from] = append(g.Arcs[from], a)
	}
}

// finish works out all that follows from the nodes and arcs.
func (g *Graph) finish() {
	inward := make([][]int, len(g.Nodes))
	for from, arcs := range g.Arcs {
		for _, a := range arcs {
			inward[a.To] = append(inward[a.To], from)
		}
	}
	g.places = make(map[string]int, len(g.Nodes))
	g.adjacent = make([][]int, len(g.Nodes))
	metBy := slices.Repeat([]int{-1}, len(g.Nodes))
	for place := range g.Nodes {
		ends := make([]int, 0, len(g.Arcs[place])+len(inward[place]))
		for _, a := range g.Arcs[place] {
			ends = append(ends, a.To)
		}
		g.adjacent[place] = slices.DeleteFunc(append(ends, inward[place]...), func(other int) bool {
			repeated := metBy[other] == place
			metBy[other] = place
			return repeated
		})
		n := &g.Nodes[place]
		n.place = place
		n.Degree = len(g.adjacent[place])
		g.places[n.ID] = place
	}
}

// root is the folder that paths are relative to, if it is known.
func (g *Graph) root() string {
	if g.index == nil {
		return ""
	}
	return g.index.vault.Root
}

// Node returns the node with that id, if there is one.
func (g *Graph) Node(id string) (Node, bool) {
	place, known := g.places[id]
	if !known {
		return Node{}, false
	}
	return g.Nodes[place], true
}

func (g *Graph) at(places []int) []Node {
	nodes := make([]Node, len(places))
	for i, place := range places {
		nodes[i] = g.Nodes[place]
	}
	return nodes
}

func (g *Graph) where(keep func(Node) bool) (found []Node) {
	for _, n := range g.Nodes {
		if keep(n) {
			found = append(found, n)
		}
	}
	return found
}

// Question is what someone asks of a graph.
type Question struct {
	// Action is query, path, explain or gods.
	Action string
	// Text is the query, or a node's name. To names the node at which a path ends.
	Text, To string
	// Budget is in tokens; 0 means DefaultBudget.
	Budget int
	// DFS makes a query follow a few chains far, rather than look all around.
	DFS bool
}

// Ask gives the answer both as data and as text.
func (g *Graph) Ask(q Question) (result any, text string, err error) {
	switch q.Action {
	case "query":
		answer, err := g.Query(q)
		return answer, answer.Text(), err
	case "path":
		path, err := g.Path(q.Text, q.To)
		return path, path.Text(q.Budget), err
	case "explain":
		explanation, err := g.Explain(q.Text, q.Budget)
		return explanation, explanation.Text(), err
	case "gods":
		gods := g.Gods()
		return gods, gods.Text(q.Budget), nil
	}
	return nil, "", fmt.Errorf("unknown action %q: use query, path, explain or gods", q.Action)
}

// first is the start of a list, or all of it if limit is 0.
func first[T any](all []T, limit int) []T { return all[:min(len(all), cmp.Or(limit, len(all)))] }

// includes reports whether all holds each of the wanted terms.
func includes(all, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(all, term) })
}

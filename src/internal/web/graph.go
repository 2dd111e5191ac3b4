package web

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/graph"
	"carryover/src/internal/notes"
	"carryover/src/internal/recall"
)

const (
	// maxNodes is about as many as a browser lays out smoothly.
	maxNodes = 2000
	// searchBudget, in tokens, is room for some twenty matches.
	searchBudget = 3500
)

type overview struct {
	graph.Subgraph
	// More says that less connected nodes were left out.
	More bool `json:"more"`
}

func graphOverview(c *call) (o overview, err error) {
	limit, err := c.number("limit", 250, 1, maxNodes)
	if err != nil {
		return o, err
	}
	err = notes.ReadGraph(c.Workspace, func(x *graph.Index) (err error) {
		o.Subgraph, err = x.Overview(limit + 1)
		return err
	})
	o.More = len(o.Nodes) > limit
	if o.More {
		extra := o.Nodes[limit].ID
		o.Nodes = o.Nodes[:limit]
		o.Edges = slices.DeleteFunc(o.Edges, func(e graph.Edge) bool { return e.Source == extra || e.Target == extra })
	}
	return o, err
}

// neighbourhood is a node, which comes first, with its neighbours.
type neighbourhood struct {
	graph.Subgraph
	// Link opens the node in Obsidian, if it is a note.
	Link string `json:"link,omitempty"`
}

func graphNode(c *call) (n neighbourhood, err error) {
	limit, err := c.number("limit", 60, 1, maxNodes)
	if err != nil {
		return n, err
	}
	v, err := notes.FindVault(c.Workspace)
	if err != nil {
		return n, err
	}
	err = notes.ReadGraph(c.Workspace, func(x *graph.Index) (err error) {
		n.Subgraph, err = x.Neighbours(c.param("id"), limit)
		return err
	})
	if err == nil && n.Nodes[0].Kind.IsFile() {
		// Obsidian does not read + as a space.
		n.Link = "obsidian://open?path=" + strings.ReplaceAll(url.QueryEscape(v.Abs(n.Nodes[0].Path)), "+", "%20")
	}
	return n, err
}

func graphSearch(c *call) ([]graph.Node, error) {
	found := []graph.Node{}
	text := c.param("q")
	if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > recall.MaxQuery {
		return nil, badRequest("q must be 1 to %d characters", recall.MaxQuery)
	}
	err := notes.ReadGraph(c.Workspace, func(x *graph.Index) error {
		answer, err := x.Query(graph.Question{Text: text, Budget: searchBudget})
		found = append(found, answer.Nodes[:answer.Matches]...)
		return err
	})
	return found, err
}

func graphBuild(c *call) (graph.Report, error) {
	return notes.UpdateGraph(c.request.Context(), c.Workspace)
}

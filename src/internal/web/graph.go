package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

const (
	// maxNodes is about as many as a browser lays out smoothly.
	maxNodes = 2000
	// closeNotes is how many of the notes nearest in meaning a search considers.
	closeNotes = 8
)

type overview struct {
	graph.Subgraph
	// More says that less connected nodes were left out.
	More bool `json:"more"`
}

func graphOverview(c *call) (o overview, err error) {
	limit := c.number("limit", 250, 1, maxNodes)
	err = notes.ReadGraph(c.Workspace, func(g *graph.Graph) error {
		o = overview{g.Overview(limit), len(g.Nodes) > limit}
		return nil
	})
	return o, err
}

// neighbourhood is a node, which comes first, with its neighbours.
type neighbourhood struct {
	graph.Subgraph
	// Link opens the node in Obsidian, if it is a note.
	Link string `json:"link,omitempty"`
}

func graphNode(c *call) (n neighbourhood, err error) {
	limit := c.number("limit", 60, 1, maxNodes)
	v, err := notes.FindVault(c.Workspace)
	if err != nil {
		return n, err
	}
	err = notes.ReadGraph(c.Workspace, func(g *graph.Graph) (err error) {
		n.Subgraph, err = g.Neighbours(c.param("id"), limit)
		return err
	})
	_, unknown := errors.AsType[*graph.NameError](err)
	if unknown {
		return n, problem{http.StatusNotFound, "not_found", "the note that was open is no longer in the vault: it was renamed or deleted"}
	}
	if err != nil || !n.Nodes[0].Kind.IsFile() {
		return n, err
	}
	file := v.Abs(n.Nodes[0].Path)
	if workspace.FileSize(file) < 0 {
		return n, problem{http.StatusNotFound, "deleted", n.Nodes[0].Path + " was deleted or moved since the vault was last read"}
	}
	// Obsidian does not read + as a space.
	n.Link = "obsidian://open?path=" + strings.ReplaceAll(url.QueryEscape(file), "+", "%20")
	return n, nil
}

// matches are the nodes that have a search's words, and then others that are close to it in meaning.
type matches struct {
	graph.Matches
	Close []graph.Node `json:"close"`
}

func graphMatches(c *call) (m matches, err error) {
	text := c.param("q")
	if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > search.MaxQuery {
		return m, badRequest("q must be 1 to %d characters", search.MaxQuery)
	}
	limit := c.number("limit", 100, 1, maxNodes)
	c.queueNothing()
	near := search.NotesByMeaning(c.Workspace, text)
	err = notes.ReadGraph(c.Workspace, func(g *graph.Graph) (err error) {
		m.Matches, err = g.Find(text, limit)
		m.Close = []graph.Node{}
		for _, note := range pageOf(near, closeNotes, 0) {
			node, known := g.Node(note.ID)
			if known && !slices.Contains(m.Nodes, node) {
				m.Close = append(m.Close, node)
			}
		}
		return err
	})
	return m, err
}

func graphSearch(c *call) ([]graph.Node, error) {
	m, err := graphMatches(c)
	return append(m.Nodes, m.Close...), err
}

func graphBuild(c *call) (graph.Report, error) {
	report, err := notes.BuildGraph(c.request.Context(), c.Workspace, graph.BuildOptions{})
	if err == nil {
		c.embedLater()
	}
	return report, err
}

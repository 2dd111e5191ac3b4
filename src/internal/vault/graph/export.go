package graph

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/vault"
)

const (
	graphName = "graph.json"
	generator = "carryover"

	// An export replaces only a file that has its mark near the start.
	graphMark  = `"generator": "` + generator + `"`
	reportMark = "<!-- Written by carryover graph export, which replaces this file. -->"

	// Graphify's words for how sure an edge is.
	extracted = "EXTRACTED"
	inferred  = "INFERRED"
)

// Export writes graph.json and GRAPH_REPORT.md in Graphify's form into dir and
// returns their paths. If either name is taken by a file that it did not
// write, it writes nothing.
func (g *Graph) Export(dir string, now time.Time) ([]string, error) {
	files := []string{filepath.Join(dir, graphName), filepath.Join(dir, vault.ReportName)}
	if err := errors.Join(replaceable(files[0], graphMark), replaceable(files[1], reportMark)); err != nil {
		return nil, err
	}
	whole := g.Overview(0)
	slices.SortFunc(whole.Edges, func(a, b Edge) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Target, b.Target), strings.Compare(a.Relation, b.Relation))
	})
	encoded, err := json.MarshalIndent(asNodeLink(whole), "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encode the graph: %w", err)
	}
	if err := textfile.Write(files[0], append(encoded, '\n')); err != nil {
		return nil, err
	}
	return files, textfile.Write(files[1], []byte(g.report(whole, now)))
}

func replaceable(file, mark string) error {
	info, err := os.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		start, err := textfile.Head(file, 1024)
		if err != nil || strings.Contains(string(start), mark) {
			return err
		}
	}
	return fmt.Errorf("%s was not written by carryover, so it is left alone; move it, or set vault.graph_dir to another folder", file)
}

func asNodeLink(g Subgraph) nodeLink {
	doc := nodeLink{Nodes: []fileNode{}, Links: []fileEdge{}}
	doc.Graph.Generator = generator
	paths := make(map[string]string, len(g.Nodes))
	for _, n := range g.Nodes {
		paths[n.ID] = n.Path
		fileType := scalar(Concept)
		if n.Kind.IsFile() {
			fileType = "document"
		}
		doc.Nodes = append(doc.Nodes, fileNode{
			ID: scalar(n.ID), Label: scalar(n.Label), FileType: fileType, SourceFile: scalar(n.Path), Community: number(n.Community),
			Kind: scalar(n.Kind), Summary: scalar(n.Summary), Routine: n.routine(),
		})
	}
	for _, e := range g.Edges {
		link := fileEdge{
			Source: scalar(e.Source), Target: scalar(e.Target), From: scalar(e.Source), To: scalar(e.Target),
			Relation: scalar(e.Relation), Confidence: extracted, SourceFile: scalar(paths[e.Source]),
		}
		if e.Inferred {
			link.Confidence = inferred
		}
		doc.Links = append(doc.Links, link)
	}
	return doc
}

// community is one section of the report.
type community struct {
	labels []string // hubs first
	pairs  int      // of members that are joined
}

func (g *Graph) report(whole Subgraph, now time.Time) string {
	var communities []community
	var files, guessed int
	for _, n := range whole.Nodes {
		for len(communities) <= n.Community {
			communities = append(communities, community{})
		}
		c := &communities[n.Community]
		c.labels = append(c.labels, code(n.Label))
		for _, other := range g.at(g.adjacent[n.place]) {
			if other.Community == n.Community && other.place < n.place {
				c.pairs++
			}
		}
		if n.Kind.IsFile() {
			files++
		}
	}
	for _, e := range whole.Edges {
		if e.Inferred {
			guessed++
		}
	}
	share := 100 * guessed / max(len(whole.Edges), 1)

	var b strings.Builder
	fmt.Fprintf(&b, "# Graph Report - %s  (%s)\n%s\n\n", memory.OneLine(filepath.Base(g.root())), now.Format(time.DateOnly), reportMark)
	fmt.Fprintf(&b, "## Corpus Check\n- %d files\n\n", files)
	fmt.Fprintf(&b, "## Summary\n- %d nodes · %d edges · %d communities detected\n", len(g.Nodes), len(whole.Edges), len(communities))
	fmt.Fprintf(&b, "- Extraction: %d%% %s · %d%% %s · 0%% AMBIGUOUS\n\n", 100-share, extracted, share, inferred)
	b.WriteString("## God Nodes (most connected - your core abstractions)\n")
	for i, n := range g.Gods() {
		fmt.Fprintf(&b, "%d. %s - %d edges\n", i+1, code(n.Label), n.Degree)
	}
	b.WriteString("\n## Communities\n")
	for number, c := range communities {
		const listed = 8
		size := len(c.labels)
		if size < 2 {
			continue
		}
		fmt.Fprintf(&b, "\n### Community %d - %s\nCohesion: %.2f\nNodes (%d): %s", number, c.labels[0],
			float64(2*c.pairs)/float64(size*(size-1)), size, strings.Join(first(c.labels, listed), ", "))
		if size > listed {
			fmt.Fprintf(&b, " (+%d more)", size-listed)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// code keeps a label from becoming a tag or link when Obsidian opens the report.
func code(label string) string { return "`" + strings.ReplaceAll(label, "`", "'") + "`" }

package graph_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

func load(t *testing.T, content string) (*graph.Graph, error) {
	file := filepath.Join(t.TempDir(), "graph.json")
	must(0, os.WriteFile(file, []byte(content), 0o600))
	return graph.Load(file)
}

// godSection is a graph's god nodes as a Graphify report lists them.
func godSection(g *graph.Graph) string {
	text := "## God Nodes (most connected - your core abstractions)\n"
	for i, n := range g.Gods() {
		text += fmt.Sprintf("%d. `%s` - %d edges\n", i+1, n.Label, n.Degree)
	}
	return text + "\n"
}

func TestGraphifysOwnGraph(t *testing.T) {
	dir := vaulttest.Shared(t, "graphify")
	g := must(graph.Load(filepath.Join(dir, "graph.json")))
	holds(t, string(must(os.ReadFile(filepath.Join(dir, "GRAPH_REPORT.md")))), godSection(g))
	same(t, labels(must(g.Query(graph.Question{Text: "how does digest auth work"})).Nodes)[:1], "DigestAuth")
	holds(t, must(g.Explain("client", 0)).Text(), "Client (worked/httpx/raw/client.py L", "26 connections", "--inherits--> BaseClient")
	holds(t, must(g.Path("Timeout", "URL")).Text(0), "1 hop", "--uses (inferred)--> URL")
	holds(t, fmt.Sprint(only(g.Explain("__init__", 0))), "ambiguous", "id client_timeout_init")
}

func TestOlderAndLooserFiles(t *testing.T) {
	g := must(load(t, "\ufeff"+`{"nodes": [{"id": 1, "label": "One", "community": null, "source_file": null}, {"id": "b", "community": "2"}],
		"edges": [{"source": 1, "target": "b", "_src": "b", "_tgt": 1, "relation": "calls"}, {"source": "b", "target": "os"}, {"source": 1, "target": 1}]}`))
	same(t, drawn(g.Overview(0)), "One related One", "b calls One", "b related os")
	holds(t, must(g.Explain("b", 0)).Text(), "community 2")
	holds(t, must(g.Query(graph.Question{Text: "os"})).Text(), "b (node)")
}

func TestBadGraphFilesAreNamedWithTheCause(t *testing.T) {
	for content, cause := range map[string]string{
		"":                         "is empty",
		"{\n\"nodes\": [{\"id\": ": "not valid JSON: line 2",
		"[1]":                      "an object with lists of nodes",
		`{"nodes": 3}`:             "an object with lists of nodes",
		`{"name": "app"}`:          `no "nodes"`,
		`{"nodes": []}`:            `neither "links" nor "edges"`,
		`{"nodes": [{"label": "x"}], "links": []}`:  `node 1 has no "id"`,
		`{"nodes": [], "links": [{"source": "a"}]}`: "link 1 lacks",
	} {
		holds(t, fmt.Sprint(only(load(t, content))), "graph.json", cause)
	}
}

func TestExportReadsBackAsTheSameGraph(t *testing.T) {
	v := agency(t)
	x := built(t, v)
	must(graphOf(x).Export(v.Root, now))
	files := must(graphOf(x).Export(v.Root, now))
	g := must(graph.Load(files[0]))
	same(t, drawn(g.Overview(0)), drawn(graphOf(x).Overview(0))...)
	holds(t, string(must(os.ReadFile(files[1]))), "# Graph Report - vault  (2026-03-04)", godSection(g), godSection(graphOf(x)), "### Community 0")
	same(t, counts(build(t, v)), "+0 ~0 -0 =5")
}

func TestExportOverwritesNothingOfTheUsers(t *testing.T) {
	for _, name := range []string{"GRAPH_REPORT.md", "graph.json"} {
		v := agency(t)
		vaulttest.Write(t, v, "tools/"+name, "mine")
		holds(t, fmt.Sprint(only(graphOf(built(t, v)).Export(v.Abs("tools"), now))), name, "left alone")
		if entries := must(os.ReadDir(v.Abs("tools"))); len(entries) != 3 || string(must(os.ReadFile(v.Abs("tools/"+name)))) != "mine" {
			t.Errorf("%s: the folder changed: %v", name, entries)
		}
	}
}

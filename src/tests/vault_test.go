//go:build unix

package tests

import (
	"strings"
	"sync"
	"testing"

	"carryover/src/internal/graph"
	"carryover/src/internal/model/modeltest"
)

func TestBuildEnrichesThroughOllama(t *testing.T) {
	t.Parallel()
	m, server := newMachine(t), modeltest.Ollama(t)
	withVault(m)
	server.Answer(func(modeltest.Call) modeltest.Reply {
		return modeltest.Reply{Text: `{"concepts": ["Invoices", "Oracle"], "relations": []}`}
	})
	m.settings("ollama:\n  url: " + server.URL + "\n")
	if m.run("graph", "build"); len(server.Calls()) > 0 {
		t.Error("a plain build asked the model")
	}
	for _, want := range []string{"Enriched 2 notes with 1 concept", "Enriched 0 notes"} {
		if got := m.run("graph", "build", "--enrich"); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if e := jsonOf[graph.Explanation](m, "graph", "explain", "invoices"); len(e.Edges) != 1 || !e.Edges[0].Inferred {
		t.Errorf("%+v", e)
	}
}

func TestBuildsAndQueriesAtOnceAllSeeAWholeGraph(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	withVault(m)
	var all sync.WaitGroup
	for i := range 12 {
		args, want := []string{"graph", "build", "--force"}, "3 notes (3 added"
		if i%3 > 0 {
			args, want = []string{"graph", "path", "Retries", "Postgres"}, "2 hops"
		}
		all.Go(func() {
			if out, err := m.command(args...).CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
				t.Errorf("%q: %v: %s", args, err, out)
			}
		})
	}
	all.Wait()
}

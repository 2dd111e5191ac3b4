package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

var now = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func note(summary, tags, body string) string {
	return fmt.Sprintf("---\nsummary: %s\ntags: [%s]\n---\n%s\n", summary, tags, body)
}

// agency is the vault of someone who works for two clients.
func agency(t testing.TB) vault.Vault {
	return vaulttest.New(t, map[string]string{
		"clients/Acme billing.md": note("Acme takes payments through Stripe.", "scope/client, client/acme", "Invoices live in [[Postgres]]. Webhooks need [[Retries]]."),
		"clients/Globex shop.md":  note("Globex sells with Adyen.", "scope/client, client/globex", "Orders are in [[postgres|the database]]. See [[Runbook]]."),
		"tools/Postgres.md":       "---\nsummary: Our default database.\naliases: [PG]\ntags: [scope/global, tool/postgres]\n---\nPool with pgbouncer. ![[schema.png]]\n",
		"tools/schema.png":        "png",
		"Retries.md":              note("Retry with jitter.", "scope/global, convention/http", "Back off exponentially. [[Postgres]] too."),
		"Lonely.md":               "Nothing links here.\n",
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build(t testing.TB, v vault.Vault) graph.Report {
	return must(graph.Build(t.Context(), v, graph.BuildOptions{Now: now}))
}

func open(t testing.TB, v vault.Vault) *graph.Index {
	x := must(graph.Open(v, sqlite.Options{Wait: time.Second}))
	t.Cleanup(func() { x.Close() })
	return x
}

func built(t testing.TB, v vault.Vault) *graph.Index {
	build(t, v)
	return open(t, v)
}

func labels(nodes []graph.Node) []string {
	var all []string
	for _, n := range nodes {
		all = append(all, n.Label)
	}
	return all
}

// drawn lists a graph's edges by label, sorted.
func drawn(g graph.Subgraph) []string {
	label := map[string]string{}
	for _, n := range g.Nodes {
		label[n.ID] = n.Label
	}
	var all []string
	for _, e := range g.Edges {
		all = append(all, label[e.Source]+" "+e.Relation+" "+label[e.Target])
	}
	slices.Sort(all)
	return all
}

func titles(hits []graph.Hit) []string {
	var all []string
	for _, h := range hits {
		all = append(all, vault.Title(h.Memory.Files[0]))
	}
	return all
}

func same(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// graphOf is the graph of an index as it is now.
func graphOf(x *graph.Index) (g *graph.Graph) {
	must(0, x.WithGraph(func(current *graph.Graph) error {
		g = current
		return nil
	}))
	return g
}

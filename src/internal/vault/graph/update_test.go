package graph_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

func write(t *testing.T, v vault.Vault, path, content string) graph.Updated {
	vaulttest.Write(t, v, path, content)
	return must(graph.Update(v, path, sqlite.Options{Wait: 10 * time.Millisecond}))
}

func TestUpdateWorksBeforeAnyBuild(t *testing.T) {
	v := agency(t)
	same(t, write(t, v, "Kafka.md", "#scope/global Consumers lag. [[Postgres]]").Lacks,
		"a one-sentence summary", "a facet tag (such as type/…, client/…, tool/… or convention/…)")
	x := open(t, v)
	same(t, titles(must(x.Recall("why do consumers lag", 3))), "Kafka")
	if graph.Built(v) {
		t.Error("one note passes for a whole graph")
	}
	build(t, v)
	holds(t, must(graphOf(x).Explain("Kafka", 0)).Text(), "--links_to--> Postgres (tools/Postgres.md)")
}

func TestUpdateDuringABuildIsNotLost(t *testing.T) {
	v := agency(t)
	build(t, v)
	must(graph.Build(t.Context(), v, graph.BuildOptions{Now: now, Force: true, Progress: func(done, _ int) {
		if done == 1 && !write(t, v, "Late.md", "narwhal").Deferred {
			t.Error("the update did not meet the lock")
		}
	}}))
	same(t, titles(must(open(t, v).Search("narwhal", 0))), "Late")
}

func TestBriefing(t *testing.T) {
	v := agency(t)
	conventions := func(b graph.Briefing) (all []string) {
		for _, c := range b.Conventions {
			all = append(all, c.Path+": "+c.Summary)
		}
		return all
	}
	due := func(want bool, at time.Time, when string) {
		t.Helper()
		if graph.Brief(v, at).RefreshDue != want {
			t.Errorf("%s: a refresh is due: %v", when, !want)
		}
	}
	same(t, conventions(graph.Brief(v, now)), "Retries.md: Retry with jitter.")
	due(true, now, "before any build")

	build(t, v)
	b := graph.Brief(v, now)
	same(t, labels(b.Gods), "Postgres", "Acme billing", "Globex shop", "Retries")
	same(t, labels(b.Tags)[:2], "#client", "#client/acme")
	same(t, conventions(b), "Retries.md: Retry with jitter.")
	due(false, now, "after a build")
	due(true, now.Add(time.Hour), "later")

	vaulttest.Write(t, v, "tools/Postgres.md", "edited in place")
	due(true, now, "after an edit")
	build(t, v)
	must(0, os.Remove(v.Abs("Lonely.md")))
	due(true, now, "after a deletion")

	write(t, v, "Tabs.md", note(`"Indent with\ttabs, \"always\"."`, "scope/global, Convention/Style", ""))
	same(t, conventions(graph.Brief(v, now)), "Retries.md: Retry with jitter.", `Tabs.md: Indent with tabs, "always".`)
}

// state is all that a graph says.
func state(x *graph.Index) []string {
	g := graphOf(x).Overview(0)
	var all []string
	for _, n := range g.Nodes {
		all = append(all, fmt.Sprintln(n.ID, n.Label, n.Kind, n.Path, n.Degree, n.Community))
	}
	for _, e := range g.Edges {
		all = append(all, fmt.Sprintln(e))
	}
	for _, hit := range must(x.Search("otter heron", 0)) {
		all = append(all, fmt.Sprintln(hit.Memory.ID, hit.Matched))
	}
	slices.Sort(all)
	return all
}

func TestAnyHistoryGivesTheGraphOfAFreshBuild(t *testing.T) {
	must(0, flag.Set("rapid.seed", "1"))
	must(0, flag.Set("rapid.checks", "25"))
	paths := rapid.SampledFrom([]string{"a.md", "b.md", "x/a.md", "x/B.md", "y/a.md", "x/y/c.md", "journal/c.md", "p.png", "x/p.png"})
	pieces := rapid.SampledFrom([]string{"[[a]]", "[[A]]", "[[b]]", "[[x/a]]", "[[y/c]]", "[[c]]", "[t](../a.md)", "![[p.png]]", "#t", "#t/u/v", "#t/w", "otter", "heron"})
	rapid.Check(t, func(r *rapid.T) {
		v := vaulttest.New(t, nil)
		x, fresh := built(t, v), v
		fresh.DataDir = t.TempDir()
		y := built(t, fresh)
		for range 10 {
			path := paths.Draw(r, "path")
			if rapid.IntRange(0, 3).Draw(r, "delete") == 3 {
				_ = os.Remove(v.Abs(path)) // it may not exist
			} else {
				vaulttest.Write(t, v, path, strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(r, "text"), " "))
			}
			byHook := vault.IsMarkdown(path) && rapid.Bool().Draw(r, "by hook")
			if byHook {
				must(graph.Update(v, path, sqlite.Options{}))
			} else {
				build(t, v)
			}
			must(graph.Build(t.Context(), fresh, graph.BuildOptions{Now: now, Force: true}))
			if got, want := state(x), state(y); !slices.Equal(got, want) {
				r.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		}
	})
}

package graph_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"carryover/src/bench/sample"
	"carryover/src/internal/memory"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

func TestQuerySearchesEveryPartOfANote(t *testing.T) {
	x := built(t, agency(t))
	for question, want := range map[string]string{
		"lonely": "Lonely", "pg": "Postgres", "who takes payments?": "Acme billing", "pooling with PgBouncer": "Postgres", "runbook": "Runbook",
	} {
		same(t, labels(must(graphOf(x).Query(graph.Question{Text: question})).Nodes)[:1], want)
	}
	for _, question := range []string{"", "xylophone", `"open`, "NOT", "*", "a.b.c", "src/x.go:12"} {
		if a := must(graphOf(x).Query(graph.Question{Text: question})); a.Nodes == nil || a.Text() == "" {
			t.Errorf("%q: %+v", question, a)
		}
	}
}

func TestQueryWalksTags(t *testing.T) {
	a := must(graphOf(built(t, agency(t))).Query(graph.Question{Text: "what did we use for other clients"}))
	holds(t, a.Text(), "Acme takes payments through Stripe.", "Globex sells with Adyen.", "Our default database.", "#client/globex")
	if strings.Contains(a.Text(), "Lonely") {
		t.Errorf("an unrelated note is in:\n%s", a.Text())
	}
}

func TestEverydayWordsDoNotOutweighATag(t *testing.T) {
	files := map[string]string{
		"Essay.md":  strings.Repeat("Use what other people use. ", 5),
		"Acme.md":   note("Acme takes cards.", "client/acme, tool/stripe", ""),
		"Globex.md": note("Globex uses a gateway.", "client/globex, tool/adyen", ""),
	}
	for i := range 50 {
		files[fmt.Sprint(i, ".md")] = "otter"
	}
	a := must(graphOf(built(t, vaulttest.New(t, files))).Query(graph.Question{Text: "what did we use for other clients", Budget: 300}))
	same(t, slices.Sorted(slices.Values(labels(a.Nodes)[:3])), "#client", "Acme", "Globex")
	holds(t, a.Text(), "#tool/stripe", "#tool/adyen")
}

func TestMatchesFillTheRoomThatAWalkLeaves(t *testing.T) {
	files := map[string]string{}
	for i := range 25 {
		files[fmt.Sprint(i, ".md")] = "otter"
	}
	if a := must(graphOf(built(t, vaulttest.New(t, files))).Query(graph.Question{Text: "otter"})); a.Matches != 25 || a.Truncated {
		t.Errorf("got:\n%s", a.Text())
	}
}

func chain(t *testing.T) *graph.Index {
	return built(t, vaulttest.New(t, map[string]string{
		"a.md": "start [[b]] #scope/global #x/y", "b.md": "[[c]]", "c.md": "[[d]] #x/y #x/z", "d.md": "[[e]]", "e.md": "#scope/global",
		"f.md": "#scope/global", "g.md": "", "h.md": "#x/z",
	}))
}

func TestDepthFirstGoesFurther(t *testing.T) {
	x := chain(t)
	for _, dfs := range []bool{false, true} {
		if got := labels(must(graphOf(x).Query(graph.Question{Text: "start", DFS: dfs})).Nodes); slices.Contains(got, "e") != dfs || !slices.Contains(got, "c") {
			t.Errorf("dfs %v reached %q", dfs, got)
		}
	}
}

func TestPath(t *testing.T) {
	x := chain(t)
	for _, want := range []string{"a b c", "c b a", "b c d e", "c #x/z h", "a #scope/global f", "a"} {
		stops := strings.Fields(want)
		same(t, labels(must(graphOf(x).Path(stops[0], stops[len(stops)-1])).Nodes), stops...)
	}
	same(t, []string{must(graphOf(x).Path("c", "a")).Text(0)}, "2 hops:\nc (c.md)\n  <--links_to-- b (b.md)\n  <--links_to-- a (a.md)\n")
	if p := must(graphOf(x).Path("a", "e")); len(p.Edges) != 4 {
		t.Errorf("a scope tag is taken for a connection:\n%s", p.Text(0))
	}
	holds(t, must(graphOf(x).Path("a", "g")).Text(0), "No path joins a (a.md) and g (g.md).")
}

func TestAnswersKeepToTheBudget(t *testing.T) {
	x := built(t, vaulttest.Generate(t, 300))
	last := 0
	for _, budget := range []int{1, 10, 50, 200, 2000, 20_000} {
		a := must(graphOf(x).Query(graph.Question{Text: sample.New(1).Ranked(3), Budget: budget}))
		for _, text := range []string{a.Text(), must(graphOf(x).Explain(sample.New(1).Title(0), budget)).Text(), graphOf(x).Gods().Text(budget)} {
			if size := utf8.RuneCountInString(text); size > 3*budget || !utf8.ValidString(text) || !strings.HasSuffix(text, "\n") {
				t.Errorf("%d characters for %d tokens", size, budget)
			}
		}
		if budget >= 50 && len(a.Nodes) <= last || !a.Truncated {
			t.Errorf("%d tokens: %d nodes after %d, truncated %v", budget, len(a.Nodes), last, a.Truncated)
		}
		if budget >= 50 {
			last = len(a.Nodes)
		}
	}
}

func TestNames(t *testing.T) {
	v := vaulttest.New(t, map[string]string{
		"Plan.md": "", "x/plan.md": "", "Cafe\u0301 menu.md": "---\naliases: [Carte]\n---\n#food/Hot [[Wish list]] soup",
	})
	x := built(t, v)
	for name, want := range map[string]string{
		"Plan.md": "Plan", "X/Plan": "plan", v.Abs("x/plan.md"): "plan", "café MENU": "Café menu", "[[carte]]": "Café menu",
		"menu": "Café menu", "#Food/hot": "#food/hot", "food": "#food", "hot": "#food/hot", "wish list": "Wish list",
	} {
		same(t, []string{must(graphOf(x).Explain(name, 0)).Node.Label}, want)
	}
	_, err := graphOf(x).Explain("plan", 0)
	ambiguous, _ := errors.AsType[*graph.NameError](err)
	holds(t, fmt.Sprint(err), "ambiguous", "(Plan.md)", "(x/plan.md)")
	same(t, []string{must(graphOf(x).Explain(ambiguous.Candidates[1].ID, 0)).Node.Path}, "x/plan.md")
	holds(t, fmt.Sprint(only(graphOf(x).Path("Plan.md", "soup"))), `nothing in the graph is called "soup"`, "Café menu")
}

func TestViewerListings(t *testing.T) {
	x := built(t, agency(t))
	top := graphOf(x).Overview(2)
	same(t, drawn(top), "Acme billing links_to Postgres")
	same(t, labels(must(graphOf(x).Neighbours(top.Nodes[0].ID, 2)).Nodes), "Postgres", "Acme billing", "Globex shop")
	if _, err := graphOf(x).Neighbours("note-none", 0); err == nil {
		t.Error("an unknown id has neighbours")
	}
}

func TestNotesAsMemories(t *testing.T) {
	v := agency(t)
	x := built(t, v)
	hits := must(x.Recall("which payments provider does Acme use, Stripe?", 3))
	m := hits[0].Memory
	same(t, append(m.Files, string(m.Kind), m.Text), v.Abs("clients/Acme billing.md"), string(memory.Note), "Acme billing: Acme takes payments through Stripe.")
	if h := hits[0]; h.Matched != 3 || h.Relevance <= 0.3 || h.Relevance >= 1 || !strings.HasPrefix(m.ID, graph.NoteIDPrefix) {
		t.Errorf("%+v", h)
	}
	if full := must(x.Search("stripe payments", 1))[0]; full.Relevance != 1 {
		t.Errorf("a full match has relevance %v", full.Relevance)
	}
	holds(t, must(x.Note(m.ID)).Text, m.Text, "Invoices live in [[Postgres]].")
	if _, err := x.Note("note-none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestCommonWordsAndTheJournalDrownNothing(t *testing.T) {
	files := map[string]string{"Deploy guide.md": "Steps.", "zz.md": "We deploy the server at night, unless the pager rings."}
	for i := range 900 {
		files[fmt.Sprintf("log/%d.md", i)] = "deploy server"
	}
	for i := range 80 {
		files[fmt.Sprintf("journal/%d.md", i)] = "deploy server pager pager"
	}
	x := built(t, vaulttest.New(t, files))
	same(t, titles(must(x.Recall("deploy", 1))), "Deploy guide")
	if h := must(x.Recall("deploy server pager", 5))[0]; titles([]graph.Hit{h})[0] != "zz" || h.Matched != 3 {
		t.Errorf("first is %+v", h)
	}
	same(t, titles(must(x.Recall("pager", 10))), "zz")
	if got := titles(must(x.Search("pager", 10))); len(got) != 4 || got[0] != "zz" {
		t.Errorf("search gives %q", got)
	}
}

package graph_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"carryover/src/bench/sample"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

// BenchmarkVault times each operation as a fresh process meets it, opening the
// database included.
func BenchmarkVault(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) { benchmarkVault(b, size) })
	}
}

func benchmarkVault(b *testing.B, size int) {
	v := vaulttest.Generate(b, size)
	run := func(name string, fn func(i int) error) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if err := fn(i); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	rebuild := func(int) error {
		_, err := graph.Build(b.Context(), v, graph.BuildOptions{Now: now})
		return err
	}
	run("first build", func(i int) error {
		if err := os.RemoveAll(v.DataDir); err != nil {
			return err
		}
		return rebuild(i)
	})
	build(b, v)
	run("unchanged build", rebuild)
	run("brief", func(int) error {
		if got := graph.Brief(v, now); got.RefreshDue || len(got.Gods) == 0 {
			return fmt.Errorf("unexpected briefing: %+v", got)
		}
		return nil
	})

	phrase := func(ranks ...int) (text string) {
		for _, rank := range ranks {
			text += sample.New(1).Ranked(rank) + " "
		}
		return text
	}
	common, mixed := phrase(0, 1, 2, 3, 4, 5, 6, 7), "how did we "+phrase(2, 40, 300, 2500, 9000)
	for _, c := range []struct {
		name string
		ask  func(*graph.Index) error
	}{
		{"open", func(*graph.Index) error { return nil }},
		{"recall mixed", func(x *graph.Index) error { return only(x.Recall(mixed, 3)) }},
		{"recall common", func(x *graph.Index) error { return only(x.Recall(common, 3)) }},
		{"search common", func(x *graph.Index) error { return only(x.Search(common, 10)) }},
		{"query mixed", func(x *graph.Index) error { return only(graphOf(x).Query(graph.Question{Text: mixed})) }},
		{"query common", func(x *graph.Index) error { return only(graphOf(x).Query(graph.Question{Text: common})) }},
		{"query tags", func(x *graph.Index) error {
			return only(graphOf(x).Query(graph.Question{Text: "other clients global scope"}))
		}},
		{"query dfs", func(x *graph.Index) error { return only(graphOf(x).Query(graph.Question{Text: mixed, DFS: true})) }},
		{"path", func(x *graph.Index) error {
			return only(graphOf(x).Path(sample.New(1).Title(size/3), sample.New(1).Title(size-7)))
		}},
		{"explain hub", func(x *graph.Index) error { return only(graphOf(x).Explain(sample.New(1).Title(0), 0)) }},
		{"lint", func(x *graph.Index) error { return only(x.Lint()) }},
	} {
		run(c.name, func(int) error {
			x, err := graph.Open(v, sqlite.Options{})
			if err != nil {
				return err
			}
			defer x.Close()
			return c.ask(x)
		})
	}

	edit := func(i int) string {
		vaulttest.Write(b, v, "new.md", fmt.Sprintf("---\nsummary: Take %d.\ntags: [scope/global, type/x]\n---\n[[%s]] %s", i, sample.New(1).Title(500+i%100), strings.Repeat(mixed, 20)))
		return "new.md"
	}
	run("update", func(i int) error { return only(graph.Update(v, edit(i), sqlite.Options{ShortLived: true})) })
	run("build after one edit", func(i int) error {
		edit(-i - 1)
		return rebuild(i)
	})
}

func only[T any](_ T, err error) error { return err }

package rank

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// FuzzQuery takes any text through words and SQLite, as a query, a prompt and a
// memory. None of it may be read as syntax, and a text must find itself.
func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		"foo-bar", "a.b.c", "C++", `"open`, "NOT", "*", "src/x.go:12", "text:a NEAR(b c) OR ^d", "'); DROP TABLE memories; --", "%_\\",
		"café getUserId 数据库", "\x00\xff\u0301", "what broke on 2026-02-30 or last week", "İstanbul ǅ ẞ",
	} {
		f.Add(seed)
	}
	st, err := store.Open(filepath.Join(f.TempDir(), "memory.db"), store.Options{Create: true})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = st.Close() })
	stores, now := []workspace.Store{{Store: st}}, time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		check := func(err error) {
			t.Helper()
			if err != nil && !errors.Is(err, store.ErrRefused) && !errors.Is(err, store.ErrNotFound) {
				t.Fatal(err)
			}
		}
		err := st.Write(func(tx *store.Tx) error {
			_, err := tx.Insert(memory.Memory{ID: "it", Kind: memory.Fact, Text: text, CreatedAt: now})
			return err
		})
		check(err)
		row, err := st.Get("it")
		check(err)
		defer func() { check(st.Write(func(tx *store.Tx) error { return tx.Delete(row) })) }()

		_, err = Search(stores, Query{Text: text, Filter: store.Filter{File: text}, Limit: 5, Situation: Situation{Now: now}})
		check(err)
		hits, err := Search(stores, Query{Text: text, Limit: 5, Situation: Situation{Now: now}})
		check(err)
		if _, rest := dates.SpanIn(text, now); row.Text == text && rest == text && len(words.Terms(text)) > 0 && len(hits) != 1 {
			t.Errorf("its own text finds %d memories", len(hits))
		}
		_, err = Matches(stores, Prompt{Text: text, Files: words.Paths(text), Situation: Situation{Now: now}})
		check(err)
	})
}

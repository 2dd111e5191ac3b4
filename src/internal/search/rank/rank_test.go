package rank

import (
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

var today = Situation{Now: time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC), Branch: "refunds"}

func storeWith(t *testing.T, memories ...memory.Memory) []workspace.Store {
	t.Helper()
	st, err := store.Open(filepath.Join(t.TempDir(), "memory.db"), store.Options{Create: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = st.Close() })
	for _, m := range memories {
		m.CreatedAt = today.Now.AddDate(0, 0, -1)
		err := st.Write(func(tx *store.Tx) error {
			_, err := tx.Insert(m)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return []workspace.Store{{Store: st}}
}

func TestSearchSaysWhyAHitComesFirst(t *testing.T) {
	stores := storeWith(t,
		memory.Memory{ID: "apart", Kind: memory.Fact, Text: "A retry never sends the webhook twice"},
		memory.Memory{ID: "phrase", Kind: memory.Fact, Text: "The webhook retry backs off", Evidence: memory.Evidence{Branch: "refunds"}},
		memory.Memory{ID: "other", Kind: memory.Fact, Text: "The logo is an SVG"})
	hits, err := Search(stores, Query{Text: "webhook retry", Limit: 10, Situation: today})
	if err != nil || len(hits) != 2 || hits[0].ID != "phrase" {
		t.Fatalf("hits = %+v, %v", hits, err)
	}
	const why = "shares words with what was asked; has the very phrase; same branch; among the latest"
	if hits[0].Why != why {
		t.Errorf("why = %q", hits[0].Why)
	}
}

func TestOnlyAMatchOnTheSubjectClearsTheBar(t *testing.T) {
	stores := storeWith(t, memory.Memory{ID: "stripe", Kind: memory.Constraint, Text: "Stripe webhooks must be idempotent"})
	for prompt, want := range map[string]bool{"handle the stripe refund event": true, "you must add a test": false} {
		matches, err := Matches(stores, Prompt{Text: prompt, Situation: today})
		if err != nil || len(matches) != 1 || matches[0].ClearsBar() != want {
			t.Errorf("%q matches %+v, %v", prompt, matches, err)
		}
	}
}

func TestStandingFavoursWhatTheUserSavedAndRepeated(t *testing.T) {
	hits := []Hit{
		{Memory: memory.Memory{ID: "once", Count: 1}},
		{Memory: memory.Memory{ID: "saved", Count: 1, Source: memory.ByUser}},
		{Memory: memory.Memory{ID: "thrice", Count: 3}},
	}
	ByStanding(hits, today)
	if order := hits[0].ID + " " + hits[1].ID + " " + hits[2].ID; order != "saved thrice once" {
		t.Errorf("the order is %s", order)
	}
}

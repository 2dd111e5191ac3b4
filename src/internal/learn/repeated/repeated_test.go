package repeated_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"carryover/src/internal/learn/repeated"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// asked opens a store in which each sentence was typed in a session of its own.
func asked(t *testing.T, sentences ...string) *store.Store {
	t.Helper()
	st, err := store.Open(filepath.Join(t.TempDir(), "memory.db"), store.Options{Create: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = st.Close() })
	for i, text := range sentences {
		id := fmt.Sprint(i)
		at := time.Date(2026, 3, 1+i, 9, 0, 0, 0, time.UTC)
		if err := st.Observe(memory.Observation{ID: id, Kind: memory.Asked, SessionID: id, TurnID: id, MessageID: id, At: at, Text: text}); err != nil {
			t.Fatal(err)
		}
	}
	return st
}

func learned(t *testing.T, st *store.Store) (all []string) {
	t.Helper()
	if _, err := repeated.Learn(st, "shop"); err != nil {
		t.Fatal(err)
	}
	rows, err := st.List(store.Filter{Status: memory.Active}, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		all = append(all, fmt.Sprintf("%s ×%d %v: %s", row.Kind, row.Count, row.Cues.Actions, row.Text))
	}
	slices.Sort(all)
	return all
}

func TestThreeSessionsMakeAPreferenceAndFewerAPassingRequest(t *testing.T) {
	st := asked(t, "file an issue in Project: Apollo", "log a ticket for this in project Apollo", "let's add an issue, project Apollo",
		"write the test first", "use the shop logo", "use the shop logo", "use the shop logo")
	want := []string{"fact ×1 [test code]: Write the test first", "preference ×3 [issue]: Add an issue, project Apollo"}
	for range 2 { // learning again changes nothing
		if got := learned(t, st); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestANewHabitReplacesItsRival(t *testing.T) {
	st := asked(t, "use npm", "use npm", "use npm", "use pnpm", "use pnpm", "use pnpm")
	if got := learned(t, st); !slices.Equal(got, []string{"preference ×3 []: Use pnpm"}) {
		t.Errorf("got %q", got)
	}
}

func TestOneExceptionLeavesAHabitStanding(t *testing.T) {
	st := asked(t, "open a draft PR", "open a draft PR", "open a draft PR", "open the PR, not as a draft")
	if got := learned(t, st); !slices.Equal(got, []string{"preference ×3 [pr]: Open a draft PR"}) {
		t.Errorf("got %q", got)
	}
}

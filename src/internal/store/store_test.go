package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func empty(t *testing.T) *Store {
	s, err := Open(filepath.Join(t.TempDir(), "memory.db"), Options{Create: true})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// say saves a statement that a session made on a day of March, under that occasion's id.
func say(t *testing.T, s *Store, id, text string, day int) (stored memory.Memory, outcome Outcome) {
	t.Helper()
	m := memory.Memory{
		ID: id, Kind: memory.Constraint, Source: memory.ByRule, Text: text, SessionID: fmt.Sprint("s", day),
		CreatedAt: time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC), Evidence: memory.Evidence{MessageID: "message " + id},
	}
	must(t, s.Write(func(tx *Tx) (err error) {
		stored, outcome, err = tx.Save(m)
		return err
	}))
	return stored, outcome
}

func forget(t *testing.T, s *Store, id string) {
	t.Helper()
	row, err := s.Get(id)
	must(t, err)
	must(t, s.Write(func(tx *Tx) error {
		_, err := tx.Forget([]Row{row})
		return err
	}))
}

func TestEachOccasionCountsOnce(t *testing.T) {
	s := empty(t)
	say(t, s, "a", "Never delete orders", 1)
	if m, outcome := say(t, s, "b", "never delete orders!", 2); outcome != Merged || m.ID != "a" || m.Count != 2 || m.Sessions != 2 {
		t.Errorf("said again: %v, %+v", outcome, m)
	}
	if _, outcome := say(t, s, "b", "never delete orders!", 2); outcome != Unchanged {
		t.Errorf("read again: %v", outcome)
	}
}

func TestMergingGivesTheSameInEitherOrderAndHoweverOften(t *testing.T) {
	var results [][]string
	for _, swap := range []bool{false, true} {
		into, from := empty(t), empty(t)
		for _, s := range []*Store{into, from} {
			say(t, s, "both", "The canary sings", 1)
		}
		say(t, into, "a", "Never delete orders", 2)
		say(t, from, "b", "Never delete orders", 3)
		forget(t, from, "both")
		if swap {
			into, from = from, into
		}
		must(t, into.MergeFrom(from, nil))
		must(t, into.MergeFrom(from, nil))
		rows, err := into.List(Filter{}, 0, 0)
		must(t, err)
		byOtherID, err := into.Get("b")
		must(t, err)
		results = append(results, []string{fmt.Sprint(len(rows)), byOtherID.ID, fmt.Sprint(byOtherID.Count)})
	}
	if want := []string{"1", "a", "2"}; !slices.Equal(results[0], want) || !slices.Equal(results[1], want) {
		t.Errorf("the number of memories, the id and the count are %q, want %q", results, want)
	}
}

func TestACorrectionKeepsAPassageOutOfItsSessionOnly(t *testing.T) {
	s := empty(t)
	must(t, s.Write(func(tx *Tx) error { return tx.ForgetWords("s1", "the canary sings") }))
	for session, want := range map[string]string{"s1": "Note that [forgotten].", "s10": "Note that The canary sings."} {
		episode := memory.Memory{ID: session, Kind: memory.Episode, Source: memory.ByRule, SessionID: session, CreatedAt: time.Now()}
		episode.Text = "Note that The canary sings."
		must(t, s.Write(func(tx *Tx) error {
			_, err := tx.Insert(episode)
			return err
		}))
		if row, err := s.Get(session); err != nil || row.Text != want {
			t.Errorf("%s has %q, %v", session, row.Text, err)
		}
	}
}

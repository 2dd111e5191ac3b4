package store

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

func send(t *testing.T, from, to *Store) {
	t.Helper()
	records := from.records("ORDER BY n DESC") // so that a set comes before its said
	must(t, from.db.Err())
	must(t, to.Write(func(tx *Tx) error {
		_, err := tx.Union(records)
		return err
	}))
}

func rewordRule(t *testing.T, s *Store, text string) {
	t.Helper()
	must(t, s.Write(func(tx *Tx) error {
		_, err := tx.Correct("rule", func(m *memory.Memory) { m.Text, m.Source, m.Edited = text, memory.ByUser, true })
		return err
	}))
}

func get(t *testing.T, s *Store, id string) Row {
	t.Helper()
	row, err := s.Get(id)
	must(t, err)
	return row
}

func TestOfTwoEditsOneHoldsAndTheOtherIsItsRival(t *testing.T) {
	a, b := empty(t), empty(t)
	say(t, a, "rule", "Deploy on Mondays", 1)
	send(t, a, b)
	rewordRule(t, a, "Deploy on Tuesdays")
	rewordRule(t, b, "Deploy on Fridays")
	send(t, a, b)
	send(t, b, a)
	v, err := a.View("rule")
	must(t, err)
	texts := slices.Sorted(slices.Values(append(v.Rivals, get(t, b, "rule").Text)))
	if !slices.Equal(texts, []string{"Deploy on Fridays", "Deploy on Tuesdays"}) {
		t.Errorf("the rivals on one machine and the text on the other are %q", texts)
	}
	must(t, a.Write(func(tx *Tx) error { return tx.Reaffirm("rule") }))
	send(t, a, b)
	if row := get(t, b, "rule"); row.Rivals != 0 || row.Text != v.Text {
		t.Errorf("after it was kept it is %+v", row)
	}
}

func TestAnEditOutlivesARetractionThatDidNotKnowOfIt(t *testing.T) {
	a, b := empty(t), empty(t)
	say(t, a, "rule", "Deploy on Mondays", 1)
	send(t, a, b)
	row := get(t, a, "rule")
	must(t, a.Write(func(tx *Tx) error { return tx.Delete(row) }))
	rewordRule(t, b, "Deploy on Fridays")
	send(t, b, a)
	if text := get(t, a, "rule").Text; text != "Deploy on Fridays" {
		t.Errorf("it says %q", text)
	}
}

func TestAForgetReachesATwinButNotWhatIsSaidAnew(t *testing.T) {
	a, b := empty(t), empty(t)
	say(t, a, "here", "The canary sings", 1)
	say(t, b, "there", "the canary sings!", 2)
	forget(t, a, "here")
	say(t, a, "anew", "The canary sings", 3)
	send(t, a, b)
	rows, err := b.List(Filter{}, 0, 0)
	must(t, err)
	if len(rows) != 1 || rows[0].ID != "anew" || rows[0].Count != 1 {
		t.Errorf("there is %+v", rows)
	}
}

func TestCountingManyPassesGivesWhatARebuildDoes(t *testing.T) {
	s := empty(t)
	must(t, s.Write(func(tx *Tx) error {
		for i := range 60 {
			id := fmt.Sprint("pass", i)
			_, _, err := tx.Save(memory.Memory{
				ID: id, Kind: memory.Command, Source: memory.ByRule, Text: "go test ./...", Verified: true, SessionID: fmt.Sprint("s", i%7),
				CreatedAt: time.Date(2026, 3, 1, i*37%61, 0, 0, 0, time.UTC), Evidence: memory.Evidence{MessageID: id, Quote: "ok " + id},
			})
			must(t, err)
		}
		return nil
	}))
	counted := get(t, s, "pass0")
	must(t, s.Write((*Tx).Rebuild))
	if rebuilt := get(t, s, "pass0"); counted.Count != 60 || counted.Sessions != 7 || !reflect.DeepEqual(counted, rebuilt) {
		t.Errorf("it is\n%+v\nand rebuilt\n%+v", counted, rebuilt)
	}
}

func TestABackupCatchesUpWithoutBeingCopied(t *testing.T) {
	s, path := empty(t), filepath.Join(t.TempDir(), "backup.db")
	say(t, s, "gone", "The canary sings", 1)
	say(t, s, "rule", "Deploy on Mondays", 2)
	must(t, s.BackUp(path))
	forget(t, s, "gone")
	rewordRule(t, s, "Deploy on Fridays")
	say(t, s, "new", "Never delete orders", 3)
	must(t, s.CatchUp(path, time.Second))

	backup, err := Open(path, Options{})
	must(t, err)
	defer backup.Close()
	rows, err := backup.List(Filter{}, 0, 0)
	must(t, err)
	if len(rows) != 2 || rows[0].Text != "Never delete orders" || rows[1].Text != "Deploy on Fridays" {
		t.Errorf("the backup has %+v", rows)
	}
}

func TestALargeUnionIndexesWhatItStores(t *testing.T) {
	var records []record.Record
	for i := range manyRecords {
		m := memory.Memory{
			ID: fmt.Sprint("shelf", i), Kind: memory.Fact, Status: memory.Active, Source: memory.ByUser, CreatedAt: time.Unix(int64(i), 0),
			Text: fmt.Sprintf("Shelf%d is counted", i) + []string{"", " <private>in zanzibar</private>"}[i%2],
		}
		records = append(records, record.OfMemory(m, 0)...)
	}
	s := empty(t)
	must(t, s.Write(func(tx *Tx) error {
		_, err := tx.Union(records)
		return err
	}))
	for term, want := range map[string]int{"count": manyRecords, "zanzibar": 0} {
		found, err := s.Holding(-1, term)
		if err != nil || len(found) != want {
			t.Errorf("%q finds %d: %v", term, len(found), err)
		}
	}
	for _, r := range records {
		alike, err := s.Alike(get(t, s, r.Of).Memory)
		if err != nil || len(alike) != 1 {
			t.Errorf("%d say the same as %s: %v", len(alike), r.Of, err)
		}
	}
}

package store

import (
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

// Whichever table cannot be reached, a change that needs it fails by its name and leaves the records as they were.
func TestAChangeThatFailsMidwayIsUndone(t *testing.T) {
	said := func(id, text string) memory.Memory {
		return memory.Memory{ID: id, Kind: memory.Fact, Source: memory.ByUser, Text: text, SessionID: "s", CreatedAt: time.Unix(1e9, 0)}
	}
	changes := map[string]func(*Tx, Row) error{
		"save": func(tx *Tx, _ Row) error {
			_, _, err := tx.Save(said("b", "Invoices are numbered by year"))
			return err
		},
		"save again": func(tx *Tx, r Row) error { _, _, err := tx.Save(said("b", r.Text)); return err },
		"put":        func(tx *Tx, r Row) error { _, _, err := tx.Put(said("b", r.Text)); return err },
		"correct": func(tx *Tx, r Row) error {
			_, err := tx.Correct(r.ID, func(m *memory.Memory) { m.Text = "Money is in mills" })
			return err
		},
		"undismiss":      func(tx *Tx, r Row) error { _, err := tx.Undismiss(r.ID); return err },
		"forget":         func(tx *Tx, r Row) error { _, err := tx.Forget([]Row{r}); return err },
		"forget session": func(tx *Tx, _ Row) error { _, err := tx.ForgetSession("s"); return err },
		"delete":         func(tx *Tx, r Row) error { return tx.Delete(r) },
		"rebuild":        func(tx *Tx, _ Row) error { return tx.Rebuild() },
	}
	st := empty(t)
	dismissed := said("a", "Money is in cents")
	dismissed.Status = memory.Dismissed
	must(t, st.Write(func(tx *Tx) error { _, _, err := tx.Save(dismissed); return err }))
	row := get(t, st, "a")
	before, _ := st.LatestRecord()
	for _, table := range []string{"records", "tombstones", "memories", "sightings"} {
		for name, change := range changes {
			var returned error
			err := st.Write(func(tx *Tx) error {
				tx.db.Do("DROP TABLE " + table)
				returned = change(tx, row)
				return nil
			})
			if returned == nil || err == nil || !strings.Contains(err.Error(), "no such table: "+table) {
				t.Fatalf("%s without %s returned %v, and Write %v", name, table, returned, err)
			}
			if after, err := st.LatestRecord(); err != nil || after != before {
				t.Fatalf("%s without %s: the latest record is %d, not %d: %v", name, table, after, before, err)
			}
		}
	}
}

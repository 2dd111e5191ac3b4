package store

import (
	"reflect"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

// refreshAll brings the tables into line with the records that have the names.
// novel are further records, whose names were not in use: unless one of the others leads to it, each is a memory by itself.
func (tx *Tx) refreshAll(names []string, u *United, novel ...record.Record) {
	done := map[string]bool{}
	for _, name := range names {
		if done[name] {
			continue
		}
		v := tx.view(name)
		its := v.Names()
		if len(its) == 0 {
			its = []string{name}
		}
		for _, name := range its {
			done[name] = true
		}
		tx.show(v, its, u)
	}
	for _, r := range novel {
		if !done[r.Of] {
			tx.showOver(Row{}, record.Fold([]record.Record{r}))
			u.Added = append(u.Added, r.Of)
		}
	}
}

// refresh does so for one memory, and returns it.
func (tx *Tx) refresh(name string) Row {
	v := tx.view(name)
	return tx.show(v, append(v.Names(), name), new(United))
}

// show makes a view the one memory that its names lead to.
func (tx *Tx) show(v record.View, names []string, u *United) Row {
	list := jsonList(names)
	shown := tx.load("WHERE id IN (SELECT value FROM json_each(?)) ORDER BY n", list)
	tx.db.Do("DELETE FROM aliases WHERE id IN (SELECT value FROM json_each(?))", list)
	tx.db.Do("DELETE FROM wordings WHERE memory IN (SELECT value FROM json_each(?))", list)
	var old Row
	stays := v.Exists() && !v.Global
	if stays && len(shown) > 0 {
		old, shown = shown[0], shown[1:]
	}
	for _, gone := range shown {
		tx.deleteRow(gone)
		if !stays {
			u.Removed = append(u.Removed, gone.ID)
		}
	}
	if !stays {
		tx.fileNames(v)
		return Row{Memory: v.Memory}
	}
	row := tx.showOver(old, v)
	if old.N == 0 {
		u.Added = append(u.Added, row.ID)
	} else if !reflect.DeepEqual(row, old) {
		u.Changed = append(u.Changed, row.ID)
	}
	return row
}

// showOver writes a view's row over old, which is zero for a new one. What is true of this machine only stays.
func (tx *Tx) showOver(old Row, v record.View) Row {
	row := Row{Memory: v.Memory, N: old.N, Key: v.Key, Rivals: len(v.Rivals), Narrow: narrow(v.Memory)}
	row.Sightings = nil
	row.Files = append([]string{}, v.Files...)
	row.Anchored = old.Anchored && slices.Equal(old.Files, row.Files)
	if old.StaleHere() && !old.StaleInCheckout() && row.Status == memory.Active {
		row.Status, row.StaleReason = old.Status, old.StaleReason
	}
	if old.N != 0 && (old.Text != row.Text || !slices.Equal(old.Files, row.Files)) {
		tx.dropGone(old.ID)
	}
	row = tx.withGone(row)
	if !reflect.DeepEqual(row, old) {
		row.N = tx.writeRow(row, old)
	}
	tx.showSightings(old, row, v.Sightings)
	tx.fileNames(v)
	return row
}

// fileNames leads a memory's other ids to it, and the wordings that it no longer has here.
func (tx *Tx) fileNames(v record.View) {
	if !v.Exists() || len(v.Records) == 1 {
		return
	}
	filed := []string{v.ID}
	for _, r := range v.Records {
		if !slices.Contains(filed, r.Of) {
			filed = append(filed, r.Of)
			tx.db.Do("REPLACE INTO aliases VALUES (?, ?)", r.Of, v.ID)
		}
	}
	for _, m := range v.Wordings() {
		if v.Global || m.Text != v.Text && v.Edited {
			tx.db.Do("REPLACE INTO wordings VALUES (?, ?, ?)", v.ID, gist(m), v.Global)
		}
	}
}

// Rebuild derives the tables from the records alone. What is true of this machine only stays.
func (tx *Tx) Rebuild() error {
	tx.db.Do("DELETE FROM aliases")
	tx.db.Do("DELETE FROM wordings")
	tx.db.Do("DELETE FROM sightings")
	tx.db.Do("DELETE FROM tombstones WHERE reason != 'expired'")
	for _, r := range tx.records("WHERE statement = ''") {
		tx.obey(*r.Tombstone)
	}
	names := column[string](tx.Store, "SELECT id FROM memories UNION ALL SELECT statement FROM records WHERE statement != ''")
	tx.refreshAll(names, new(United))
	return tx.db.Err()
}

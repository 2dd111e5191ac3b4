package store

import (
	"database/sql"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/record"
)

// records lists those that clauses, the SQL after the table's name, select.
func (s *Store) records(clauses string, args ...any) (all []record.Record, err error) {
	err = s.db.Each("SELECT body FROM records "+clauses, args, func(rows *sql.Rows) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		all = append(all, record.Record{})
		return json.Unmarshal(body, &all[len(all)-1])
	})
	return all, err
}

// bearing selects the records that have the name ?1.
const bearing = "n IN (SELECT n FROM records WHERE statement = ?1 UNION ALL SELECT n FROM records WHERE key != '' AND key = ?1)"

// View folds all the records that a name leads to.
func (s *Store) View(name string) (record.View, error) {
	var all []record.Record
	names := []string{name}
	for i := 0; i < len(names); i++ {
		// A record whose other name came earlier has been read under that.
		found, err := s.records("WHERE "+bearing+" AND NOT EXISTS (SELECT 1 FROM json_each(?2) WHERE value IN (statement, key))",
			names[i], jsonList(names[:i]))
		if err != nil {
			return record.View{}, err
		}
		for _, r := range found {
			for _, other := range []string{r.Of, r.Key} {
				if other != "" && !slices.Contains(names, other) {
					names = append(names, other)
				}
			}
		}
		all = append(all, found...)
	}
	return record.Fold(all), nil
}

// inUse reports whether any record has a name.
func (s *Store) inUse(name string) (bool, error) {
	return s.db.Has("SELECT 1 FROM records WHERE statement = ?1 UNION ALL SELECT 1 FROM records WHERE key != '' AND key = ?1", name)
}

// held is the id, life and rank of the record that is in the slot of r, if there is one.
func (s *Store) held(r record.Record) (old record.Record, found bool, err error) {
	const query = "SELECT id, life, rank FROM records WHERE statement = ? AND slot = ?"
	found, err = s.db.Get(query, []any{r.Of, r.Slot()}, &old.ID, &old.Life, &old.Rank)
	return old, found, err
}

// put stores a sealed record, in place of any other in its slot.
func (tx *Tx) put(r record.Record) {
	tx.unsaved = true
	tx.db.Do("REPLACE INTO records (id, statement, key, slot, session, life, rank, local, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.ID, r.Of, r.Key, r.Slot(), r.Session, r.Life, r.Rank, r.Local(), string(r.JSON()))
}

// write stores records that are made here, each above all that the store knows. It returns them as they are stored.
func (tx *Tx) write(records ...record.Record) ([]record.Record, error) {
	for i, r := range records {
		erased, err := tx.erasedLife(r)
		if err != nil {
			return nil, err
		}
		r.Life = erased + 1
		if r.Type == record.Said {
			old, found, err := tx.held(r)
			if err != nil {
				return nil, err
			}
			if found {
				r.Life, r.Rank = max(r.Life, old.Life), max(r.Rank, old.Rank+1)
			}
		}
		r, err = tx.blanked(r)
		if err != nil {
			return nil, err
		}
		records[i] = r.Sealed()
		tx.put(records[i])
	}
	return records, nil
}

package store

import (
	"fmt"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/record"
)

// records lists those that clauses, the SQL after the table's name, select.
func (s *Store) records(clauses string, args ...any) []record.Record {
	bodies := column[[]byte](s, "SELECT body FROM records "+clauses, args...)
	all := make([]record.Record, len(bodies))
	for i, body := range bodies {
		if err := json.Unmarshal(body, &all[i]); err != nil {
			s.db.Keep(fmt.Errorf("decode a record: %w", err))
			return nil
		}
	}
	return all
}

// bearing selects the records that have the name ?1.
const bearing = "n IN (SELECT n FROM records WHERE statement = ?1 UNION ALL SELECT n FROM records WHERE key != '' AND key = ?1)"

// View folds all the records that a name leads to.
func (s *Store) View(name string) (record.View, error) { return s.view(name), s.db.Err() }

func (s *Store) view(name string) record.View {
	var all []record.Record
	names := []string{name}
	for i := 0; i < len(names); i++ {
		// A record whose other name came earlier has been read under that.
		found := s.records("WHERE "+bearing+" AND NOT EXISTS (SELECT 1 FROM json_each(?2) WHERE value IN (statement, records.key))",
			names[i], jsonList(names[:i]))
		for _, r := range found {
			for _, other := range []string{r.Of, r.Key} {
				if other != "" && !slices.Contains(names, other) {
					names = append(names, other)
				}
			}
		}
		all = append(all, found...)
	}
	return record.Fold(all)
}

// inUse reports whether any record has a name.
func (s *Store) inUse(name string) bool {
	return s.has("SELECT 1 FROM records WHERE statement = ?1 UNION ALL SELECT 1 FROM records WHERE key != '' AND key = ?1", name)
}

// held is the id, life and rank of the record that is in the slot of r, if there is one.
func (s *Store) held(r record.Record) (old record.Record, found bool) {
	const query = "SELECT id, life, rank FROM records WHERE statement = ? AND slot = ?"
	found, err := s.db.Get(query, []any{r.Of, r.Slot()}, &old.ID, &old.Life, &old.Rank)
	s.db.Keep(err)
	return old, found
}

// put stores a sealed record, in place of any other in its slot.
func (tx *Tx) put(r record.Record) {
	tx.unsaved = true
	tx.db.Do("REPLACE INTO records (id, statement, key, slot, session, life, rank, local, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.ID, r.Of, r.Key, r.Slot(), r.Session, r.Life, r.Rank, r.Local(), string(r.JSON()))
}

// write stores records that are made here, each above all that the store knows. It returns them as they are stored.
func (tx *Tx) write(records ...record.Record) []record.Record {
	for i, r := range records {
		r.Life = tx.erasedLife(r) + 1
		if r.Type == record.Said {
			old, found := tx.held(r)
			if found {
				r.Life, r.Rank = max(r.Life, old.Life), max(r.Rank, old.Rank+1)
			}
		}
		records[i] = tx.blanked(r).Sealed()
		tx.put(records[i])
	}
	return records
}

package store

import (
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

// MakePersonal takes a memory out of the project's view. Its records stay, so that those which are still on their way find it.
func (tx *Tx) MakePersonal(id string) error {
	_, err := tx.Correct(id, func(m *memory.Memory) { m.Global, m.Personal, m.Verified = true, false, false })
	return err
}

// PersonalRecords lists the records of the memories that have become personal, as the personal store is to have them.
func (s *Store) PersonalRecords() ([]record.Record, error) {
	ids, err := sqlite.Column[string](s.db, "SELECT DISTINCT memory FROM wordings WHERE personal")
	if err != nil {
		return nil, fmt.Errorf("list the memories that became personal: %w", err)
	}
	var all []record.Record
	for _, id := range ids {
		v, err := s.View(id)
		if err != nil {
			return nil, err
		}
		for _, r := range v.Records {
			if r.Field == record.Scope {
				// Its key may have been forgotten there, or be that of a memory which has ended.
				r = record.Alias(r.Of, record.PersonalKey(r.Of))
				r.Life = v.Life()
			} else if r.Key != "" && r.Field != record.Name {
				r.Key = record.PersonalKey(v.ID)
			}
			all = append(all, r.Sealed())
		}
	}
	return all, nil
}

// ForgetsOfMoved lists the forgets by which from has erased memories that moved between it and this store.
// One of the two stores is the personal one.
func (s *Store) ForgetsOfMoved(from *Store) ([]record.Record, error) {
	ids, err := sqlite.Column[string](s.db, `SELECT memory FROM wordings WHERE personal
		UNION SELECT statement FROM records WHERE key != '' AND key >= ?1 AND key < ?1 || x'ff'`, record.PersonalKey(""))
	if err != nil {
		return nil, fmt.Errorf("list the memories that became personal: %w", err)
	}
	var forgets []record.Record
	for _, id := range ids {
		t, found, err := from.tombstone(memory.OfMemory, id)
		if err != nil {
			return nil, err
		}
		if !found || t.Reason != memory.Forgotten {
			continue
		}
		v, err := s.View(id)
		if err != nil {
			return nil, err
		}
		for _, t.ID = range v.Names() {
			forgets = append(forgets, record.OfTombstone(t))
		}
	}
	return forgets, nil
}

// ForgetMoved erases what the project still has of personal memories that are being forgotten.
func (tx *Tx) ForgetMoved(rows []Row) error {
	for _, r := range rows {
		v, err := tx.View(r.ID)
		if err == nil && v.Global {
			_, err = tx.Union(tx.forgetsOf(v))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

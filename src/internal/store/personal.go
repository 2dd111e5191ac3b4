package store

import (
	"errors"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

// MakePersonal takes a memory out of the project's view. Its records stay, so that those which are still on their way find it.
func (tx *Tx) MakePersonal(id string) error {
	_, err := tx.Correct(id, func(m *memory.Memory) { m.Global, m.Personal, m.Verified = true, false, false })
	return err
}

// PersonalRecords lists the records of the memories that have become personal, as the personal store is to have them.
func (s *Store) PersonalRecords() (all []record.Record, err error) {
	for _, id := range column[string](s, "SELECT DISTINCT memory FROM wordings WHERE personal") {
		v := s.view(id)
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
	return all, s.db.Err()
}

// ForgetsOfMoved lists the forgets by which from has erased memories that moved between it and this store.
// One of the two stores is the personal one.
func (s *Store) ForgetsOfMoved(from *Store) (forgets []record.Record, err error) {
	ids := column[string](s, `SELECT memory FROM wordings WHERE personal
		UNION SELECT statement FROM records WHERE key != '' AND key >= ?1 AND key < ?1 || x'ff'`, record.PersonalKey(""))
	for _, id := range ids {
		t := from.tombstone(memory.OfMemory, id)
		if t.Reason != memory.Forgotten {
			continue
		}
		for _, t.ID = range s.view(id).Names() {
			forgets = append(forgets, record.OfTombstone(t))
		}
	}
	return forgets, errors.Join(from.db.Err(), s.db.Err())
}

// ForgetMoved erases what the project still has of personal memories that are being forgotten.
func (tx *Tx) ForgetMoved(rows []Row) error {
	for _, r := range rows {
		v := tx.view(r.ID)
		if v.Global {
			tx.union(tx.forgetsOf(v))
		}
	}
	return tx.db.Err()
}

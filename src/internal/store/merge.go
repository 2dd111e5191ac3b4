package store

import (
	"errors"
	"fmt"

	"carryover/src/internal/memory"
)

// mergedTables merges what needs no judgement, from the database attached as other.
const mergedTables = `
	INSERT OR IGNORE INTO main.tombstones SELECT * FROM other.tombstones WHERE reason = 'expired';
	INSERT OR IGNORE INTO main.marks SELECT * FROM other.marks;
	INSERT OR IGNORE INTO main.observations SELECT * FROM other.observations;
	INSERT OR IGNORE INTO main.shared_files SELECT * FROM other.shared_files;
	INSERT OR IGNORE INTO main.facts SELECT * FROM other.facts WHERE name NOT GLOB 'vectors.*' AND name NOT GLOB 'sync*';
	DELETE FROM main.facts WHERE name = 'rules' AND value IS NOT (SELECT value FROM other.facts WHERE name = 'rules');
	INSERT INTO main.turns SELECT * FROM other.turns WHERE true
		ON CONFLICT DO UPDATE SET session = excluded.session, steps = excluded.steps
		WHERE (excluded.steps, excluded.session) > (steps, session);
	INSERT INTO main.sessions SELECT * FROM other.sessions WHERE true
		ON CONFLICT DO UPDATE SET state = excluded.state
		WHERE (excluded.state ->> 'last', excluded.state) > (state ->> 'last', state);
	INSERT OR REPLACE INTO main.cursors SELECT * FROM other.cursors o
		WHERE NOT EXISTS (SELECT 1 FROM main.cursors c WHERE c.path = o.path AND c.read >= o.read);
	INSERT INTO main.ledger (context, event, at, chars, times, items)
		SELECT context, event, at, chars, times, items FROM other.ledger o
		WHERE NOT EXISTS (SELECT 1 FROM main.ledger l WHERE l.context = o.context AND l.at = o.at AND l.event = o.event) ORDER BY n`

// MergeFrom adds all that another store knows, in one transaction, and leaves
// that store as it is. Merging again changes nothing, and merging the other
// way round gives the same memories. Every id of either keeps working. Vectors
// are left to be computed again. What one held and the other had forgotten is
// removed, and handed to forgotten, which may be nil, so that its echoes can go too.
func (s *Store) MergeFrom(other *Store, forgotten func(*Tx, []Row) error) error {
	if err := s.db.Run("ATTACH ? AS other", other.Path()); err != nil {
		return fmt.Errorf("open %s: %w", other.Path(), err)
	}
	err := s.Write(func(tx *Tx) error {
		gone, err := tx.mergeFrom(other)
		if err != nil || forgotten == nil || len(gone) == 0 {
			return err
		}
		return forgotten(tx, gone)
	})
	detached := s.db.Script("DETACH other")
	if err != nil {
		return fmt.Errorf("merge %s: %w", other.Path(), err)
	}
	return detached
}

func (tx *Tx) mergeFrom(other *Store) ([]Row, error) {
	tx.db.Keep(tx.db.Script(mergedTables))
	forgotten := tx.union(other.records("ORDER BY n")).Forgotten
	// What this store had forgotten never came in, but its echoes did.
	for _, id := range column[string](other, "SELECT id FROM memories ORDER BY created, n") {
		if tx.whyGone(id) == memory.Forgotten {
			for _, m := range other.view(id).Tellings() {
				forgotten = append(forgotten, Row{Memory: m})
			}
		}
	}
	tx.mergePassages()
	tx.dropFromForgottenMessages()
	return forgotten, errors.Join(other.db.Err(), tx.db.Err())
}

package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// mergedTables merges what needs no judgement, from the database attached as other.
const mergedTables = `
	INSERT INTO main.tombstones SELECT * FROM other.tombstones WHERE true` + newerTombstone + `;
	` + logTombstones + `;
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

func (tx *Tx) mergeFrom(other *Store) (gone []Row, err error) {
	if err := tx.db.Script(mergedTables); err != nil {
		return nil, err
	}
	err = other.Each(Filter{}, func(r Row) error {
		reason, err := tx.removed(memory.OfMemory, r.ID)
		if err != nil {
			return err
		}
		if reason == memory.Forgotten {
			gone = append(gone, r)
		}
		r.Sightings, err = other.Sightings(r)
		if err != nil {
			return err
		}
		return tx.mergeMemory(r.Memory)
	})
	if err != nil {
		return nil, err
	}
	if err := tx.mergeAliases(other); err != nil {
		return nil, fmt.Errorf("merge the aliases: %w", err)
	}
	if err := tx.mergePassages(); err != nil {
		return nil, fmt.Errorf("merge the passages: %w", err)
	}
	removed, err := tx.applyTombstones()
	return append(gone, removed...), err
}

func (tx *Tx) mergeMemory(m memory.Memory) error {
	old, found, err := tx.find(m.ID)
	if err != nil {
		return err
	}
	if !found && m.SharedFile == "" {
		old, found, err = tx.mergeable(m)
		if err != nil {
			return err
		}
	}
	if !found {
		_, _, err := tx.add(m)
		return err
	}
	kept := old.Memory
	kept.Sightings, err = tx.Sightings(old)
	if err != nil {
		return err
	}
	merged := combine(kept, m)
	if _, _, err := tx.edit(old, func(stored *memory.Memory) { *stored = merged }); err != nil {
		return err
	}
	if err := tx.Alias(old.ID, merged.ID); err != nil {
		return err
	}
	return tx.Alias(m.ID, merged.ID)
}

// mergeable finds a memory with another id that says the same as m, if both
// are in force and neither was forgotten.
func (tx *Tx) mergeable(m memory.Memory) (Row, bool, error) {
	forgotten, err := tx.WasForgotten(m.ID)
	if err != nil || forgotten || m.Kind.History() || m.Everywhere().Status != memory.Active {
		return Row{}, false, err
	}
	alike, err := tx.alike(m)
	if err != nil {
		return Row{}, false, err
	}
	for _, r := range alike {
		forgotten, err := tx.WasForgotten(r.ID)
		if err != nil {
			return Row{}, false, err
		}
		if !forgotten && r.Everywhere().Status == memory.Active {
			return r, true, nil
		}
	}
	return Row{}, false, nil
}

// combine makes one memory of two copies, the same whichever is given first.
// It has the older one's id, and the content of the one that the user wrote or
// corrected, or else of the one that changed last.
func combine(a, b memory.Memory) memory.Memory {
	copies := []memory.Memory{a, b}
	first := slices.MinFunc(copies, func(a, b memory.Memory) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), strings.Compare(a.ID, b.ID), strings.Compare(a.SessionID, b.SessionID))
	})
	m := slices.MaxFunc(copies, func(a, b memory.Memory) int {
		return cmp.Or(
			cmp.Compare(authority(a), authority(b)),
			a.UpdatedAt.Compare(b.UpdatedAt),
			strings.Compare(content(a), content(b)),
		)
	})
	m.ID = first.ID
	m.CreatedAt = first.CreatedAt
	m.SessionID = first.SessionID
	m.Machine = first.Machine
	m.Agent = first.Agent
	if a.SessionID == b.SessionID { // a copy from an older release names none
		m.Agent = max(a.Agent, b.Agent)
	}
	m.Pinned = a.Pinned || b.Pinned
	m.LastSeen = memory.Later(a.LastSeen, b.LastSeen)
	m.UpdatedAt = memory.Later(a.UpdatedAt, b.UpdatedAt)
	m.Sightings = memory.UniteSightings(a.Sightings, b.Sightings)
	if !m.Edited {
		m.Files = unite(m.Files, slices.Concat(a.Files, b.Files), memory.MaxFiles)
	}
	return m
}

func authority(m memory.Memory) int {
	switch {
	case m.Edited:
		return 3
	case m.Status == memory.Superseded || m.Status == memory.Done || m.Status == memory.Dismissed:
		return 2
	case m.Source == memory.ByUser:
		return 1
	}
	return 0
}

// content only breaks ties.
func content(m memory.Memory) string {
	return fmt.Sprint(m.Text, m.Kind, m.Status, m.Source, m.Verified, m.Files, m.Evidence, m.Cues)
}

func (tx *Tx) mergeAliases(other *Store) error {
	type alias struct{ id, target string }
	aliases, err := sqlite.All(other.db, "SELECT id, target FROM aliases", nil, func(a *alias) []any { return []any{&a.id, &a.target} })
	if err != nil {
		return err
	}
	for _, a := range aliases {
		_, taken, err := tx.find(a.id)
		if err != nil {
			return err
		}
		target, found, err := tx.find(a.target)
		if err != nil {
			return err
		}
		if taken || !found {
			continue
		}
		if err := tx.Alias(a.id, target.ID); err != nil {
			return err
		}
	}
	return nil
}

// applyTombstones removes what one store had and the other had forgotten or moved. It returns what was forgotten.
func (tx *Tx) applyTombstones() (forgotten []Row, err error) {
	sessions, err := sqlite.Column[string](tx.db, "SELECT id FROM tombstones WHERE subject = 'session' AND reason = 'forgotten'")
	if err != nil {
		return nil, err
	}
	for _, id := range sessions {
		if err := tx.dropSession(id); err != nil {
			return nil, err
		}
	}
	var moved []Row
	err = tx.Each(Filter{}, func(r Row) error {
		reason, err := tx.removed(memory.OfMemory, r.ID)
		if reason == memory.Forgotten || slices.Contains(sessions, r.SessionID) {
			forgotten = append(forgotten, r)
		} else if reason == memory.Moved {
			moved = append(moved, r)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Concat(forgotten, moved) {
		if err := tx.deleteRow(r); err != nil {
			return nil, err
		}
	}
	return forgotten, tx.dropFromForgottenMessages()
}

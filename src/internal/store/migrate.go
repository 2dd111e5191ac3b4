package store

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

func (o Options) withSchema() sqlite.Options {
	migrations, _ := fs.Sub(migrationFiles, "migrations") // fails only for an invalid name
	return sqlite.Options{
		Migrations:     migrations,
		AfterMigration: o.afterMigration,
		Create:         o.Create,
		Wait:           o.Wait,
		ShortLived:     o.ShortLived,
		MaxMigrated:    o.MaxMigrated,
	}
}

// afterMigration does the part of a migration that takes Go. That of an earlier version names
// its own columns, so that it still works when later versions have added theirs.
func (o Options) afterMigration(db *sqlite.DB, version int) error {
	tx := &Tx{&Store{db: db, now: time.Now}}
	switch version {
	case 2:
		return tx.afterVersion2()
	case 3:
		return tx.afterVersion3(o.Personal)
	}
	return nil
}

// afterVersion3 gives every memory, alias and tombstone its records. The rows stay, and are the view of those.
func (tx *Tx) afterVersion3(personal bool) error {
	restored := column[string](tx.Store, "SELECT id FROM tombstones WHERE reason = 'restored'")
	tx.db.Do("DELETE FROM tombstones WHERE subject = 'everything' OR reason IN ('restored', 'retracted')")
	for _, t := range tx.tombstones("reason != 'expired'") {
		tx.put(record.OfTombstone(t))
	}
	aliases, err := sqlite.All(tx.db, "SELECT id, target FROM aliases WHERE target IN (SELECT id FROM memories)", nil,
		func(r *record.Record) []any { return []any{&r.Of, &r.Key} })
	if err != nil {
		return err
	}
	for _, n := range column[int64](tx.Store, "SELECT n FROM memories ORDER BY n") {
		for _, r := range tx.load("WHERE n = ?", n) {
			tx.recordRow(r, tx.wasKept(r.Memory, personal), slices.Contains(restored, r.ID))
			tx.barBlankedTurn(r)
		}
	}
	for _, a := range aliases {
		tx.alias(a.Of, a.Key)
	}
	tx.db.Do("DROP TABLE last_synced")
	return tx.db.Err()
}

// barBlankedTurn keeps from the index and the keeper a turn out of which format 1 took words, since it did not note which.
func (tx *Tx) barBlankedTurn(r Row) {
	if r.Kind == memory.Episode && strings.Contains(r.Text, memory.Forgotten.Mark()) && len(tx.corrections(r.SessionID)) == 0 {
		tx.bury(memory.OfMessage, r.ID)
		tx.bury(memory.OfMessage, r.Evidence.MessageID)
		tx.dropPassages(r.N)
	}
}

// lastSynced is the version that a memory had when format 2 last synced it, if it ever did.
func (tx *Tx) lastSynced(id string) record.OldVersion {
	var state struct{ Version record.OldVersion }
	_ = json.Unmarshal([]byte(value[string](tx.Store, "SELECT state FROM last_synced WHERE id = ?", id)), &state)
	return state.Version
}

// wasKept reports whether the user kept a memory in a review, or chose a guess by sharing it or making it personal.
func (tx *Tx) wasKept(m memory.Memory, personal bool) bool {
	if tx.marked(reviewedMark, "new "+m.ID) {
		return true
	}
	if !m.Guess() {
		return false
	}
	shared, _ := tx.SharedVersion(m.ID) // the database keeps a failure
	return personal || shared != ""
}

// recordRow also files an entry for the briefing.
func (tx *Tx) recordRow(old Row, kept, restored bool) {
	m := old.Memory
	m.Kept = kept
	m.Sightings = tx.sightings(old)
	life := 0
	if restored { // another machine may still have the tombstone
		life = 1
	}
	// Whatever the store holds is meant to be there, as is a memory that was saved in a forgotten session.
	records := record.OfMemory(m, life)
	records = append(records, tx.lastSynced(m.ID).Undoings(m, records[0])...)
	for i, r := range records {
		records[i] = tx.blanked(tx.revived(r))
		tx.put(records[i].Sealed())
	}
	row := tx.showOver(old, record.Fold(records))
	tx.moveCues(row.N, nil, entryCues(row.Memory))
}

// afterVersion2 derives each memory's terms and gist anew, and turns its count into a sighting.
func (tx *Tx) afterVersion2() error {
	tx.db.Do("INSERT INTO terms (terms) VALUES ('delete-all')")
	tx.db.Do("UPDATE memories SET machine = iif(source = 'import', '', ?)", tx.Machine())
	tx.db.Do("REPLACE INTO facts SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM cursors)", rulesFact, strconv.Itoa(memory.RulesVersion))
	const query = `SELECT n, id, kind, source, created, seen, count, session, message_id, files, text, quote
		FROM memories WHERE n > ? ORDER BY n LIMIT 1000`
	for last := int64(0); ; {
		page, err := sqlite.All(tx.db, query, []any{last}, func(r *Row) []any {
			r.Files = make([]string, 1) // the index joins them by lines again
			return []any{&r.N, &r.ID, &r.Kind, &r.Source, instant{&r.CreatedAt}, instant{&r.LastSeen}, &r.Count,
				&r.SessionID, &r.Evidence.MessageID, &r.Files[0], &r.Text, &r.Evidence.Quote}
		})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, r := range page {
			tx.addTerms(r.N, Searchable(r.Memory))
			if !happensOnce(r.Memory) {
				tx.db.Do("UPDATE memories SET gist = ?1 WHERE n = ?2 AND gist != ?1", gist(r.Memory), r.N)
				tx.addSighting(r.N, r.OwnSighting())
			}
			last = r.N
		}
	}
}

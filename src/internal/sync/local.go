package sync

import (
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/record"
)

// local is this machine's account of a memory. Its record has no id if there is none.
type local struct {
	record.Record
	digest int64
	// row is zero unless the record has a memory.
	row store.Row
	// removed says why a memory that is not here was removed, if it was.
	removed memory.Reason
}

// localRecord reads a memory as a record, with a new version if it has changed since it was last read so.
func localRecord(tx *store.Tx, id string) (local, error) {
	state, err := stateOf(tx.Store, id)
	if err != nil {
		return local{}, err
	}
	row, found, err := tx.Whole(id)
	if err != nil {
		return local{}, err
	}
	if found {
		r, now := state.Advance(record.Portable(row.Memory))
		if now.Digest != state.Digest {
			err = keepState(tx, id, now)
		}
		return local{Record: r, digest: now.Digest, row: row}, err
	}
	reason, err := tx.Removed(id)
	if err != nil || state.Version.Changes == 0 {
		return local{removed: reason}, err
	}
	// A tombstone tells of what was forgotten, and what expired here may stay elsewhere.
	if reason.Bars() || reason == memory.Expired {
		return local{removed: reason}, tx.DropSyncState(id)
	}
	r := state.Retract(id, row.ID)
	now := record.StateOf(r)
	return local{Record: r, digest: now.Digest}, keepState(tx, id, now)
}

func stateOf(st *store.Store, id string) (record.State, error) {
	var state record.State
	content, err := st.SyncState(id)
	if err == nil && content != nil {
		err = json.Unmarshal(content, &state)
	}
	if err != nil {
		return state, fmt.Errorf("read the version of %s: %w", id, err)
	}
	return state, nil
}

func keepState(tx *store.Tx, id string, state record.State) error {
	content, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return tx.SetSyncState(id, state.Digest, content)
}

func itemOf(r record.Record) store.Item {
	if r.Tombstone != nil {
		return store.Item{Of: r.Tombstone.Of, ID: r.Tombstone.ID}
	}
	return store.Item{ID: r.ID}
}

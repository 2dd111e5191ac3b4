package sync

import (
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/record"
)

// A batch ends at so many records or bytes. That bounds a transaction, which a hook may be waiting for, and what a forget rewrites.
const batchRecords, batchBytes = 500, 4 << 20

// draft is a batch that is being filled.
type draft struct {
	space  string
	kind   batch.Kind
	lines  [][]byte
	copies []store.Copy
	bytes  int
}

func (d *draft) add(line []byte, c store.Copy) {
	d.lines = append(d.lines, line)
	d.copies = append(d.copies, c)
	d.bytes += len(line)
}

func (d *draft) full() bool { return len(d.lines) >= batchRecords || d.bytes >= batchBytes }

// publish writes a draft to the remote and empties it. After a kill in between, the batch is read like another machine's.
func (s *space) publish(d *draft) error {
	if len(d.lines) == 0 {
		return nil
	}
	name, err := s.write(d.space, d.kind, d.lines)
	if err != nil {
		return err
	}
	copies := d.copies
	*d = draft{space: d.space, kind: d.kind}
	return s.st.Write(func(tx *store.Tx) error { return tx.AddBatch(d.space, name, copies) })
}

func kindOf(r record.Record) batch.Kind {
	switch {
	case r.Tombstone != nil:
		return batch.Tombstones
	case r.Version.Retracted():
		return batch.Retractions
	}
	return batch.Memories
}

// sendAll works through the log of changes.
func (s *space) sendAll() error {
	total, err := s.st.CountChanges()
	if err != nil {
		return err
	}
	for done := 0; ; {
		changes, err := s.st.Changes(batchRecords)
		if err != nil || len(changes) == 0 {
			return err
		}
		sent, err := s.send(changes)
		if err != nil {
			return err
		}
		done += sent
		s.progress("sending "+s.Name, min(done, total), total)
	}
}

// send sends as many of the changes as fit in a batch, and returns how many it has dealt with.
func (s *space) send(changes []store.Change) (done int, err error) {
	tombstones := &draft{space: s.id, kind: batch.Tombstones}
	memories := &draft{space: s.id, kind: batch.Memories}
	retractions := &draft{space: s.id, kind: batch.Retractions}
	drafts := map[batch.Kind]*draft{batch.Tombstones: tombstones, batch.Memories: memories, batch.Retractions: retractions}
	err = s.st.Write(func(tx *store.Tx) error {
		for ; done < len(changes) && !memories.full(); done++ {
			if err := s.draftChange(tx, changes[done].Item, drafts); err != nil {
				return fmt.Errorf("%s: %w", changes[done].ID, err)
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	for _, d := range []*draft{tombstones, memories, retractions} {
		if err := s.publish(d); err != nil {
			return 0, err
		}
	}
	return done, s.st.DropChanges(changes[done-1].N)
}

// draftChange adds an item to a draft, unless it stays home or the remote has it as it is.
func (s *space) draftChange(tx *store.Tx, item store.Item, drafts map[batch.Kind]*draft) error {
	here, err := s.current(tx, item)
	if err != nil || here.digest == 0 || s.staysHome(here.Memory) {
		return err
	}
	there, err := tx.HasCopy(s.id, item, here.digest)
	if err != nil || there {
		return err
	}
	line, err := json.Marshal(here.Record)
	if err != nil {
		return err
	}
	drafts[kindOf(here.Record)].add(line, store.Copy{Item: item, Digest: here.digest})
	if here.Tombstone == nil || here.Tombstone.Of == memory.OfMemory {
		s.Sent++
	}
	if showsForgetting(here.Memory) {
		return tx.SetFact(purgeFact, "1")
	}
	return nil
}

// current is this machine's record of an item, or zero.
func (s *space) current(tx *store.Tx, item store.Item) (local, error) {
	if item.Of == "" {
		return s.currentMemory(tx, item.ID)
	}
	t, found, err := tx.Tombstone(item)
	if err != nil || !found {
		return local{}, err
	}
	r := record.Record{Tombstone: &t}
	return local{Record: r, digest: r.Digest()}, s.follow(tx, t)
}

func (s *space) currentMemory(tx *store.Tx, id string) (local, error) {
	if err := tx.JoinTwins(id); err != nil {
		return local{}, err
	}
	here, err := localRecord(tx, id)
	if err != nil {
		return local{}, err
	}
	if here.row.SharedFile != "" {
		return local{}, tx.DropSyncState(id) // or its file's absence from this checkout would travel
	}
	return here, nil
}

// follow draws the consequences of a new tombstone, be it from this machine or another.
func (s *space) follow(tx *store.Tx, t memory.Tombstone) error {
	if !t.Reason.Bars() {
		return nil
	}
	if err := tx.SetFact(purgeFact, "1"); err != nil {
		return err
	}
	if t.Of != memory.OfMemory {
		return nil
	}
	if t.Reason == memory.Moved {
		row, found, err := tx.Whole(t.ID)
		if err != nil || !found {
			return err
		}
		return tx.Drop(row)
	}
	superseded, err := tx.SupersededBy(t.ID)
	if err != nil {
		return err
	}
	for _, row := range superseded {
		if !row.IsEarlierWording() {
			continue
		}
		if err := s.forgetRow(tx, row); err != nil {
			return err
		}
	}
	return nil
}

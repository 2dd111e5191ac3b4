package sync

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/record"
)

// tombstonesAtOnce bounds memory, and is large because each round of forgetting rewrites the whole database.
const tombstonesAtOnce = 100_000

// arrival is a batch as it was read. Each record has the copy of the same index.
type arrival struct {
	name    batch.Name
	records []record.Record
	copies  []store.Copy
}

// receiveAll takes in the batches that are unread. Another machine may replace one meanwhile, so it then looks again.
func (s *space) receiveAll(names []batch.Name) error {
	for range 3 {
		complete, err := s.receive(names)
		if err != nil || complete {
			return err
		}
		names, err = s.list(s.id)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *space) receive(names []batch.Name) (complete bool, err error) {
	unread, vanished, err := s.compare(names)
	if err != nil || len(unread)+len(vanished) == 0 {
		return true, err
	}
	if err := s.dropBatches(vanished); err != nil {
		return false, err
	}
	complete = true
	var forgetting []arrival
	for i, name := range unread {
		a, err := s.fetch(name)
		if err != nil {
			return false, err
		}
		switch {
		case a.copies == nil:
			complete = false
		case name.Kind == batch.Tombstones:
			forgetting = append(forgetting, a)
		default:
			if err := s.st.Write(func(tx *store.Tx) error { return s.mergeBatch(tx, a) }); err != nil {
				return false, fmt.Errorf("take in %s: %w", name.Full, err)
			}
		}
		last := i+1 == len(unread) || unread[i+1].Kind != batch.Tombstones
		if len(forgetting) > 0 && (last || len(forgetting)*batchRecords >= tombstonesAtOnce) {
			restored, err := s.forget(forgetting)
			if err != nil {
				return false, fmt.Errorf("forget what was forgotten elsewhere: %w", err)
			}
			complete = complete && !restored
			forgetting = nil
		}
		s.progress("receiving "+s.Name, i+1, len(unread))
	}
	return complete, nil
}

// compare finds the batches that this store has not read, and those it has read that are no longer there.
func (s *space) compare(names []batch.Name) (unread []batch.Name, vanished []store.Batch, err error) {
	known := map[string]store.Batch{}
	if s.st != nil {
		batches, err := s.st.Batches(s.id)
		if err != nil {
			return nil, nil, err
		}
		for _, b := range batches {
			known[b.Name] = b
		}
	}
	for _, name := range names {
		_, read := known[name.Full]
		if !read {
			unread = append(unread, name)
		}
		delete(known, name.Full)
	}
	return unread, slices.Collect(maps.Values(known)), nil
}

func (s *space) dropBatches(batches []store.Batch) error {
	for _, b := range batches {
		if err := s.st.Write(func(tx *store.Tx) error { return tx.DropBatch(b) }); err != nil {
			return err
		}
	}
	return nil
}

// fetch reads a batch and checks its records. It has no copies if the batch cannot be read.
func (s *space) fetch(name batch.Name) (arrival, error) {
	a := arrival{name: name}
	lines, err := s.read(s.id, name)
	for i, line := range lines {
		var r record.Record
		wrong := json.Unmarshal(line, &r)
		if wrong == nil {
			wrong = r.Check()
		}
		if wrong == nil && kindOf(r) != name.Kind {
			wrong = errors.New("it is in the wrong kind of batch")
		}
		if wrong != nil {
			s.problem("line %d of %s was left out: %v", i+1, s.remote.Locate(s.id, name.Full), wrong)
		}
		a.records = append(a.records, r)
		a.copies = append(a.copies, store.Copy{Item: itemOf(r), Digest: r.Digest(), Skipped: wrong != nil})
	}
	return a, err
}

func (s *space) mergeBatch(tx *store.Tx, a arrival) error {
	for i, r := range a.records {
		if a.copies[i].Skipped {
			continue
		}
		merged, err := s.merge(tx, r, a.copies[i].Digest)
		if errors.Is(err, store.ErrRefused) {
			s.problem("line %d of %s was %v", i+1, s.remote.Locate(s.id, a.name.Full), err)
		} else if err != nil {
			return fmt.Errorf("memory %s: %w", r.ID, err)
		}
		a.copies[i].Skipped = !merged
	}
	return tx.AddBatch(s.id, a.name.Full, a.copies)
}

// forget applies batches of tombstones. If one lets a memory back in, what was skipped is to be read again.
func (s *space) forget(arrivals []arrival) (restored bool, err error) {
	var tombstones []memory.Tombstone
	for _, a := range arrivals {
		for i, r := range a.records {
			if !a.copies[i].Skipped {
				tombstones = append(tombstones, *r.Tombstone)
				restored = restored || r.Tombstone.Reason == memory.Restored
			}
		}
	}
	removed, err := curate.ImportTombstones(s.w, s.Global, tombstones)
	if err != nil {
		return false, err
	}
	s.Removed += removed
	return restored, s.st.Write(func(tx *store.Tx) error {
		if restored {
			if err := tx.ReadSkippedAgain(s.id); err != nil {
				return err
			}
		}
		for _, a := range arrivals {
			if err := tx.AddBatch(s.id, a.name.Full, a.copies); err != nil {
				return err
			}
		}
		return nil
	})
}

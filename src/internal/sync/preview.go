package sync

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/record"
)

// preview counts what a sync would do, and changes nothing here or on the remote.
func (s *space) preview(names []batch.Name) error {
	unread, _, err := s.compare(names)
	if err != nil {
		return err
	}
	gone := map[string]bool{}
	for i, name := range unread {
		a, err := s.fetch(name)
		if err != nil {
			return err
		}
		for j, r := range a.records {
			if a.copies[j].Skipped {
				continue
			}
			if err := s.previewRecord(r, a.copies[j].Digest, gone); err != nil {
				return err
			}
		}
		s.progress("reading "+s.Name, i+1, len(unread))
	}
	for id := range gone {
		delete(s.received, id)
	}
	s.Received = len(s.received)
	if s.st == nil {
		return nil
	}
	for id := range gone {
		_, found, err := s.st.Whole(id)
		if err != nil {
			return err
		}
		if found {
			s.Removed++
		}
	}
	s.Sent, err = s.st.CountChanges()
	return err
}

func (s *space) previewRecord(r record.Record, digest int64, gone map[string]bool) error {
	switch {
	case r.Tombstone != nil:
		if r.Tombstone.Of == memory.OfMemory && r.Tombstone.Reason.Bars() {
			gone[r.Tombstone.ID] = true
		}
		return nil
	case r.Version.Retracted():
		gone[r.ID] = true
		return nil
	case s.staysHome(r.Memory):
		return nil
	case s.st == nil:
		s.received[r.ID] = true
		return nil
	}
	state, err := stateOf(s.st, r.ID)
	if err != nil {
		return err
	}
	forgotten, err := s.st.WasForgotten(r.ID)
	if !forgotten && state.Digest != digest {
		s.received[r.ID] = true
	}
	return err
}

package sync

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/record"
)

// merge takes one record into the store, and reports whether the store now accounts for it.
func (s *space) merge(tx *store.Tx, arriving record.Record, digest int64) (bool, error) {
	here, err := localRecord(tx, arriving.ID)
	if err != nil {
		return false, err
	}
	switch {
	case here.removed.Bars():
		return false, s.refuseForgotten(tx, arriving.ID, here)
	case here.removed == memory.Expired, s.staysHome(arriving.Memory), here.row.SharedFile != "":
		return false, nil
	case here.digest == digest:
		return true, nil
	}
	merged := arriving
	if here.ID != "" {
		merged = record.Merge(here.Record, arriving)
	}
	state := record.StateOf(merged)
	if merged.Version.Retracted() {
		return true, s.retract(tx, here, merged, state)
	}
	if here.Memory != nil && here.Version.Life < merged.Version.Life {
		merged, state = state.Advance(withSightingsOf(*merged.Memory, here.Memory))
	}
	screened, stays, err := screen(tx, *merged.Memory)
	if err != nil {
		return false, err
	}
	if !stays {
		return false, s.refuseForgotten(tx, arriving.ID, here)
	}
	// What screening took out is a change like any other, and travels back.
	unscreened := state.Digest
	merged, state = state.Advance(record.Portable(screened))
	if state.Digest != unscreened || state.Digest != digest && showsForgetting(merged.Memory) {
		if err := tx.SetFact(purgeFact, "1"); err != nil {
			return false, err
		}
	}
	if state.Digest != here.digest {
		if err := s.place(tx, here, merged, state, state.Digest == digest); err != nil {
			return false, err
		}
	}
	return true, s.keepLostEdit(tx, here, arriving)
}

// withSightingsOf keeps what was heard here while another machine retracted the memory and brought it back.
func withSightingsOf(returned memory.Memory, here *memory.Memory) *memory.Memory {
	returned.Sightings = memory.UniteSightings(returned.Sightings, here.Sightings)
	returned.LastSeen = memory.Later(returned.LastSeen, here.LastSeen)
	return &returned
}

// screen checks and redacts a memory as an import does, and reports whether it may stay.
func screen(tx *store.Tx, m memory.Memory) (memory.Memory, bool, error) {
	if m.Kind == memory.Command && m.Verified {
		m.Verified = shell.IsCheck(m.Text) // no run can have verified anything else
	}
	if !m.IsEarlierWording() {
		return tx.Screen(m)
	}
	reason, err := tx.Removed(m.SupersededBy)
	if err != nil || reason == memory.Forgotten {
		return m, false, err
	}
	return tx.Screen(m)
}

// refuseForgotten keeps a memory out, and sees that the batch which brought it is rewritten.
func (s *space) refuseForgotten(tx *store.Tx, id string, here local) error {
	if here.Memory != nil {
		if err := s.forgetRow(tx, here.row); err != nil {
			return err
		}
	}
	if err := tx.Bar(id); err != nil {
		return err
	}
	return tx.SetFact(purgeFact, "1")
}

func (s *space) forgetRow(tx *store.Tx, row store.Row) error {
	s.Removed++
	if err := tx.Remove(row, memory.Forgotten); err != nil {
		return err
	}
	return tx.SetFact(scrubFact, "1")
}

// place stores a merged memory. asArrived says that the remote has just this version.
func (s *space) place(tx *store.Tx, here local, merged record.Record, state record.State, asArrived bool) error {
	m := *merged.Memory
	if err := tx.Place(m, here.row); err != nil {
		return err
	}
	if err := keepState(tx, m.ID, state); err != nil {
		return err
	}
	s.received[m.ID] = true
	s.Received = len(s.received)
	if here.Memory != nil && here.Memory.Text != m.Text && showsForgetting(&m) {
		if err := tx.SetFact(scrubFact, "1"); err != nil {
			return err
		}
	}
	hasTwin, err := tx.MayHaveTwin(m.ID)
	if err != nil || hasTwin || !asArrived {
		return err // it stays in the log of changes, and is looked at again when all has arrived
	}
	return tx.DropChange(store.Item{ID: m.ID})
}

// keepLostEdit stores the text that lost, if both machines edited the memory.
func (s *space) keepLostEdit(tx *store.Tx, here local, arriving record.Record) error {
	lost, ok := record.LostEdit(here.Record, arriving)
	if !ok {
		return nil
	}
	known, err := localRecord(tx, lost.ID)
	if err != nil || known.ID != "" {
		return err
	}
	_, err = tx.Import(lost)
	return err
}

// retract removes a memory that another machine found no longer borne out, or joined to its twin.
// If it has changed here without that machine's knowledge it stays, and is sent as having returned.
func (s *space) retract(tx *store.Tx, here local, retraction record.Record, state record.State) error {
	if err := keepState(tx, retraction.ID, state); err != nil {
		return err
	}
	if err := tx.LogChange(store.Item{ID: retraction.ID}); err != nil {
		return err
	}
	v := retraction.Version
	unseen := here.UnseenBy(v)
	if v.Into == "" {
		if here.Memory == nil || unseen.Any {
			return nil
		}
		s.Removed++
		return tx.Delete(here.row)
	}
	twin, found, err := tx.Whole(v.Into)
	if err == nil && !found && twin.ID != "" { // it has been joined to a third
		twin, found, err = tx.Whole(twin.ID)
	}
	switch {
	case err != nil || !found || twin.ID == retraction.ID || unseen.Edit:
		return err
	case here.Memory == nil:
		return tx.Alias(retraction.ID, twin.ID)
	}
	m := twin.Everywhere()
	m.Sightings = memory.UniteSightings(m.Sightings, here.Memory.Sightings)
	m.LastSeen = memory.Later(m.LastSeen, here.Memory.LastSeen)
	if unseen.Pin {
		m.Pinned = here.Memory.Pinned
	}
	if unseen.Status {
		m.Status, m.StaleReason, m.SupersededBy = here.Memory.Status, here.Memory.StaleReason, here.Memory.SupersededBy
	}
	return tx.Join(here.row, m, twin)
}

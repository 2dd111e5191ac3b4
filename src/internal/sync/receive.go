package sync

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
)

// receive takes in the batches that are unread. Another machine may replace one meanwhile, so it then looks again.
func (e *exchange) receive(space string) error {
	for range 3 {
		unread, vanished, err := e.compare(space)
		if err != nil {
			return err
		}
		if err := e.st.DropBatches(false, vanished...); err != nil {
			return err
		}
		complete := true
		for i, name := range unread {
			found, err := e.takeIn(space, name)
			if err != nil {
				return fmt.Errorf("take in %s: %w", name.Full, err)
			}
			complete = complete && found
			e.progress("receiving "+e.Name, i+1, len(unread))
		}
		if complete {
			break
		}
	}
	return nil
}

// compare finds the batches of records that this store has not read, and those it has read that are no longer there.
func (e *exchange) compare(space string) (unread []batch.Name, vanished []store.Batch, err error) {
	names, err := e.list(space, false)
	if err != nil {
		return nil, nil, err
	}
	batches, err := e.st.Batches(space)
	if err != nil {
		return nil, nil, err
	}
	known := map[string]store.Batch{}
	for _, b := range batches {
		known[b.Name] = b
	}
	for _, name := range names {
		_, read := known[name.Full]
		if !read && name.Format == batch.Format {
			unread = append(unread, name)
		}
		delete(known, name.Full)
	}
	return unread, slices.Collect(maps.Values(known)), nil
}

// takeIn unites a batch with the store. After a kill it is read again, which changes nothing.
func (e *exchange) takeIn(space string, name batch.Name) (found bool, err error) {
	records, copies, err := e.fetch(space, name)
	if copies == nil {
		return false, err
	}
	united, err := curate.Unite(e.w, e.Global, records)
	if err != nil {
		return false, err
	}
	if united.Refused != nil {
		e.problem("%s was not all taken in: %v", e.remote.Locate(space, name.Full), united.Refused)
	}
	for _, r := range records {
		if r.Whole() && r.Value.Kind == memory.Summary {
			e.summarised[r.Session] = true
		}
	}
	for _, session := range united.Blanked {
		e.summarised[session] = true
	}
	e.count(united)
	return true, e.saveBatch(space, name.Full, name.Kind, copies)
}

func (e *exchange) saveBatch(space, name string, kind batch.Kind, copies []store.Copy) error {
	return e.st.Write(func(tx *store.Tx) error {
		if kind == batch.Forgets {
			tx.DoubtSkipped()
		}
		if err := tx.SaveBatch(space, name, copies); err != nil {
			return err
		}
		doubtful, err := tx.Doubts(space, name)
		if err != nil || !doubtful && kind != batch.Forgets {
			return err
		}
		return tx.SetFact(purgedFact, "")
	})
}

// fetch gives the records of a batch that may come in, and a copy for each line. It gives neither if the batch cannot be read.
func (e *exchange) fetch(space string, name batch.Name) (records []record.Record, copies []store.Copy, err error) {
	lines, err := e.read(space, name)
	for i, line := range lines {
		r, wrong := decode(line)
		if wrong != nil {
			e.problem("line %d of %s was left out: %v", i+1, e.remote.Locate(space, name.Full), wrong)
			copies = append(copies, store.Copy{Skipped: true})
			continue
		}
		home, err := e.keepsOut(r)
		if err != nil {
			return nil, nil, err
		}
		if !home {
			records = append(records, r)
		}
		copies = append(copies, store.Copy{ID: r.ID, Skipped: home})
	}
	return records, copies, err
}

// keepsOut reports whether a record is excluded here, or has expired.
func (e *exchange) keepsOut(r record.Record) (bool, error) {
	home, err := e.staysHome(r)
	if err != nil || home || e.rules.EpisodeDays == 0 {
		return home, err
	}
	return e.st.Expired(r.Of)
}

func decode(line []byte) (record.Record, error) {
	var r record.Record
	if err := json.Unmarshal(line, &r); err != nil {
		return r, err
	}
	switch {
	case r.Local():
		return r, errors.New("it claims to be from a shared file")
	case r.Sealed().ID != r.ID:
		return r, errors.New("its id does not fit what can be read of it, so it may need a newer carryover")
	}
	return r, r.Check()
}

func (e *exchange) count(united store.United) {
	for _, id := range slices.Concat(united.Added, united.Changed) {
		e.received[id] = true
	}
	for _, id := range united.Removed {
		e.removed[id] = true
		delete(e.received, id)
	}
	e.Received, e.Removed = len(e.received), len(e.removed)
}

// preview counts what a sync would do, in a transaction that is undone.
func (e *exchange) preview(tx *store.Tx, spaces []string) (err error) {
	e.st = tx.Store
	e.Sent, err = e.st.CountUnsent(spaces[0])
	if err != nil {
		return err
	}
	var arriving []record.Record
	for _, space := range spaces {
		old, _, oldErr := e.readOldBatches(space)
		unread, _, err := e.compare(space)
		if err := cmp.Or(oldErr, err); err != nil {
			return err
		}
		arriving = append(arriving, old...)
		for i, name := range unread {
			records, _, err := e.fetch(space, name)
			if err != nil {
				return err
			}
			arriving = append(arriving, records...)
			e.progress("reading "+e.Name, i+1, len(unread))
		}
	}
	united, err := tx.Union(arriving)
	e.count(united)
	return err
}

package sync

import (
	"cmp"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/record"
)

const (
	// A batch is small below both of these.
	smallRecords, smallBytes = batchRecords / 5, 256 << 10
	// A machine joins its own small batches when it has ownSmall. It joins everybody's only
	// at allSmall, which machines that are gone, such as rebuilt containers, come to leave.
	ownSmall, allSmall = 32, 500
)

// purge takes forgotten memories off the remote, and with them every outdated copy, since that may hold an echo.
func (s *space) purge() error {
	batches, err := s.st.ObsoleteBatches(s.id)
	if err != nil {
		return err
	}
	return s.rewrite(batches)
}

// compact keeps the number of batches in step with the number of memories, and not with that of syncs.
func (s *space) compact() error {
	batches, err := s.st.Batches(s.id)
	if err != nil {
		return err
	}
	var own, all []store.Batch
	for _, b := range batches {
		name, _ := batch.ParseName(b.Name)
		if b.Records >= smallRecords || name.Size >= smallBytes {
			continue
		}
		all = append(all, b)
		if name.Writer == s.state.Writer {
			own = append(own, b)
		}
	}
	switch {
	case len(all) >= allSmall:
		return s.rewrite(all)
	case len(own) >= ownSmall:
		return s.rewrite(own)
	}
	return nil
}

// rewrite writes what is still wanted of some batches into new ones of this machine's, and only then deletes them.
// It is the one thing that a machine does to another's files: their writer may never return to do it.
func (s *space) rewrite(batches []store.Batch) error {
	// A name opens with its kind.
	slices.SortFunc(batches, func(a, b store.Batch) int { return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Name, b.Name)) })
	d := &draft{}
	kept := map[store.Copy]bool{}
	var rewritten, unreadable []store.Batch
	for i, b := range batches {
		name, _ := batch.ParseName(b.Name)
		if b.Space != d.space || name.Kind != d.kind {
			if err := s.publish(d); err != nil {
				return err
			}
			d = &draft{space: b.Space, kind: name.Kind}
			clear(kept)
		}
		lines, err := s.read(b.Space, name)
		if err != nil {
			return err
		}
		if lines == nil {
			unreadable = append(unreadable, b)
			continue
		}
		if err := s.carry(b, lines, d, kept); err != nil {
			return err
		}
		rewritten = append(rewritten, b)
		s.progress("rewriting "+s.Name, i+1, len(batches))
	}
	if err := s.publish(d); err != nil {
		return err
	}
	if err := s.delete(rewritten, (*store.Tx).DropRewrittenBatch); err != nil {
		return err
	}
	return s.delete(unreadable, (*store.Tx).DropBatch)
}

// carry adds a batch's wanted lines to a draft, byte for byte, so that what only a newer carryover understands survives.
func (s *space) carry(b store.Batch, lines [][]byte, d *draft, kept map[store.Copy]bool) error {
	copies, err := s.st.WantedCopies(s.id, b)
	if err != nil {
		return err
	}
	wanted := map[store.Item]store.Copy{}
	for _, c := range copies {
		wanted[c.Item] = c
	}
	for _, line := range lines {
		var r record.Record
		if json.Unmarshal(line, &r) != nil {
			continue
		}
		c, ok := wanted[itemOf(r)]
		if !ok || kept[c] {
			continue
		}
		kept[c] = true
		// A batch holds an item once.
		if d.full() || slices.ContainsFunc(d.copies, func(other store.Copy) bool { return other.Item == c.Item }) {
			if err := s.publish(d); err != nil {
				return err
			}
		}
		d.add(line, c)
	}
	return nil
}

func (s *space) delete(batches []store.Batch, drop func(*store.Tx, store.Batch) error) error {
	for _, b := range batches {
		if err := s.remote.Delete(b.Space, b.Name); err != nil {
			return err
		}
		if err := s.st.Write(func(tx *store.Tx) error { return drop(tx, b) }); err != nil {
			return err
		}
	}
	return nil
}

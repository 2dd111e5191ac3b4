package sync

import (
	"slices"
	"strconv"

	"carryover/src/internal/project"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
)

const (
	// A batch is small below both of these.
	smallRecords, smallBytes = batchRecords / 5, 256 << 10
	// A machine joins its own small batches when it has ownSmall. It joins everybody's only
	// at allSmall, which machines that are gone, such as rebuilt containers, come to leave.
	ownSmall, allSmall = 32, 500
)

// watchLeftSpaces has purge look into this machine's batches that turn up where none of its projects syncs any more.
// A carrier may leave a second copy of one there at any time, and no other machine need know of the space.
func (e *exchange) watchLeftSpaces(current []string) error {
	known, err := e.st.Spaces()
	if err != nil {
		return err
	}
	for _, space := range known {
		syncsIt := func(p project.Project) bool { return slices.Contains(e.w.Registry.Keys(p), space) }
		if slices.Contains(current, space) || slices.ContainsFunc(e.w.Registry.All(), syncsIt) {
			continue
		}
		unread, _, err := e.compare(space)
		for _, name := range unread {
			if err == nil && name.Writer == e.state.Writer {
				err = e.saveBatch(space, name.Full, batch.Memories, []store.Copy{{}})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// purge takes off the remote what has been erased here for good: forgotten words, secrets, and early revisions of a turn.
func (e *exchange) purge() error {
	deleted, err := e.st.DeletedRecords()
	if err != nil {
		return err
	}
	mark := strconv.FormatInt(deleted, 10)
	purged, err := e.st.Fact(purgedFact)
	if err != nil || purged == mark {
		return err
	}
	doubtful, err := e.st.DoubtfulBatches()
	if err != nil {
		return err
	}
	for i, b := range doubtful {
		read, err := e.purgeBatch(b)
		if err != nil {
			return err
		}
		if !read { // the next sync tries again, or notices that it has gone
			mark = ""
		}
		e.progress("rewriting "+e.Name, i+1, len(doubtful))
	}
	return e.st.SetFact(purgedFact, mark)
}

func (e *exchange) purgeBatch(b store.Batch) (read bool, err error) {
	name, _ := batch.ParseName(b.Name)
	wanted, total, err := e.wantedOf(b.Space, name)
	switch {
	case err != nil || total == 0:
		return false, err
	case len(wanted.lines) == total: // what is missing here has only expired, or is excluded
		return true, e.saveBatch(b.Space, b.Name, batch.Memories, wanted.copies)
	}
	return true, e.rewrite(b.Space, []store.Batch{b})
}

// compact keeps the number of batches in step with the number of memories, and not with that of syncs.
func (e *exchange) compact(space string) error {
	batches, err := e.st.Batches(space)
	if err != nil {
		return err
	}
	var own, all []store.Batch
	for _, b := range batches {
		name, _ := batch.ParseName(b.Name)
		if name.Format != batch.Format || b.Records >= smallRecords || name.Size >= smallBytes {
			continue
		}
		all = append(all, b)
		if name.Writer == e.state.Writer {
			own = append(own, b)
		}
	}
	switch {
	case len(all) >= allSmall:
		return e.rewrite(space, all)
	case len(own) >= ownSmall:
		return e.rewrite(space, own)
	}
	return nil
}

// rewrite writes what is still wanted of some batches into new ones of this machine's, and only then deletes them.
// It is the one thing that a machine does to another's files: their writer may never return to do it.
func (e *exchange) rewrite(space string, batches []store.Batch) error {
	p := packer{exchange: e, space: space}
	carried := map[string]bool{}
	var rewritten []store.Batch
	for _, b := range batches {
		name, _ := batch.ParseName(b.Name)
		wanted, total, err := e.wantedOf(space, name)
		if err != nil {
			return err
		}
		if total > 0 {
			rewritten = append(rewritten, b)
		}
		for i, line := range wanted.lines {
			if carried[string(line)] {
				continue
			}
			carried[string(line)] = true
			if err := p.addLine(name.Kind == batch.Forgets, line, wanted.copies[i]); err != nil {
				return err
			}
		}
	}
	if err := p.flush(); err != nil {
		return err
	}
	for _, b := range rewritten {
		if err := e.remote.Delete(space, b.Name); err != nil {
			return err
		}
		if err := e.st.DropBatches(true, b); err != nil {
			return err
		}
	}
	return nil
}

// wantedOf gives the lines of a batch that are not outdated, byte for byte, so that what only a newer carryover understands survives.
// total is the number of all its lines, and 0 if it cannot be read.
func (e *exchange) wantedOf(space string, name batch.Name) (wanted draft, total int, err error) {
	lines, err := e.read(space, name)
	for _, line := range lines {
		c := store.Copy{Skipped: true}
		r, wrong := decode(line)
		if wrong == nil {
			held, err := e.st.Holds(r.ID)
			outdated := false
			if err == nil && !held {
				outdated, err = e.st.Outdated(r)
			}
			if err != nil {
				return draft{}, 0, err
			}
			if outdated {
				continue
			}
			c = store.Copy{ID: r.ID, Skipped: !held}
		}
		wanted.lines = append(wanted.lines, line)
		wanted.copies = append(wanted.copies, c)
	}
	return wanted, len(lines), err
}

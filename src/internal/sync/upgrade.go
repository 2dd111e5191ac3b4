package sync

import (
	"errors"
	"maps"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
)

// oldLine is a line of a batch of format 1: a tombstone, a version of a memory, or with neither its retraction.
type oldLine struct {
	ID        string            `json:"id"`
	Version   oldVersion        `json:"version"`
	Memory    *memory.Memory    `json:"memory"`
	Tombstone *memory.Tombstone `json:"tombstone"`

	// known says that this store had read it before it was migrated.
	known bool
}

// oldVersion counts the changes of a memory.
type oldVersion struct {
	// Life went up when the memory was retracted, and when it returned.
	Life    int `json:"life"`
	Changes int `json:"changes"`
	// Parts has, for each part of the memory, how often it changed and when.
	Parts [6][2]int64 `json:"parts"`
}

// replaces reports whether a version was written in knowledge of another.
func (v oldVersion) replaces(other oldVersion) bool {
	if v.Life != other.Life {
		return v.Life > other.Life
	}
	for i := range v.Parts {
		if slices.Compare(v.Parts[i][:], other.Parts[i][:]) < 0 {
			return false
		}
	}
	return v.Parts != other.Parts && v.Changes >= other.Changes
}

// upgrade replaces a space's batches of format 1 by batches of records, which are then read like any other.
func (e *exchange) upgrade(space string) error {
	records, old, err := e.readOldBatches(space)
	if err != nil || len(old) == 0 {
		return err
	}
	p := packer{exchange: e, space: space, unread: true}
	for _, r := range records {
		if err := p.add(r); err != nil {
			return err
		}
	}
	if err := p.flush(); err != nil {
		return err
	}
	if err := e.send(space); err != nil { // this store's own account of what it had read
		return err
	}
	for _, name := range old {
		if err := e.remote.Delete(space, name.Full); err != nil {
			return err
		}
	}
	return nil
}

// readOldBatches converts the batches of format 1 that can be read, and names them.
func (e *exchange) readOldBatches(space string) (records []record.Record, read []batch.Name, err error) {
	names, err := e.list(space, false)
	if err != nil {
		return nil, nil, err
	}
	known, err := e.st.Batches(space)
	if err != nil {
		return nil, nil, err
	}
	versions := map[string][]oldLine{}
	var tombstones []memory.Tombstone
	for _, name := range slices.DeleteFunc(names, func(name batch.Name) bool { return name.Format == batch.Format }) {
		lines, err := e.read(space, name)
		if err != nil {
			return nil, nil, err
		}
		if lines != nil {
			read = append(read, name)
		}
		wasRead := slices.ContainsFunc(known, func(b store.Batch) bool { return b.Name == name.Full })
		for i, text := range lines {
			line, wrong := decodeOld(text)
			line.known = wasRead
			switch {
			case wrong != nil:
				e.problem("line %d of %s was left out: %v", i+1, e.remote.Locate(space, name.Full), wrong)
			case line.Tombstone != nil:
				tombstones = append(tombstones, *line.Tombstone)
			default:
				versions[line.ID] = append(versions[line.ID], line)
			}
		}
	}
	records, lives := record.OfTombstones(tombstones)
	for _, id := range slices.Sorted(maps.Keys(versions)) {
		converted, err := e.convert(versions[id], lives)
		if err != nil {
			return nil, nil, err
		}
		records = append(records, converted...)
	}
	return records, read, nil
}

func decodeOld(text []byte) (line oldLine, err error) {
	if err := json.Unmarshal(text, &line); err != nil {
		return line, err
	}
	switch {
	case line.Tombstone != nil:
		return line, line.Tombstone.Check()
	case line.Memory == nil:
		return line, nil
	}
	*line.Memory, err = store.Admit(*line.Memory)
	if err != nil {
		return line, err
	}
	return line, record.OfMemory(*line.Memory, 0)[0].Check()
}

// convert gives the records of those versions of a memory that no other replaces.
func (e *exchange) convert(versions []oldLine, lives record.Lives) (records []record.Record, err error) {
	_, err = e.st.Get(versions[0].ID)
	stored := err == nil
	if !stored && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	for _, line := range versions {
		replaced := slices.ContainsFunc(versions, func(other oldLine) bool { return other.Version.replaces(line.Version) })
		if line.Memory == nil || replaced {
			continue
		}
		converted := record.OfMemory(*line.Memory, lives.Of(*line.Memory))
		if !line.known || !stored {
			records = append(records, converted...)
		}
		records = append(records, line.undoings(converted)...)
	}
	return records, nil
}

// The places of two parts in a version.
const statusPart, pinPart = 4, 5

// undoings says that a pin or a status was taken back, which a machine that is behind would otherwise bring again.
func (line oldLine) undoings(converted []record.Record) (sets []record.Record) {
	var undone []record.Field
	if line.Version.Parts[pinPart][0] > 0 && !line.Memory.Pinned {
		undone = append(undone, record.Pinned)
	}
	if line.Version.Parts[statusPart][0] > 0 && line.Memory.Status == memory.Active {
		undone = append(undone, record.Status, record.Dismissed)
	}
	for _, field := range undone {
		set := record.Fold(converted[:1]).Set(field, *line.Memory, field != record.Status)
		set.Life, set.Rank = converted[0].Life, 0
		sets = append(sets, set.Sealed())
	}
	return sets
}

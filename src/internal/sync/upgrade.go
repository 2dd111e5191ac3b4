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
	Version   record.OldVersion `json:"version"`
	Memory    *memory.Memory    `json:"memory"`
	Tombstone *memory.Tombstone `json:"tombstone"`

	// known says that this store had read it before it was migrated.
	known bool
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
		replaced := slices.ContainsFunc(versions, func(other oldLine) bool { return other.Version.Replaces(line.Version) })
		if line.Memory == nil || replaced {
			continue
		}
		converted := record.OfMemory(*line.Memory, lives.Of(*line.Memory))
		if !line.known || !stored {
			records = append(records, converted...)
		}
		records = append(records, line.Version.Undoings(*line.Memory, converted[0])...)
		records = append(records, line.laterEdit(versions, converted[0].Life)...)
	}
	return records, nil
}

// laterEdit says that a line's wording replaces those of earlier versions, which a machine that is behind would bring as rivals.
func (line oldLine) laterEdit(versions []oldLine, life int) []record.Record {
	var earlier []record.Record
	for _, other := range versions {
		if other.Memory != nil && other.Memory.Edited && other.Memory.Text != line.Memory.Text && line.Version.Replaces(other.Version) {
			earlier = append(earlier, record.OfMemory(*other.Memory, life)...)
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	set := record.Fold(earlier).Set(record.Text, *line.Memory, true)
	set.Life, set.Rank = life, 0
	return []record.Record{set.Sealed()}
}

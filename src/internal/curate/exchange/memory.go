package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

// Memory is a memory as it is exported.
type Memory struct {
	memory.Memory
	// Records are its history. Formats 1 and 2 have none, and other programs need write none.
	Records []record.Record `json:"records,omitempty"`
	// Changed says that the line is not as it was exported, so that its fields count and its Records do not.
	Changed bool `json:"-"`
}

// asExported is a memory with the sightings that its line shows.
func asExported(m memory.Memory) memory.Memory {
	m.Sightings = memory.FoldSightings(m.Sightings, maxSightings)
	if len(m.Sightings) == 1 && m.Sightings[0] == m.OwnSighting() {
		m.Sightings = nil
	}
	return m
}

func checkRecords(records []record.Record) error {
	for i, r := range records {
		err := r.Check()
		if r.Type == record.Forget {
			err = errors.New(`a forget belongs among the "tombstones"`)
		}
		if err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
	}
	return nil
}

// departsFromRecords reports whether one of the records was changed, or they amount to another memory than the fields tell.
func (m Memory) departsFromRecords() bool {
	if len(m.Records) == 0 {
		return false
	}
	tampered := slices.ContainsFunc(m.Records, func(r record.Record) bool { return r.Sealed().ID != r.ID })
	return tampered || !bytes.Equal(storedFields(m.Memory), storedFields(record.Fold(m.Records).Memory))
}

// storedFields spells out the fields that hold on every machine.
func storedFields(m memory.Memory) []byte {
	m = asExported(m.Everywhere())
	m.Global, m.Project, m.Guards, m.SharedAs = false, "", nil, ""
	m.Files = append([]string{}, m.Files...)
	m.LastSeen, m.UpdatedAt = m.LastSeen.UTC(), m.UpdatedAt.UTC()
	fields, _ := json.Marshal(m) // it fails only for a year past 9999, which cannot be read
	return fields
}

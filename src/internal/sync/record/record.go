// Package record says what machines exchange about one memory, and how two accounts of it become one.
package record

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// Record is one line of a batch: a memory, the news that one was retracted, or a tombstone.
type Record struct {
	ID      string         `json:"id,omitempty"`
	Version Version        `json:"version,omitzero"`
	Memory  *memory.Memory `json:"memory,omitempty"`

	Tombstone *memory.Tombstone `json:"tombstone,omitempty"`
}

// Version orders the accounts of a memory by counting changes, so that no clock needs to be right.
type Version struct {
	// Life goes up when the memory is retracted and when it returns, so it is odd while the memory is gone.
	Life int `json:"life,omitempty"`
	// Into is the memory that a retracted one became a part of.
	Into string `json:"into,omitempty"`
	// Changes counts changes of any kind, and Edits those that the user made to the text.
	Changes int `json:"changes"`
	Edits   int `json:"edits,omitempty"`
	// Wordings are hashes of the edited texts that this version knows of, in order.
	Wordings []int64 `json:"wordings,omitempty"`
	// Parts has a stamp for each part of the memory that changes by itself.
	Parts [partCount]Stamp `json:"parts"`
}

// Stamp is how often a part has changed, and when it last did, in milliseconds. The time only breaks ties.
type Stamp [2]int64

// Retracted reports whether the memory is gone, though not by the user's wish.
func (v Version) Retracted() bool { return v.Life%2 == 1 }

// maxCount leaves room to count on without overflow.
const maxCount = 1 << 30

// Check says what is wrong with a record from elsewhere, or nil.
func (r Record) Check() error {
	if r.Tombstone != nil {
		return r.Tombstone.Check()
	}
	counts := []int64{int64(r.Version.Life), int64(r.Version.Changes), int64(r.Version.Edits)}
	for _, stamp := range r.Version.Parts {
		counts = append(counts, stamp[0])
	}
	switch {
	case slices.Min(counts) < 0 || slices.Max(counts) > maxCount:
		return errors.New("its version is out of range")
	case r.ID == "" || len(r.ID) > memory.MaxIDLength || len(r.Version.Into) > memory.MaxIDLength:
		return errors.New("it has no usable id")
	case r.Version.Retracted() && r.Memory == nil:
		return nil
	case r.Version.Retracted() || r.Memory == nil || r.Memory.ID != r.ID:
		return errors.New("its memory does not fit its id and version")
	}
	m := r.Memory
	switch {
	case !slices.Contains(memory.Kinds, m.Kind), !slices.Contains(memory.Statuses, m.Status), !slices.Contains(memory.Sources, m.Source):
		return errors.New("its kind, status or source is unknown, so it may need a newer carryover")
	case m.SharedFile != "":
		return errors.New("it claims to be from a shared file")
	}
	return nil
}

// Digest is equal for records that are the same.
func (r Record) Digest() int64 { return hash(r) }

func hash(v any) int64 {
	content, _ := json.Marshal(v) // it fails only for a year past 9999, which neither JSON nor the store can give
	sum := sha256.Sum256(content)
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// Portable is a memory as it travels: without what is true of this machine only, or is derived from its sightings.
func Portable(m memory.Memory) *memory.Memory {
	m = m.Everywhere()
	m.Count, m.Sessions = 0, 0
	m.Global, m.Project, m.Guards = false, "", nil
	m.Sightings = memory.UniteSightings(m.Sightings)
	if len(m.Files) == 0 {
		m.Files = nil
	}
	return &m
}

package record

import (
	"slices"

	"carryover/src/internal/memory"
)

// OldVersion counts the changes of a memory that format 2 synced.
type OldVersion struct {
	// Life went up when the memory was retracted, and when it returned.
	Life    int `json:"life"`
	Changes int `json:"changes"`
	// Parts has, for each part of the memory, how often it changed and when.
	Parts [6][2]int64 `json:"parts"`
}

// Replaces reports whether a version was written in knowledge of another.
func (v OldVersion) Replaces(other OldVersion) bool {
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

// Undoings say that a pin or a status of m was taken back, which a machine that is behind would otherwise bring again.
func (v OldVersion) Undoings(m memory.Memory, said Record) (sets []Record) {
	const statusPart, pinPart = 4, 5
	var undone []Field
	if v.Parts[pinPart][0] > 0 && !m.Pinned {
		undone = append(undone, Pinned)
	}
	if v.Parts[statusPart][0] > 0 && m.Status == memory.Active {
		undone = append(undone, Status, Dismissed)
	}
	for _, field := range undone {
		set := Fold([]Record{said}).Set(field, m, field != Status)
		set.Life, set.Rank = said.Life, 0
		sets = append(sets, set.Sealed())
	}
	return sets
}

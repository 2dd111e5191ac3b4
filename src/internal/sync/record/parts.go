package record

import (
	"time"

	"carryover/src/internal/memory"
)

// The parts of a memory that change by themselves, so that a pin on one machine does not undo an edit on another.
// Their order is part of the format.
const (
	// otherPart is every field that is in no part below and that Merge does not unite. A new field needs nothing here.
	otherPart = iota
	textPart
	kindPart
	filesPart
	statusPart
	pinPart
	partCount
)

// copyPart copies one part. The other part overwrites all the rest, so it has to come first.
func copyPart(part int, to, from *memory.Memory) {
	switch part {
	case otherPart:
		*to = *from
	case textPart:
		to.Text, to.Source, to.Verified, to.Rules = from.Text, from.Source, from.Verified, from.Rules
	case kindPart:
		to.Kind = from.Kind
	case filesPart:
		to.Files = from.Files
	case statusPart:
		to.Status, to.StaleReason, to.SupersededBy = from.Status, from.StaleReason, from.SupersededBy
	case pinPart:
		to.Pinned = from.Pinned
	}
}

// partSum is a hash of one part of a memory.
func partSum(part int, m *memory.Memory) uint32 {
	var only memory.Memory
	copyPart(part, &only, m)
	if part == otherPart {
		for named := textPart; named < partCount; named++ {
			copyPart(named, &only, &memory.Memory{})
		}
		only.Sightings, only.Edited = nil, false
		only.LastSeen, only.UpdatedAt = time.Time{}, time.Time{}
	}
	return uint32(hash(&only))
}

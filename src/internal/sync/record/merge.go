package record

import (
	"cmp"
	"slices"

	"carryover/src/internal/memory"
)

// Merge makes one record of two accounts of a memory. It is commutative, associative and idempotent,
// because each field is either united or the greatest in an order that depends on the records alone.
func Merge(a, b Record) Record {
	if a.Version.Life > b.Version.Life {
		return a
	}
	if a.Version.Life < b.Version.Life {
		return b
	}
	merged := Record{ID: a.ID, Version: Version{
		Life:     a.Version.Life,
		Into:     max(a.Version.Into, b.Version.Into),
		Changes:  max(a.Version.Changes, b.Version.Changes),
		Edits:    max(a.Version.Edits, b.Version.Edits),
		Wordings: unite(a.Version.Wordings, b.Version.Wordings),
	}}
	var m memory.Memory
	for part := range partCount {
		newer := a
		if comparePart(part, a, b) < 0 {
			newer = b
		}
		merged.Version.Parts[part] = newer.Version.Parts[part]
		if newer.Memory != nil {
			copyPart(part, &m, newer.Memory)
		}
	}
	if merged.Version.Retracted() {
		return merged
	}
	m.Edited = a.Memory.Edited || b.Memory.Edited
	m.LastSeen = memory.Later(a.Memory.LastSeen, b.Memory.LastSeen)
	m.UpdatedAt = memory.Later(a.Memory.UpdatedAt, b.Memory.UpdatedAt)
	m.Sightings = memory.UniteSightings(a.Memory.Sightings, b.Memory.Sightings)
	merged.Memory = &m
	return merged
}

// comparePart orders two accounts of a part. A text that the user wrote beats one that was rewritten by learning.
func comparePart(part int, a, b Record) int {
	if part == textPart && a.Version.Edits != b.Version.Edits {
		return cmp.Compare(a.Version.Edits, b.Version.Edits)
	}
	order := slices.Compare(a.Version.Parts[part][:], b.Version.Parts[part][:])
	if order != 0 || a.Memory == nil {
		return order
	}
	return cmp.Compare(partSum(part, a.Memory), partSum(part, b.Memory))
}

// LostEdit finds an edit that merging a and b would overwrite unseen, and makes it a memory that the other supersedes.
func LostEdit(a, b Record) (memory.Memory, bool) {
	if cmp.Or(cmp.Compare(a.Version.Life, b.Version.Life), comparePartIfAlive(a, b)) > 0 {
		a, b = b, a
	}
	if b.Memory == nil || !a.hasEditUnknownTo(b.Version) || a.Memory.Text == b.Memory.Text {
		return memory.Memory{}, false
	}
	return a.Memory.EarlierWording(), true
}

func comparePartIfAlive(a, b Record) int {
	if a.Memory == nil || b.Memory == nil {
		return 0
	}
	return comparePart(textPart, a, b)
}

func (r Record) hasEditUnknownTo(other Version) bool {
	return r.Memory != nil && r.Version.Edits > 0 && !slices.Contains(other.Wordings, hash(r.Memory.Text))
}

// Unseen says which changes of a memory were made without the knowledge of another version.
type Unseen struct{ Any, Edit, Status, Pin bool }

// UnseenBy compares the counts of r with those of another version.
func (r Record) UnseenBy(other Version) Unseen {
	u := Unseen{
		Edit:   r.hasEditUnknownTo(other),
		Status: r.Version.Parts[statusPart][0] > other.Parts[statusPart][0],
		Pin:    r.Version.Parts[pinPart][0] > other.Parts[pinPart][0],
	}
	u.Any = u.Edit || u.Status || u.Pin || r.Version.Changes > other.Changes
	return u
}

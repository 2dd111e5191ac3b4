package record

import (
	"slices"

	"carryover/src/internal/memory"
)

// State is what a machine keeps of a record: enough to tell later what has changed, and none of its text.
type State struct {
	Version Version           `json:"version"`
	Digest  int64             `json:"digest"`
	Sums    [partCount]uint32 `json:"sums"`
	Wording int64             `json:"wording"`
}

// StateOf is the state to keep of a record.
func StateOf(r Record) State {
	s := State{Version: r.Version, Digest: r.Digest()}
	if r.Memory == nil {
		return s
	}
	for part := range partCount {
		s.Sums[part] = partSum(part, r.Memory)
	}
	s.Wording = hash(r.Memory.Text)
	return s
}

// Advance is the record of a Portable memory as it is now, and the state to keep of that.
// If the memory has changed, the record is newer than the one of s, which is zero for a memory that is new here.
func (s State) Advance(m *memory.Memory) (Record, State) {
	r := Record{ID: m.ID, Version: s.Version, Memory: m}
	isNew := s.Version.Changes == 0
	if !isNew && r.Digest() == s.Digest {
		return r, s
	}
	if isNew {
		// To be active and not pinned is no change, so a second reading of a transcript undoes nothing.
		usual := &memory.Memory{Status: memory.Active}
		s.Sums[statusPart], s.Sums[pinPart] = partSum(statusPart, usual), partSum(pinPart, usual)
	}
	steps := int64(1)
	if isNew && m.Edited {
		steps = 2 // it was made, and then changed
	}
	now := StateOf(r)
	v := &r.Version
	v.Changes++
	if v.Retracted() {
		v.Life++
		v.Into = ""
	}
	for part := range partCount {
		if now.Sums[part] != s.Sums[part] {
			v.Parts[part] = Stamp{v.Parts[part][0] + steps, m.UpdatedAt.UnixMilli()}
		}
	}
	if m.Edited && now.Wording != s.Wording {
		v.Edits++
		v.Wordings = unite(v.Wordings, []int64{now.Wording})
	}
	now.Version, now.Digest = r.Version, r.Digest()
	return r, now
}

// Retract is the record of a memory that is no longer here. into, if it is set, is the one that it became a part of.
func (s State) Retract(id, into string) Record {
	v := s.Version
	if !v.Retracted() {
		v.Life++
		v.Into = into
	}
	return Record{ID: id, Version: v}
}

func unite(a, b []int64) []int64 {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

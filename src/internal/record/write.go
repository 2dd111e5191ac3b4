package record

import (
	"slices"

	"carryover/src/internal/memory"
)

// The functions of this file give records that the store has yet to give a life and to seal, but for OfMemory and OfTombstone.

// Say is the record of a statement on one of its occasions.
func Say(m memory.Memory, key string, occasion memory.Sighting) Record {
	value := only(m, stated...)
	value.ID, value.UpdatedAt = m.ID, m.UpdatedAt
	// The rank starts from the statement's own date, so that the reading which got furthest into a transcript is the fullest.
	r := Record{Type: Said, Of: m.ID, Key: key, Session: occasion.SessionID, Rank: max(0, m.UpdatedAt.Unix()), Value: &value}
	if occasion != value.OwnSighting() {
		r.Occasion = &occasion
	}
	return r
}

// Repeat is the record of a further occasion of a memory. It has the statement too, which so outlives its first session.
func Repeat(m memory.Memory, key string, occasion memory.Sighting) Record {
	m.CreatedAt, m.LastSeen, m.UpdatedAt = occasion.At, occasion.At, occasion.At
	m.SessionID, m.Machine = occasion.SessionID, ""
	if m.Evidence.MessageID != occasion.MessageID {
		m.Evidence = memory.Evidence{MessageID: occasion.MessageID, Quote: occasion.Quote}
	}
	r := Say(m, key, occasion)
	r.Again = true
	return r
}

// Alias is the record that makes an id lead to the memory with the id target.
func Alias(id, target string) Record {
	return Record{Type: Set, Of: id, Key: target, Field: Name, Value: &memory.Memory{}}
}

// Set is the record that gives a field the value which it has in m, in place of all that it has had.
func (v View) Set(f Field, m memory.Memory, byUser bool) Record {
	value := only(m, f)
	r := Record{Type: Set, Of: v.ID, Key: v.Key, Field: f, ByUser: byUser, Value: &value, Rank: 1}
	if r.Whole() {
		value = only(m, stated...)
		value.ID = v.ID
	}
	value.UpdatedAt = m.UpdatedAt
	switch {
	case f == Origin, f == Text && m.Kind.History(), !byUser && (f == Text || f == Cues):
		r.Session = m.SessionID
	case r.Whole(): // the user's words are no session's
		value.SessionID, value.Evidence, value.LastSeen = "", memory.Evidence{}, m.CreatedAt.UTC()
	}
	for _, head := range v.heads(f) {
		r.Replaces = append(r.Replaces, head.Version())
		r.Rank = max(r.Rank, head.Rank+1)
	}
	return r
}

// Change is the records that make the memory into m.
func (v View) Change(m memory.Memory, byUser bool) (sets []Record) {
	before, after := v.Undismissed(), m
	if m.Status == memory.Dismissed {
		Status.copy(&after, before)
	}
	for _, f := range Changed(before, after) {
		sets = append(sets, v.Set(f, after, byUser))
	}
	if (m.Status == memory.Dismissed) != (v.Status == memory.Dismissed) {
		sets = append(sets, v.Set(Dismissed, m, byUser))
	}
	return sets
}

// Revise is the records for a memory whose source has been read again, and now gives m. What was said is put right,
// so every field that somebody has set stays as they set it. If m has sightings, they are all that it has.
func (v View) Revise(m memory.Memory) []Record {
	statement, rest := *v.base.Value, m
	statement.ID, statement.UpdatedAt = v.base.Of, m.UpdatedAt
	revised := false
	for _, f := range Changed(v.Memory, m) {
		if slices.Contains(stated, f) && (f != Verified || len(v.heads(f)) == 0) {
			f.copy(&statement, m)
			f.copy(&rest, v.Memory)
			revised = true
		}
	}
	records := v.Change(rest, false)
	occasions := m.Sightings
	if occasions == nil {
		occasions = v.Sightings
	}
	main := v.base.Sighting()
	if m.Sightings == nil && v.base.Occasion == nil {
		main = statement.OwnSighting()
	} else {
		main = occasions[max(0, indexOf(occasions, main.Source))]
	}
	if main.Source != v.base.Sighting().Source { // it takes the place of that occasion's own record
		statement.CreatedAt = v.CreatedAt
	}
	stays := map[string]bool{}
	for _, occasion := range occasions {
		stays[occasion.Source] = true
	}
	for _, said := range v.Saids() {
		if !stays[said.Sighting().Source] {
			records = append(records, said.Withdrawn())
		}
	}
	if revised || main != v.base.Sighting() {
		records = append(records, Say(statement, v.Key, main))
	}
	known := map[memory.Sighting]bool{}
	for _, occasion := range v.Sightings {
		known[occasion] = true
	}
	for _, occasion := range occasions {
		if !known[occasion] && occasion.Source != main.Source {
			records = append(records, Repeat(statement, v.Key, occasion))
		}
	}
	return records
}

func indexOf(sightings []memory.Sighting, source string) int {
	return slices.IndexFunc(sightings, func(s memory.Sighting) bool { return s.Source == source })
}

// State is the records of a memory that has no history yet.
func State(m memory.Memory, key string) []Record {
	m = m.Everywhere()
	m.Global = false
	occasions := m.Occasions()
	main := occasions[max(0, indexOf(occasions, m.ID))]
	records := []Record{Say(m, key, main)}
	for _, occasion := range occasions {
		if occasion != main {
			records = append(records, within(m, Repeat(m, key, occasion)))
		}
	}
	untouched := m.Status == memory.Active && m.StaleReason == "" && m.SupersededBy == "" && !m.Adopted()
	if untouched {
		return records
	}
	v := Fold(records[:1])
	var sets []Record
	if m.Edited && m.SharedFile == "" { // an edit beats an untouched copy
		sets = append(sets, v.Set(Text, m, true), v.Set(Kind, m, true), v.Set(Files, m, true))
	}
	if m.Status == memory.Dismissed && m.SupersededBy != "" {
		sets = append(sets, v.Set(Status, memory.Memory{Status: memory.Superseded, SupersededBy: m.SupersededBy}, false))
	}
	for _, r := range append(sets, v.Change(m, true)...) {
		r.ByUser = r.Field != Status // nothing tells who ended it
		r.Rank = 0                   // any set that was made by hand knows more
		records = append(records, r)
	}
	return records
}

// within keeps a repetition from changing the dates that a memory came with.
func within(m memory.Memory, r Record) Record {
	occasion := r.Sighting()
	r.Occasion = &occasion
	r.Value.CreatedAt = memory.Later(occasion.At, m.CreatedAt.UTC())
	if occasion.At.After(m.LastSeen) || occasion.At.After(m.UpdatedAt) {
		r.Value.LastSeen, r.Value.UpdatedAt = m.LastSeen, m.UpdatedAt
	}
	return r
}

// OfMemory converts an admitted memory that comes without its history: from another program, or from formats 1 and 2.
// Every machine gets the same records. Their life is 0, unless the memory was brought back after it had been forgotten.
func OfMemory(m memory.Memory, life int) []Record {
	records := State(m, "")
	for i, r := range records {
		r.Life = life
		records[i] = r.Sealed()
	}
	return records
}

// OfTombstone is the record of a tombstone that holds on every machine.
func OfTombstone(t memory.Tombstone) Record {
	t.At = t.At.UTC()
	return Record{Type: Forget, Tombstone: &t}.Sealed()
}

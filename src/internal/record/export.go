package record

import (
	"carryover/src/internal/memory"
)

// Lives has the last tombstone of each memory and session that an export or a remote of format 2 names.
type Lives map[memory.Subject]map[string]memory.Tombstone

// OfTombstones converts the tombstones that come with some memories.
func OfTombstones(all []memory.Tombstone) (forgets []Record, lives Lives) {
	lives = Lives{memory.OfMemory: {}, memory.OfSession: {}}
	for _, t := range all {
		if t.Reason != memory.Restored {
			forgets = append(forgets, OfTombstone(t))
		}
		last := lives[t.Of]
		if last != nil && !t.At.Before(last[t.ID].At) {
			last[t.ID] = t
		}
	}
	return forgets, lives
}

// Of is the life of a memory that comes with none: 1 if it was brought back, or saved in a session that had been forgotten.
func (l Lives) Of(m memory.Memory) int {
	session, forgotten := l[memory.OfSession][m.SessionID]
	if l[memory.OfMemory][m.ID].Reason == memory.Restored || forgotten && m.CreatedAt.After(session.At) && m.Saved() {
		return 1
	}
	return 0
}

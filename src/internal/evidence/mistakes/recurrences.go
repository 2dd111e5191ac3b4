package mistakes

import (
	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// Occasions lists the times that each mistake was made, by the id that its pitfall has or would have.
// They stand even if the mistake was cured each time, so that no pitfall is left of it.
func Occasions(failed []memory.Observation) map[string][]memory.Sighting {
	made := map[string][]memory.Sighting{}
	for _, o := range failed {
		one := occasion{Observation: o}
		if json.Unmarshal([]byte(o.Detail), &one.detail) != nil { // redaction may have broken it
			continue
		}
		id := one.pitfallID()
		made[id] = append(made[id], memory.Sighting{Source: o.ID, SessionID: o.SessionID, MessageID: o.MessageID, At: o.At})
	}
	return made
}

package memory

import "time"

// Observation is something seen in one turn that becomes a memory only if
// other sessions repeat it. Observations stay on their machine.
type Observation struct {
	ID string
	// Kind says which signal it is for, and Topic groups it with its like.
	Kind, Topic string

	SessionID, TurnID, MessageID string
	At                           time.Time
	Text, Detail                 string
}

package memory

import (
	"errors"
	"slices"
	"time"
)

// Tombstone records that something was removed. It holds none of its text.
type Tombstone struct {
	Of     Subject   `json:"of"`
	ID     string    `json:"id"`
	Reason Reason    `json:"reason"`
	At     time.Time `json:"at"`
	// Life is the highest life of the records that it erases. What is brought back on purpose has a higher one.
	Life int `json:"life,omitempty"`
}

// Subject says what a tombstone's id names.
type Subject string

// The subjects of a tombstone.
const (
	// OfMemory names a memory, or the source of one of its sightings.
	OfMemory Subject = "memory"
	// OfSession names a session from which nothing more is learned.
	OfSession Subject = "session"
	// OfMessage names a message that a forgotten memory came from.
	OfMessage Subject = "message"
	// OfWords names a session and the fingerprint of words that are kept out of its history.
	OfWords Subject = "words"
)

// Reason says why something was removed.
type Reason string

// The reasons for a removal.
const (
	// Forgotten is the user's wish, and holds on every machine.
	Forgotten Reason = "forgotten"
	// Corrected words were edited out of a memory, in format 2.
	Corrected Reason = "corrected"
	// Moved memories became personal ones in format 2.
	Moved Reason = "moved"
	// Expired episodes were older than the retention setting allows.
	Expired Reason = "expired"
	// Restored undid an earlier tombstone in format 2. It makes no record: the memory gets a higher life instead.
	Restored Reason = "restored"
)

// Bars reports whether what was removed for this reason must not be stored again.
func (r Reason) Bars() bool { return r == Forgotten || r == Moved }

// Mark is what stands in an episode or summary for words that were removed for this reason.
func (r Reason) Mark() string { return "[" + string(r) + "]" }

// Check says what is wrong with a tombstone from elsewhere, or nil.
func (t Tombstone) Check() error {
	switch {
	case !slices.Contains([]Subject{OfMemory, OfSession, OfMessage, OfWords}, t.Of):
		return errors.New(`a tombstone's "of" must be memory, session, message or words`)
	case !t.Reason.Bars() && t.Reason != Restored && (t.Reason != Corrected || t.Of != OfWords):
		return errors.New(`a tombstone's "reason" must be forgotten, moved or restored`)
	case t.Life < 0 || t.Life > 1<<30:
		return errors.New(`a tombstone's "life" is out of range`)
	case t.ID == "" || len(t.ID) > 2*MaxIDLength || t.At.Year() < 1700 || t.At.Year() > 2200:
		return errors.New(`a tombstone needs an "id", and a time "at" between 1700 and 2200`)
	}
	return nil
}

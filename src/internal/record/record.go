// Package record is the history of which memories are a view: what was said, what was set, and what was forgotten.
// Two histories become one by their union, in any order.
package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// Type says what a record tells.
type Type string

// The types of record.
const (
	// Said tells that a statement was made on one occasion. Without a Value it takes that back.
	Said Type = "said"
	// Set gives one field of a statement a value.
	Set Type = "set"
	// Forget erases the records that it names, wherever they are or turn up. It holds none of their text.
	Forget Type = "forget"
)

// Record is one event in the history of a statement. Its JSON form is what is stored and synced.
type Record struct {
	// ID is a hash of all the rest.
	ID   string `json:"id"`
	Type Type   `json:"type"`
	// Of is the statement's id, and Key a second name for it. Records that share a name are about one memory.
	Of  string `json:"of,omitempty"`
	Key string `json:"key,omitempty"`
	// Session is the one with which the record is forgotten, if any.
	Session string `json:"session,omitempty"`
	// Life is above that of every tombstone which the writer knew of. A tombstone erases the lives up to its own.
	Life int `json:"life,omitempty"`
	// Rank orders the revisions of a said, and the sets of a field. A writer goes above all that it knows.
	Rank int64 `json:"rank,omitempty"`
	// Value is the statement of a said, or has the field of a set.
	Value *memory.Memory `json:"value,omitempty"`

	// Occasion is that of a said, if it is not the Value's own. Again marks the repetition of a known statement.
	Occasion *memory.Sighting `json:"occasion,omitempty"`
	Again    bool             `json:"again,omitempty"`

	Field Field `json:"field,omitempty"`
	// Replaces has the Version of each set that the writer saw in force.
	Replaces []string `json:"replaces,omitempty"`
	ByUser   bool     `json:"by_user,omitempty"`

	// Tombstone is what a forget names.
	Tombstone *memory.Tombstone `json:"tombstone,omitempty"`
}

// JSON is from the standard encoder, since goccy's takes a hook a millisecond to compile.
func (r Record) JSON() []byte {
	content, _ := json.Marshal(r) // it fails only for a year past 9999, which is never admitted
	return content
}

// Sealed is the record with the ID that its content gives.
func (r Record) Sealed() Record {
	r.ID = ""
	sum := sha256.Sum256(r.JSON())
	r.ID = base64.RawURLEncoding.EncodeToString(sum[:12])
	return r
}

// Version names a set in whichever store it is: it leaves out the Key, which changes when a memory becomes personal,
// the Life, which changes when it is brought back, and a text in which words may be blanked.
func (r Record) Version() string {
	value := *r.Value
	if value.Kind.History() {
		value.Text = ""
	}
	r.Key, r.Life, r.Value = "", 0, &value
	return r.Sealed().ID
}

// Sighting is the occasion of a said.
func (r Record) Sighting() memory.Sighting {
	if r.Occasion != nil {
		return *r.Occasion
	}
	return r.Value.OwnSighting()
}

// Slot is equal for those records of a statement of which only the fullest is kept: the revisions of one said.
func (r Record) Slot() string {
	if r.Type != Said {
		return r.ID
	}
	return memory.NewID(r.Key, r.Sighting().Source)
}

// Compare orders the records of a slot or of a field. The greatest is in force.
func Compare(a, b Record) int {
	return cmp.Or(cmp.Compare(a.Life, b.Life), cmp.Compare(a.Rank, b.Rank), strings.Compare(a.ID, b.ID))
}

// Withdrawn is the revision of a said which takes it back.
func (r Record) Withdrawn() Record {
	return Record{Type: Said, Of: r.Of, Key: r.Key, Session: r.Session, Occasion: &memory.Sighting{Source: r.Sighting().Source}}
}

// Local reports whether a record copies a file of the repository, and so stays on its machine.
func (r Record) Local() bool { return r.Value != nil && r.Value.SharedFile != "" }

// Check says what is wrong with a record from elsewhere, or nil.
func (r Record) Check() error {
	const highest = 1 << 60 // leaves room to count on
	switch {
	case r.ID == "" || max(len(r.ID), len(r.Of), len(r.Key)) > memory.MaxIDLength:
		return errors.New("it has no usable id")
	case r.Life < 0 || r.Life > 1<<30 || r.Rank < 0 || r.Rank > highest:
		return errors.New("its life or rank is out of range")
	case r.Tombstone != nil && (r.Type != Forget || r.Tombstone.Reason == memory.Restored):
		return errors.New("its tombstone forgets nothing")
	case r.Type == Forget && r.Tombstone != nil && r.Of == "" && r.Key == "" && r.Session == "" && r.Value == nil:
		return r.Tombstone.Check()
	case r.Of == "":
		return errors.New("it names no statement")
	case r.Type == Said && r.Field != "":
		return errors.New("it both says a statement and sets a field")
	case r.Type == Said && r.Value == nil && r.Occasion != nil:
		return nil
	case r.Value == nil || r.Type != Said && (r.Type != Set || !slices.Contains(fields, r.Field)):
		return errors.New("its type or field is unknown, so it may need a newer carryover")
	}
	m := r.Value
	whole := r.Whole()
	if !known(m.Kind, memory.Kinds, whole || r.Field == Kind) || !known(m.Source, memory.Sources, whole || r.Field == Text) ||
		!known(m.Status, memory.Statuses, r.Field == Status) {
		return errors.New("its kind, status or source is unknown, so it may need a newer carryover")
	}
	return nil
}

// Whole reports whether the Value is a whole statement. The user's own wording is, so that it outlives what it corrected.
func (r Record) Whole() bool {
	return r.Value != nil && (r.Type == Said || r.Field == Text && r.ByUser)
}

func known[T ~string](value T, all []T, needed bool) bool {
	return value == "" && !needed || slices.Contains(all, value)
}

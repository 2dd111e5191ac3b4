package record

import (
	"reflect"
	"slices"

	"carryover/src/internal/memory"
)

// Field is a part of a memory that changes by itself, so that a pin on one machine does not undo an edit on another.
type Field string

// The fields.
const (
	Text      Field = "text"
	Kind      Field = "kind"
	Files     Field = "files"
	Cues      Field = "cues"
	Limits    Field = "limits"
	Origin    Field = "origin"
	Offer     Field = "offer"
	Seen      Field = "seen"
	Verified  Field = "verified"
	Status    Field = "status"
	Dismissed Field = "dismissed"
	Pinned    Field = "pinned"
	Kept      Field = "kept"
	Edited    Field = "edited"
	// Scope says that the memory has become a personal one.
	Scope Field = "scope"
	// Name has no value: its record only makes its two names lead to one memory.
	Name Field = "name"
)

var (
	// stated are the fields that a said gives their first values.
	stated = []Field{Text, Kind, Files, Cues, Limits, Origin, Offer, Seen, Verified}
	fields = []Field{Text, Kind, Files, Cues, Limits, Origin, Offer, Seen, Verified, Status, Dismissed, Pinned, Kept, Edited, Scope, Name}
)

func (f Field) copy(to *memory.Memory, from memory.Memory) {
	switch f {
	case Text:
		to.Text, to.Source, to.Rules = from.Text, from.Source, from.Rules
	case Kind:
		to.Kind = from.Kind
	case Files:
		to.Files = append([]string(nil), from.Files...)
	case Cues:
		to.Cues, to.Always = from.Cues, from.Always
	case Limits:
		to.Until, to.Branch = from.Until, from.Branch
	case Origin:
		to.CreatedAt, to.SessionID, to.Evidence = from.CreatedAt, from.SessionID, from.Evidence
		to.Machine, to.Agent, to.SharedFile = from.Machine, from.Agent, from.SharedFile
	case Offer:
		to.Personal, to.Contradicts = from.Personal, from.Contradicts
	case Seen:
		to.LastSeen = from.LastSeen
	case Verified:
		to.Verified = from.Verified
	case Status:
		to.Status, to.StaleReason, to.SupersededBy = from.Status, from.StaleReason, from.SupersededBy
	case Dismissed: // it lies over the status, which shows again when the dismissal is undone
		if from.Status == memory.Dismissed {
			to.Status, to.StaleReason = memory.Dismissed, from.StaleReason
		}
	case Pinned:
		to.Pinned = from.Pinned
	case Kept:
		to.Kept = from.Kept
	case Edited:
		to.Edited = from.Edited
	case Scope:
		to.Global = from.Global
	case Name:
	}
}

// only is a memory that has nothing but some fields of m.
func only(m memory.Memory, some ...Field) memory.Memory {
	var part memory.Memory
	for _, f := range some {
		f.copy(&part, m)
	}
	return part
}

// Changed lists the fields in which two memories differ.
func Changed(before, after memory.Memory) []Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool {
		a, b := only(before, f), only(after, f)
		if a.CreatedAt.Equal(b.CreatedAt) {
			b.CreatedAt = a.CreatedAt // the same instant can be held in several ways
		}
		return reflect.DeepEqual(a, b)
	})
}

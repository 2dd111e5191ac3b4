package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// MaxSightingQuote is the longest quote of a sighting, in characters.
const MaxSightingQuote = 120

// Sighting is one occasion on which a memory was said or proved.
type Sighting struct {
	// Source names the occasion, and is the same wherever it is read. It is the
	// id that the memory has if this occasion is the first to be stored.
	Source    string    `json:"source"`
	SessionID string    `json:"session_id,omitempty"`
	MessageID string    `json:"message_id,omitempty"`
	At        time.Time `json:"at"`
	Quote     string    `json:"quote,omitempty"`
	// More counts further occasions between At and Until whose sources are not
	// known. A sighting that turns up in that span is taken to be one of them.
	More  int       `json:"more,omitempty"`
	Until time.Time `json:"until,omitzero"`
}

// OwnSighting is what a memory's own fields say of its occasions.
func (m Memory) OwnSighting() Sighting {
	s := Sighting{
		Source:    m.ID,
		SessionID: m.SessionID,
		MessageID: m.Evidence.MessageID,
		At:        m.CreatedAt.UTC(),
		Quote:     Clip(m.Evidence.Quote, MaxSightingQuote),
	}
	if m.Count > 1 {
		s.More = m.Count - 1
		s.Until = m.LastSeen.UTC()
	}
	return s
}

// UniteSightings gives one sighting for each source, oldest first, whatever
// the order in which they are given.
func UniteSightings(sets ...[]Sighting) []Sighting {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b Sighting) int {
		return cmp.Or(
			strings.Compare(a.Source, b.Source),
			cmp.Compare(b.More, a.More),
			b.Until.Compare(a.Until),
			a.At.Compare(b.At),
			strings.Compare(a.SessionID, b.SessionID),
			strings.Compare(a.MessageID, b.MessageID),
			strings.Compare(a.Quote, b.Quote),
		)
	})
	all = slices.CompactFunc(all, func(a, b Sighting) bool { return a.Source == b.Source })
	slices.SortStableFunc(all, func(a, b Sighting) int { return a.At.Compare(b.At) })
	return all
}

// CountSightings says how many occasions the sightings stand for, and in how many sessions.
func CountSightings(sightings []Sighting) (count, sessions int) {
	var spans []Sighting
	unknown := 0
	for _, s := range sightings {
		if s.More > 0 {
			spans = append(spans, s)
			unknown += s.More
		}
	}
	distinct := map[string]bool{}
	for _, s := range sightings {
		if s.SessionID != "" {
			distinct[s.SessionID] = true
		}
		covers := func(span Sighting) bool { return !s.At.Before(span.At) && !s.At.After(span.Until) }
		if s.More == 0 && slices.ContainsFunc(spans, covers) {
			unknown--
		}
	}
	return len(sightings) + max(0, unknown), len(distinct)
}

// FoldSightings keeps the count of ordered sightings in at most limit of
// them: the first comes to stand for the oldest.
func FoldSightings(sightings []Sighting, limit int) []Sighting {
	if len(sightings) <= limit {
		return sightings
	}
	cut := len(sightings) - limit + 1
	first := sightings[0]
	for _, s := range sightings[1:cut] {
		first.Until = Later(first.Until, Later(s.At, s.Until))
	}
	first.More = 0
	folded := append([]Sighting{first}, sightings[cut:]...)
	want, _ := CountSightings(sightings)
	// The span may cover sightings that are kept, and those are not counted twice.
	folded[0].More = want
	got, _ := CountSightings(folded)
	folded[0].More -= got - want
	return folded
}

// Later is the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Occasions are the sightings that a memory comes with, or else its own.
func (m Memory) Occasions() []Sighting {
	if len(m.Sightings) == 0 {
		return []Sighting{m.OwnSighting()}
	}
	return UniteSightings(m.Sightings)
}

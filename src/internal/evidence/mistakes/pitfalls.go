package mistakes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// Pitfall is what the observations of one mistake come to.
type Pitfall struct {
	memory.Memory
	// Ended says that it has too little evidence, or has been disproved. Only its ID is set then.
	Ended bool
}

// occasion is an observation with its detail read.
type occasion struct {
	memory.Observation
	detail
}

// Pitfalls sums up observations of every kind in this package.
func Pitfalls(observed []memory.Observation) []Pitfall {
	slices.SortStableFunc(observed, func(a, b memory.Observation) int { return b.At.Compare(a.At) })
	var ids []string
	occasions := map[string][]occasion{}
	successes := map[string][]memory.Observation{}
	for _, o := range observed {
		one := occasion{Observation: o}
		switch {
		case o.Kind == Worked:
			successes[o.Topic] = append(successes[o.Topic], o)

		case json.Unmarshal([]byte(o.Detail), &one.detail) == nil: // redaction may have broken it
			one.account.Text = o.Text
			if occasions[one.pitfallID()] == nil {
				ids = append(ids, one.pitfallID())
			}
			occasions[one.pitfallID()] = append(occasions[one.pitfallID()], one)
		}
	}
	pitfalls := make([]Pitfall, len(ids))
	for i, id := range ids {
		all := occasions[id]
		pitfalls[i] = failures(all, successes[all[0].Topic])
	}
	return pitfalls
}

func (o occasion) pitfallID() string { return memory.NewID(string(memory.Pitfall), o.Kind, o.Error) }

// failures sums up the times that one thing failed in one way, newest first.
func failures(all []occasion, successes []memory.Observation) Pitfall {
	standing := slices.DeleteFunc(slices.Clone(all), func(o occasion) bool { return slices.ContainsFunc(successes, o.disprovedBy) })
	if len(standing) == 0 {
		return ended(all[0])
	}
	best := slices.MaxFunc(standing, func(a, b occasion) int { return cmp.Compare(a.Certainty, b.Certainty) })
	best.account = withRightEndpoint(best.account, successes)
	if best.Certainty == guessed {
		standing = slices.DeleteFunc(standing, func(o occasion) bool { return o.cure() != best.cure() })
	}
	recurs := slices.ContainsFunc(standing, func(o occasion) bool { return o.SessionID != best.SessionID })
	if best.Certainty < certain && !recurs { // such a cure is believed only once a second session has made the mistake
		return ended(best)
	}
	return pitfall(best, standing)
}

// cure is the part of an account that follows its error.
func (o occasion) cure() string {
	return o.account.Text[strings.LastIndexByte(o.account.Text, ')')+1:]
}

// disprovedBy reports whether what failed has worked as it was. An endpoint that ever worked was only given a wrong id.
func (o occasion) disprovedBy(success memory.Observation) bool {
	if o.Lasts || !success.At.After(o.At) && !slices.ContainsFunc(o.With, isEndpoint) {
		return false
	}
	traits := strings.Fields(success.Text)
	return len(without(o.With, traits)) == 0 && len(without(o.Without, traits)) == len(o.Without)
}

func ended(o occasion) Pitfall { return Pitfall{Memory: memory.Memory{ID: o.pitfallID()}, Ended: true} }

// pitfall words a mistake as one occasion did.
func pitfall(best occasion, all []occasion) Pitfall {
	m := memory.Memory{
		ID: best.pitfallID(), Kind: memory.Pitfall, Source: memory.ByRule, Text: best.account.Text, SessionID: best.SessionID,
		CreatedAt: all[len(all)-1].At.UTC(), LastSeen: all[0].At.UTC(),
		Evidence: memory.Evidence{MessageID: best.MessageID, Quote: best.Quote},
		Cues:     memory.Cues{Error: best.Error},
	}
	for _, o := range all {
		m.Sightings = append(m.Sightings, memory.Sighting{
			Source: o.ID, SessionID: o.SessionID, MessageID: o.MessageID, At: o.At.UTC(),
			Quote: memory.Clip(o.Quote, memory.MaxSightingQuote),
		})
		m.Cues.Actions = append(m.Cues.Actions, o.Form)

	}
	slices.Sort(m.Cues.Actions)
	m.Cues.Actions = without(slices.Compact(m.Cues.Actions), []string{""})
	m.Cues.Actions = m.Cues.Actions[:min(len(m.Cues.Actions), memory.MaxCues)]
	return Pitfall{Memory: m}
}

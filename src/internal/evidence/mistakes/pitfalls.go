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

// byMistake groups the failures among observations by the id that their pitfall has or would have.
// ids has each once, in the order of the observations.
func byMistake(observed []memory.Observation) (ids []string, occasions map[string][]occasion) {
	occasions = map[string][]occasion{}
	for _, o := range observed {
		one := occasion{Observation: o}
		if o.Kind == Worked || json.Unmarshal([]byte(o.Detail), &one.detail) != nil { // redaction may have broken it
			continue
		}
		one.account.Text = o.Text
		id := one.pitfallID()
		if occasions[id] == nil {
			ids = append(ids, id)
		}
		occasions[id] = append(occasions[id], one)
	}
	return ids, occasions
}

// Pitfalls sums up observations of every kind in this package.
func Pitfalls(observed []memory.Observation) (pitfalls []Pitfall) {
	slices.SortStableFunc(observed, func(a, b memory.Observation) int { return b.At.Compare(a.At) })
	successes := map[string][]memory.Observation{}
	for _, o := range observed {
		if o.Kind == Worked {
			successes[o.Topic] = append(successes[o.Topic], o)
		}
	}
	ids, occasions := byMistake(observed)
	for _, id := range ids {
		all := occasions[id]
		pitfalls = append(pitfalls, failures(all, successes[all[0].Topic]))
	}
	return pitfalls
}

// Occasions lists the times that each mistake was made, by the id that its pitfall has or would have.
// They stand even if the mistake was cured each time, so that no pitfall is left of it.
func Occasions(failed []memory.Observation) map[string][]memory.Sighting {
	made := map[string][]memory.Sighting{}
	_, occasions := byMistake(failed)
	for id, all := range occasions {
		made[id] = sightingsOf(all)
	}
	return made
}

func sightingsOf(all []occasion) (sightings []memory.Sighting) {
	for _, o := range all {
		quote := memory.Clip(o.Quote, memory.MaxSightingQuote)
		sightings = append(sightings, memory.Sighting{
			Source: o.ID, SessionID: o.SessionID, MessageID: o.MessageID, At: o.At.UTC(), Quote: quote,
		})
	}
	return sightings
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
		CreatedAt: all[len(all)-1].At.UTC(), LastSeen: all[0].At.UTC(), Sightings: sightingsOf(all),
		Evidence: memory.Evidence{MessageID: best.MessageID, Quote: best.Quote},
		Cues:     memory.Cues{Error: best.Error},
	}
	for _, o := range all {
		m.Cues.Actions = append(m.Cues.Actions, o.Form)
	}
	slices.Sort(m.Cues.Actions)
	m.Cues.Actions = without(slices.Compact(m.Cues.Actions), []string{""})
	m.Cues.Actions = m.Cues.Actions[:min(len(m.Cues.Actions), memory.MaxCues)]
	return Pitfall{Memory: m}
}

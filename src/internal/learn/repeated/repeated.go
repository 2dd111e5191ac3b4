// Package repeated learns what the user keeps asking for. It reads the
// sentences that were observed in many sessions, so it runs in the worker.
package repeated

import (
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

const (
	// preferenceSessions is in how many sessions something must be asked for to be a preference.
	preferenceSessions = 3
	// newestSentences and newestRules bound the work, however long the history.
	newestSentences = 5000
	newestRules     = 2000
)

// Learn stores what was asked for in three sessions as a preference. What was asked
// of a step of work less often is a fact, which is told only at that step.
// It returns how many memories it added.
func Learn(st *store.Store, project string) (added int, err error) {
	noted, err := st.Fact(rewordingsFact)
	if err != nil {
		return 0, fmt.Errorf("read which requests are rewordings: %w", err)
	}
	observed, habits, err := readHabits(st, project, readRewordings(noted))
	if err != nil || len(observed) == 0 {
		return 0, err
	}
	known, err := readRules(st)
	if err != nil {
		return 0, fmt.Errorf("read the rules: %w", err)
	}
	err = st.Write(func(tx *store.Tx) error {
		kept := map[string]bool{}
		for _, h := range habits {
			stored, outcome, err := keep(tx, h, known)
			if err != nil && !errors.Is(err, store.ErrRefused) {
				return fmt.Errorf("store what was asked: %w", err)
			}
			kept[stored.ID] = true
			if outcome == store.Added {
				added++
			}
		}
		return dropOthers(tx, known, kept, observed)
	})
	return added, err
}

func readHabits(st *store.Store, project string, same rewordings) ([]memory.Observation, []habit, error) {
	observed, err := st.Observations(memory.Asked, newestSentences)
	if err != nil {
		return nil, nil, fmt.Errorf("read what was asked: %w", err)
	}
	if len(observed) == 0 {
		return nil, nil, nil
	}
	nouns, err := readNouns(st, project)
	if err != nil {
		return nil, nil, fmt.Errorf("find the project's own words: %w", err)
	}
	habits, err := findHabits(observed, nouns, same)
	return observed, habits, err
}

// dropOthers removes the passing requests that were observed here and make no habit of their own any more.
func dropOthers(tx *store.Tx, known rules, kept map[string]bool, observed []memory.Observation) error {
	messages := map[string]bool{}
	for _, o := range observed {
		messages[o.MessageID] = true
	}
	for _, row := range known.all {
		untouched := row.AskedBefore() && row.Status == memory.Active && !row.Pinned && !row.Edited
		if !untouched || kept[row.ID] || !messages[row.Evidence.MessageID] {
			continue
		}
		if err := tx.Delete(row); err != nil {
			return fmt.Errorf("remove memory %s: %w", row.ID, err)
		}
	}
	return nil
}

// rules are the stored rules of any status, and which of them have each qualifier.
type rules struct {
	all    []store.Row
	having map[instruction.Qualifier][]store.Row
}

func readRules(st *store.Store) (rules, error) {
	known := rules{having: map[instruction.Qualifier][]store.Row{}}
	for _, kind := range ruleKinds {
		rows, err := st.List(store.Filter{Kinds: []memory.Kind{kind}}, newestRules, 0)
		if err != nil {
			return known, err
		}
		for _, row := range rows {
			// A habit is kept in the user's words, whatever a model has made of it.
			if !row.Rule() || row.SharedFile != "" || row.Source == memory.ByModel {
				continue
			}
			known.all = append(known.all, row)
			for _, q := range instruction.QualifiersOf(row.Text) {
				known.having[q] = append(known.having[q], row)
			}
		}
	}
	return known, nil
}

// saying finds the oldest rule that has a qualifier: a firm one before a passing request, and one that was replaced last of all.
func (r rules) saying(q instruction.Qualifier) (store.Row, bool) {
	rows := slices.Concat(r.having[q], r.having[instruction.Qualifier{Term: q.Term, Against: q.Against}])
	slices.SortStableFunc(rows, func(a, b store.Row) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, wanted := range []func(store.Row) bool{
		func(row store.Row) bool { return row.Status != memory.Superseded && !row.AskedBefore() },
		func(row store.Row) bool { return row.Status != memory.Superseded },
		func(store.Row) bool { return true },
	} {
		at := slices.IndexFunc(rows, wanted)
		if at >= 0 {
			return rows[at], true
		}
	}
	return store.Row{}, false
}

// keep stores a habit, or adds its occasions to the rule that already says it.
func keep(tx *store.Tx, h habit, known rules) (stored memory.Memory, outcome store.Outcome, err error) {
	id := keyOf(h.Qualifier)
	rule, found := known.saying(h.Qualifier)
	if found && rule.Status == memory.Superseded {
		_, err := tx.Get(rule.SupersededBy)
		if errors.Is(err, store.ErrNotFound) {
			return stored, outcome, nil // it was made personal
		}
		// The user changed their mind, so only what they have asked since then counts.
		h.requests = slices.DeleteFunc(h.requests, func(r request) bool { return !r.At.After(rule.UpdatedAt) })
		id = memory.NewID(id, rule.ID)
		found = false
	}
	var earlier []memory.Sighting
	if found {
		earlier, err = tx.Sightings(rule)
		if err != nil {
			return stored, outcome, err
		}
	}
	m, worthKeeping := h.memory(id, earlier)
	if !worthKeeping {
		return stored, outcome, nil
	}
	if found {
		m = joined(m, rule)
	}
	stored, outcome, err = tx.Put(m)
	if err == nil && found && stored.Status == memory.Active && !stored.AskedBefore() {
		err = retireRepeats(tx, stored, known.having[h.Qualifier])
	}
	if err != nil || outcome == store.Unchanged || outcome == store.Forgotten {
		return stored, outcome, err
	}
	_, err = Reverse(tx, stored)
	return stored, outcome, err
}

// retireRepeats leaves one rule where the user has made the same correction in other words.
func retireRepeats(tx *store.Tx, kept memory.Memory, others []store.Row) error {
	for _, other := range others {
		learned := other.Kind == memory.Constraint && other.Source == memory.ByRule && !other.Pinned && !other.Edited
		if !learned || other.ID == kept.ID || other.Status != memory.Active || !instruction.Covers(kept.Text, other.Text) {
			continue
		}
		if err := supersede(tx, other.Memory, kept); err != nil {
			return err
		}
	}
	return nil
}

// joined is a habit under the id of the rule that says it. A rule that was
// stated outright keeps its words, and becomes a preference by repetition.
func joined(m memory.Memory, rule store.Row) memory.Memory {
	// A preference keeps its words too, so that the user is not shown ever new ones.
	if !rule.AskedBefore() {
		habit := m
		m = rule.Memory
		m.Sightings = habit.Sightings
		m.LastSeen = memory.Later(m.LastSeen, habit.LastSeen)
		if habit.Kind == memory.Preference && m.Source == memory.ByRule {
			m.Kind = memory.Preference
		}
	}
	m.ID = rule.ID
	return m
}

// memory words a habit, and reports whether it is worth keeping.
// earlier are the occasions that are stored for it, which other machines may have seen.
func (h habit) memory(id string, earlier []memory.Sighting) (memory.Memory, bool) {
	if len(h.requests) == 0 {
		return memory.Memory{}, false
	}
	occasions := h.occasions(earlier)
	sessions := map[string]bool{}
	for _, occasion := range occasions {
		sessions[occasion.SessionID] = true
	}
	best := h.wording
	kind := memory.Preference
	if len(sessions) < preferenceSessions {
		kind = memory.Fact
		if h.Action == "" || h.Whole() || best.Momentary || h.outvoted {
			return memory.Memory{}, false
		}
	}
	return memory.Memory{
		ID: id, Kind: kind, Source: memory.ByRule, Text: best.Instruction.Text, SessionID: best.SessionID,
		Evidence:  memory.Evidence{MessageID: best.MessageID, Quote: memory.Clip(best.Observation.Text, memory.MaxQuote)},
		Cues:      memory.Cues{Actions: h.actions()},
		Sightings: occasions,
		CreatedAt: slices.MinFunc(h.requests, byTime).At.UTC(),
		LastSeen:  h.lastAsked().UTC(),
	}, true
}

// occasions adds to the earlier ones each request of a message that they do not have.
func (h habit) occasions(earlier []memory.Sighting) []memory.Sighting {
	var added []memory.Sighting
	for _, r := range h.requests {
		if slices.ContainsFunc(earlier, func(old memory.Sighting) bool { return old.MessageID == r.MessageID }) {
			continue
		}
		added = append(added, memory.Sighting{
			Source: r.ID, SessionID: r.SessionID, MessageID: r.MessageID, At: r.At.UTC(),
			Quote: memory.Clip(r.Observation.Text, memory.MaxSightingQuote),
		})
	}
	return memory.UniteSightings(earlier, added)
}

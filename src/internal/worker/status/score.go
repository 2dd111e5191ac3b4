package status

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

const (
	scoredWeeks = 8
	// scoredMemories and scoredFailures bound the work to those that came up in the most sessions, and to the newest.
	scoredMemories = 500
	scoredFailures = 5000
)

// Week says how often memory failed the user in one of their weeks.
type Week struct {
	Monday   string `json:"monday"`
	Sessions int    `json:"sessions"`
	// Injections is 0 in a week in which Claude was told nothing.
	Injections int `json:"injections"`
	// Repeated counts the known rules that the user said again, and Returned the mistakes of
	// an earlier session that were made again. Each counts once in a session.
	Repeated int `json:"repeated"`
	Returned int `json:"returned"`
}

// knownMemory is a rule or a pitfall, with its first occasion in each session after the one in which it became known.
type knownMemory struct {
	memory.Memory
	cameBack []memory.Sighting
}

// Score lists the last weeks up to this one, the oldest first.
func Score(w *workspace.Workspace) ([]Week, error) {
	days, err := Costs(w)
	if err != nil {
		return nil, err
	}
	now := w.Env.Now()
	weeks := lastWeeks(now)
	for _, day := range days {
		weekOf(weeks, day.Day).Injections += day.Injections
	}
	st := w.Own.Store
	if st == nil {
		return weeks, nil
	}
	repeated, returned, err := lapses(st, w.Personal.Store)
	if err != nil {
		return nil, err
	}
	use, err := st.Use()
	if err != nil {
		return nil, fmt.Errorf("look up since when memory is in use: %w", err)
	}
	turns, err := st.TurnsSince(now.AddDate(0, 0, -7*scoredWeeks-1))
	if err != nil {
		return nil, fmt.Errorf("list the turns: %w", err)
	}
	// What happened before memory was in use says nothing of whether it helps.
	scored := func(s memory.Sighting) *Week {
		if !use.Covers(s) {
			return &Week{}
		}
		return weekOf(weeks, s.At.In(now.Location()).Format(time.DateOnly))
	}
	for _, s := range repeated {
		scored(s).Repeated++
	}
	for _, s := range returned {
		scored(s).Returned++
	}
	latest := map[string]*Week{}
	for _, turn := range turns {
		week := scored(turn)
		if latest[turn.SessionID] != week {
			week.Sessions++
		}
		latest[turn.SessionID] = week
	}
	return weeks, nil
}

// lapses are the occasions that memory should have spared the user in the project's sessions: rules said again, and mistakes made again.
func lapses(own, personal *store.Store) (repeated, returned []memory.Sighting, err error) {
	known, ownErr := knownIn(own)
	everywhere, personalErr := knownIn(personal)
	sessions, sessionsErr := own.SessionIDs()
	failures, failuresErr := failedAgain(own)
	for _, k := range everywhere {
		k.cameBack = slices.DeleteFunc(k.cameBack, func(s memory.Sighting) bool { return !slices.Contains(sessions, s.SessionID) })
		known = append(known, k)
	}
	for _, k := range known {
		if k.Kind == memory.Pitfall {
			returned = append(returned, k.cameBack...)
		} else {
			repeated = append(repeated, k.cameBack...)
		}
	}
	// A call that fails counts once, whether or not a pitfall stands for it.
	returned = append(returned, failures...)
	for i, s := range returned {
		returned[i].Source = cmp.Or(s.MessageID, s.Source)
	}
	return repeated, memory.UniteSightings(returned), errors.Join(ownErr, personalErr, sessionsErr, failuresErr)
}

// knownIn lists the rules and pitfalls of a store, if there is one, that came up in the most sessions.
func knownIn(st *store.Store) ([]knownMemory, error) {
	if st == nil {
		return nil, nil
	}
	rows, err := st.Recurrent(scoredMemories)
	if err != nil {
		return nil, fmt.Errorf("list the rules and pitfalls: %w", err)
	}
	var known []knownMemory
	for _, row := range rows {
		sightings, err := st.Sightings(row)
		if err != nil {
			return nil, err
		}
		known = append(known, knownMemory{Memory: row.Memory, cameBack: afterTheFirst(sightings)})
	}
	return known, nil
}

// afterTheFirst keeps, of ordered occasions, the first of each later session. The very first may belong to no session.
func afterTheFirst(sightings []memory.Sighting) (after []memory.Sighting) {
	seen := map[string]bool{"": true}
	for i, s := range sightings {
		if i > 0 && !seen[s.SessionID] {
			after = append(after, s)
		}
		seen[s.SessionID] = true
	}
	return after
}

// failedAgain lists the errors that came back, but for those whose pitfall was dismissed.
func failedAgain(st *store.Store) (again []memory.Sighting, err error) {
	failed, err := st.Observations(mistakes.Failed, scoredFailures)
	if err != nil {
		return nil, fmt.Errorf("list the failures: %w", err)
	}
	dismissed, err := st.List(store.Filter{Kinds: []memory.Kind{memory.Pitfall}, Status: memory.Dismissed}, scoredMemories, 0)
	if err != nil {
		return nil, fmt.Errorf("list the dismissed pitfalls: %w", err)
	}
	made := mistakes.Occasions(failed)
	for _, row := range dismissed {
		delete(made, row.ID)
	}
	for _, occasions := range made {
		again = append(again, afterTheFirst(memory.UniteSightings(occasions))...)
	}
	return again, nil
}

func lastWeeks(now time.Time) []Week {
	monday := now.AddDate(0, 0, -(int(now.Weekday())+6)%7)
	weeks := make([]Week, scoredWeeks)
	for i := range weeks {
		weeks[i].Monday = monday.AddDate(0, 0, 7*(i+1-scoredWeeks)).Format(time.DateOnly)
	}
	return weeks
}

// weekOf is the week of a day. For a day before them all it is one that is not shown.
func weekOf(weeks []Week, day string) *Week {
	for i, week := range slices.Backward(weeks) {
		if day >= week.Monday {
			return &weeks[i]
		}
	}
	return &Week{}
}

package status

import (
	"cmp"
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
	known, err := knownMemories(w)
	if err != nil {
		return nil, err
	}
	return scoreOf(w, known)
}

func (s *Status) readScore(w *workspace.Workspace) {
	known, err := knownMemories(w)
	if err == nil {
		s.Score, err = scoreOf(w, known)
	}
	if err != nil {
		s.problem("the score cannot be read: %s", workspace.Explain(err))
	}
	s.suggestGuards(known)
	s.suggestPromoting(w, known)
}

func knownMemories(w *workspace.Workspace) ([]knownMemory, error) {
	st, err := w.Store()
	if st == nil {
		return nil, err
	}
	return knownIn(st)
}

func knownIn(st *store.Store) ([]knownMemory, error) {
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

// lapses are the occasions that memory should have spared the user.
type lapses struct{ repeated, returned []memory.Sighting }

func (l *lapses) add(k knownMemory) {
	if k.Kind == memory.Pitfall {
		l.returned = append(l.returned, k.cameBack...)
	} else {
		l.repeated = append(l.repeated, k.cameBack...)
	}
}

// addPersonal adds what was said again in the project's sessions of the rules that hold everywhere.
func (l *lapses) addPersonal(own, personal *store.Store) error {
	known, err := knownIn(personal)
	if err != nil || len(known) == 0 {
		return err
	}
	sessions, err := own.SessionIDs()
	if err != nil {
		return fmt.Errorf("list the sessions: %w", err)
	}
	for _, k := range known {
		k.cameBack = slices.DeleteFunc(k.cameBack, func(s memory.Sighting) bool { return !slices.Contains(sessions, s.SessionID) })
		l.add(k)
	}
	return nil
}

// addFailures adds the errors that came back, whether or not a pitfall stands for them. A call that fails counts once.
func (l *lapses) addFailures(st *store.Store) error {
	failed, err := st.Observations(mistakes.Failed, scoredFailures)
	if err != nil {
		return fmt.Errorf("list the failures: %w", err)
	}
	dismissed, err := st.List(store.Filter{Kinds: []memory.Kind{memory.Pitfall}, Status: memory.Dismissed}, scoredMemories, 0)
	if err != nil {
		return fmt.Errorf("list the dismissed pitfalls: %w", err)
	}
	made := mistakes.Occasions(failed)
	for _, row := range dismissed {
		delete(made, row.ID)
	}
	for _, occasions := range made {
		l.returned = append(l.returned, afterTheFirst(memory.UniteSightings(occasions))...)
	}
	for i, s := range l.returned {
		l.returned[i].Source = cmp.Or(s.MessageID, s.Source)
	}
	l.returned = memory.UniteSightings(l.returned)
	return nil
}

func lapsesOf(w *workspace.Workspace, known []knownMemory) (l lapses, err error) {
	for _, k := range known {
		l.add(k)
	}
	if w.Personal.Store != nil {
		err = l.addPersonal(w.Own.Store, w.Personal.Store)
	}
	if err == nil {
		err = l.addFailures(w.Own.Store)
	}
	return l, err
}

func scoreOf(w *workspace.Workspace, known []knownMemory) ([]Week, error) {
	days, err := Costs(w)
	if err != nil {
		return nil, err
	}
	weeks := lastWeeks(w.Env.Now())
	for _, day := range days {
		weekOf(weeks, day.Day).Injections += day.Injections
	}
	if w.Own.Store == nil {
		return weeks, nil
	}
	l, err := lapsesOf(w, known)
	if err != nil {
		return nil, err
	}
	use, err := w.Own.Store.Use()
	if err != nil {
		return nil, fmt.Errorf("look up since when memory is in use: %w", err)
	}
	turns, err := w.Own.Store.TurnsSince(w.Env.Now().AddDate(0, 0, -7*scoredWeeks-1))
	if err != nil {
		return nil, fmt.Errorf("list the turns: %w", err)
	}
	// What happened before memory was in use says nothing of whether it helps.
	scored := func(s memory.Sighting) *Week {
		if !use.Covers(s) {
			return &Week{}
		}
		return weekOf(weeks, s.At.In(w.Env.Now().Location()).Format(time.DateOnly))
	}
	for _, s := range l.repeated {
		scored(s).Repeated++
	}
	for _, s := range l.returned {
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

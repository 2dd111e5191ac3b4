package status

import (
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

const (
	// pitfallSessions is in how many sessions a mistake has come up once the rules know it.
	pitfallSessions = 2
	scoredWeeks     = 8
	// scoredMemories bounds the work to those that came up in the most sessions.
	scoredMemories = 500
)

// Week says how often memory failed the user in one of their weeks.
type Week struct {
	Monday   string `json:"monday"`
	Sessions int    `json:"sessions"`
	// Injections is 0 in a week in which memory was not in use, such as one that was imported.
	Injections int `json:"injections"`
	// Repeated counts the known preferences and constraints that the user said again, and
	// Returned the known mistakes that came back. Each counts once in a session.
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
		known = append(known, knownMemory{Memory: row.Memory, cameBack: afterItWasKnown(row.Memory, sightings)})
	}
	return known, nil
}

// afterItWasKnown goes through a memory's occasions in order. An entry was known from its first.
func afterItWasKnown(m memory.Memory, sightings []memory.Sighting) []memory.Sighting {
	needed := 1
	if m.Source == memory.ByRule {
		needed = pitfallSessions
	}
	var sessions []string
	var after []memory.Sighting
	known := false
	for _, s := range sightings {
		if s.SessionID != "" && !slices.Contains(sessions, s.SessionID) {
			sessions = append(sessions, s.SessionID)
			if known {
				after = append(after, s)
			}
		}
		known = known || s.Source == m.ID || len(sessions) >= needed
	}
	return after
}

func scoreOf(w *workspace.Workspace, known []knownMemory) ([]Week, error) {
	days, err := Costs(w)
	if err != nil {
		return nil, err
	}
	now := w.Env.Now()
	monday := time.Date(now.Year(), now.Month(), now.Day()-(int(now.Weekday())+6)%7, 0, 0, 0, 0, now.Location())
	weeks := make([]Week, scoredWeeks)
	for i := range weeks {
		from := monday.AddDate(0, 0, 7*(i+1-scoredWeeks))
		to := from.AddDate(0, 0, 7)
		weeks[i] = weekOf(from, to, known, days)
		if w.Own.Store == nil {
			continue
		}
		weeks[i].Sessions, err = w.Own.Store.SessionsBetween(from, to)
		if err != nil {
			return nil, fmt.Errorf("count the sessions: %w", err)
		}
	}
	return weeks, nil
}

func weekOf(from, to time.Time, known []knownMemory, days []Cost) Week {
	week := Week{Monday: from.Format(time.DateOnly)}
	for _, day := range days {
		if day.Day >= week.Monday && day.Day < to.Format(time.DateOnly) {
			week.Injections += day.Injections
		}
	}
	for _, k := range known {
		for _, s := range k.cameBack {
			switch {
			case s.At.Before(from) || !s.At.Before(to):
			case k.Kind == memory.Pitfall:
				week.Returned++
			default:
				week.Repeated++
			}
		}
	}
	return week
}

package curate

import (
	"fmt"
	"slices"
	"sync"

	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// conflicts finds the entries that go against a newer one which the keeper could not settle, or against an instruction file.
func conflicts(w *workspace.Workspace, active []memory.Memory) (found []Question, err error) {
	active = slices.DeleteFunc(slices.Clone(active), w.SetAside)
	lines := sync.OnceValue(func() []stale.Line { return stale.InstructionLines(w) })
	for _, m := range active {
		older := slices.IndexFunc(active, func(other memory.Memory) bool { return other.ID == m.Contradicts })
		if older >= 0 {
			found = append(found, Question{Concern: Conflicting, Memory: active[older], Other: &m})
		}
		if w.Own.Store == nil {
			continue
		}
		lineID, err := w.Own.Store.AgainstLine(m)
		if err != nil {
			return nil, fmt.Errorf("look up what %s goes against: %w", m.ID, err)
		}
		if lineID == "" {
			continue
		}
		at := slices.IndexFunc(lines(), func(line stale.Line) bool { return line.ID == lineID })
		if at >= 0 {
			found = append(found, Question{Concern: Conflicting, Memory: m, Line: &lines()[at]})
		}
	}
	return found, nil
}

// Against is the id of the entry or line that a conflict's memory goes against, or "".
func (q Question) Against() string {
	switch {
	case q.Other != nil:
		return q.Other.ID
	case q.Line != nil:
		return q.Line.ID
	}
	return ""
}

// Settle ends an open conflict for the entry or line with one id, and against that with the other. It says what was done.
func Settle(w *workspace.Workspace, winner, loser string) (done string, err error) {
	if err := w.MayChange(); err != nil {
		return "", err
	}
	questions, err := Review(w)
	if err != nil {
		return "", err
	}
	for _, q := range questions {
		switch {
		case q.Concern != Conflicting:
		case q.Memory.ID == loser && q.Against() == winner:
			return giveWay(w, q.Memory, winner)
		case q.Memory.ID != winner || q.Against() != loser:
		case q.Other != nil:
			return giveWay(w, *q.Other, winner)
		default:
			return overrideLine(w, q.Memory, *q.Line)
		}
	}
	return "", refusef("no conflict between those two is open; `carryover review` lists them")
}

// giveWay dismisses an entry that has lost. A personal one has lost only in this project.
func giveWay(w *workspace.Workspace, loser memory.Memory, winner string) (string, error) {
	if !loser.Global {
		_, err := Dismiss(w, []string{loser.ID})
		return "Dismissed; `carryover dismiss --undo " + loser.ID + "` brings it back.", err
	}
	st, err := w.Writable()
	if err != nil {
		return "", err
	}
	defer w.Changed()
	return "Set aside in this project only; `carryover review --keep " + loser.ID + "` brings it back.", st.SetAside(loser.ID, winner)
}

// overrideLine has an entry say that it wins, in every briefing, since the line too is in every session. The file stays the user's.
func overrideLine(w *workspace.Workspace, m memory.Memory, line stale.Line) (string, error) {
	text := fmt.Sprintf("%s This overrides “%s” in %s.", m.Text, memory.Clip(line.Text, memory.MaxQuote), line.File)
	var err error
	if m.Global || m.SharedFile != "" { // it is not this project's to reword
		var saved Saved
		saved, err = Remember(w, Request{Text: text, Kind: m.Kind, Source: memory.ByUser})
		if err == nil {
			err = w.Own.Store.SetAgainstLine(m, "")
		}
		m = saved.Memory
	} else {
		_, err = Correct(w, m.ID, Edit{Text: &text})
	}
	if err == nil {
		_, err = changeAll(w, []string{m.ID}, func(tx *store.Tx, id string) (memory.Memory, error) {
			return tx.Correct(id, func(m *memory.Memory) { m.Always = true })
		})
	}
	return "Every session is now told that the entry overrides that line. " + line.File + " is unchanged.", err
}

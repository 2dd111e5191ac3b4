package passages

import (
	"fmt"
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Of lists the passages of an episode's turn. Those that the transcript no longer has are still Cut.
func Of(w *workspace.Workspace, st *store.Store, episode int64) ([]store.PassageRow, error) {
	turn, indexed, err := st.IndexedTurn(episode)
	if err != nil || !indexed {
		return nil, err
	}
	return read(w, st, turn, turn.First, turn.End)
}

// Numbered loads passages by their numbers, each turn's from one reading. It leaves out those that may not be shown.
func Numbered(w *workspace.Workspace, st *store.Store, numbers []int64) ([]store.PassageRow, error) {
	var all []store.PassageRow
	for rest := slices.Sorted(slices.Values(numbers)); len(rest) > 0; {
		turn, indexed, err := st.TurnOfPassage(rest[0])
		if err != nil {
			return nil, fmt.Errorf("find a passage's turn: %w", err)
		}
		inTurn, _ := slices.BinarySearch(rest, turn.End)
		if indexed && inTurn > 0 {
			rows, err := read(w, st, turn, rest[0], rest[inTurn-1]+1)
			if err != nil {
				return nil, err
			}
			all = append(all, rows...)
		}
		rest = rest[max(1, inTurn):]
	}
	return slices.DeleteFunc(all, func(p store.PassageRow) bool { return !slices.Contains(numbers, p.N) }), nil
}

// read loads a turn's passages from first up to end, and fills them up from the transcript. Only what the store has
// is looked for, so nothing forgotten comes back. It drops what today's settings exclude.
func read(w *workspace.Workspace, st *store.Store, place store.IndexedTurn, first, end int64) ([]store.PassageRow, error) {
	episodes, err := st.Load([]int64{place.Episode})
	if err != nil || len(episodes) == 0 {
		return nil, err
	}
	episode := episodes[0]
	if w.OffTheRecord() || w.TouchesExcluded(episode.Memory) {
		return nil, nil
	}
	rows, err := st.Passages(first, end)
	if err != nil {
		return nil, fmt.Errorf("load the passages: %w", err)
	}
	anyCut := slices.ContainsFunc(rows, func(p store.PassageRow) bool { return p.Cut })
	var turns []*session.Turn
	if anyCut || len(w.Settings.Exclude) > 0 {
		turns, err = readAgain(w, st, place)
		if err != nil {
			return nil, fmt.Errorf("read %s again: %w", place.Path, err)
		}
	}
	if slices.ContainsFunc(turns, func(t *session.Turn) bool { return t.Withheld() && t.ID == episode.Evidence.MessageID }) {
		return nil, nil
	}
	corrections, err := st.Corrections(episode.SessionID)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	whole, _ := passagesOf(turns)
	for _, p := range whole {
		texts[p.ID] = p.Text
	}
	for i, row := range rows {
		text, found := texts[row.ID]
		if found && row.Cut {
			rows[i].Text = text
			rows[i].Cut = false
		}
		rows[i].Text = corrections.Blank(rows[i].Text)
	}
	return rows, nil
}

// readAgain returns nothing if the transcript is gone.
func readAgain(w *workspace.Workspace, st *store.Store, place store.IndexedTurn) ([]*session.Turn, error) {
	cursor, err := st.Cursor(place.Path)
	if err != nil {
		return nil, err
	}
	source, err := learn.NewSource(w, st, cursor, place.From)
	if err != nil {
		return nil, err
	}
	stretch, err := source.Turns(func(step session.Step) bool {
		return step.Offset > place.To && (step.Opens || step.Kind == agent.Rewind)
	})
	if agent.FaultOfFile(err) {
		return nil, nil
	}
	return stretch.Turns, err
}

// Resume is the command that goes on with a session, or "" once its transcript is gone.
func Resume(st *store.Store, session string) (string, error) {
	turn, indexed, err := st.LastTurnOf(session)
	if err != nil || !indexed || !agent.Exists(turn.Path) {
		return "", err
	}
	return known.For(turn.Path).Resume(session), nil
}

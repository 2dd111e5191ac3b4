package curate

import (
	"fmt"
	"slices"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/store"
)

// reviewedPerKind bounds a review to the newest memories, however many there are.
const reviewedPerKind = 300

// Concern says why a memory is up for review.
type Concern string

// The concerns, in the order in which they are raised.
const (
	EditedTwice Concern = "edit"
	Conflicting Concern = "conflict"
	Broken      Concern = "guard"
	New         Concern = "new"
	GoneStale   Concern = "stale"
)

// Question asks the user whether a memory is to stay.
type Question struct {
	Concern Concern       `json:"concern"`
	Memory  memory.Memory `json:"memory"`
	// Other is the newer rule that it goes against.
	Other *memory.Memory `json:"other,omitempty"`
	// Line is the line of an instruction file that it goes against.
	Line *stale.Line `json:"line,omitempty"`
	// Rivals are the wordings of the edits that lost to its own.
	Rivals []string `json:"rivals,omitempty"`
	// CannotKeep says that the repository has withdrawn the memory, so that Keep would be refused.
	CannotKeep bool `json:"cannot_keep,omitempty"`
	// Guard is what the keeper proposes for a rule that was told and broken.
	Guard *guard.Guard `json:"guard,omitempty"`
}

// key is what an answer is filed under.
func (q Question) key() string {
	key := string(q.Concern) + " " + q.Memory.ID
	if q.Against() != "" {
		key += " " + q.Against()
	}
	if q.Guard != nil {
		key += " " + q.Guard.String()
	}
	return key
}

// Review lists the edits and the rules that conflict, what was learned and not yet looked at, and what has gone stale.
func Review(w *workspace.Workspace) ([]Question, error) {
	active, err := lastingMemories(w, memory.Active)
	if err != nil {
		return nil, err
	}
	outdated, err := lastingMemories(w, memory.Stale)
	if err != nil {
		return nil, err
	}
	all, err := editedTwice(w)
	if err != nil {
		return nil, err
	}
	clashes, err := conflicts(w, active)
	if err != nil {
		return nil, err
	}
	all = append(all, clashes...)
	all = append(all, proposedGuards(w)...)
	for _, m := range active {
		if len(m.Gone) > 0 {
			outdated = append(outdated, m)
			continue
		}
		learned := m.Source == memory.ByRule || m.Source == memory.ByModel || m.Source == memory.ByAgent
		if learned && !m.Adopted() && m.SharedFile == "" && m.SharedAs == "" {
			all = append(all, Question{Concern: New, Memory: m})
		}
	}
	for _, m := range outdated {
		refusal := Edit{Status: new(memory.Active)}.checkAgainst(m)
		all = append(all, Question{Concern: GoneStale, Memory: m, CannotKeep: refusal != nil})
	}
	return unanswered(w, all)
}

// lastingMemories lists those that have a status, the newest first.
func lastingMemories(w *workspace.Workspace, status memory.Status) ([]memory.Memory, error) {
	latest, err := search.Collect(w, workspace.Both, func(st *store.Store) ([]store.Row, error) {
		return st.LatestStatements(status, reviewedPerKind)
	})
	if err != nil {
		return nil, fmt.Errorf("list the %s memories: %w", status, err)
	}
	slices.SortStableFunc(latest, func(a, b memory.Memory) int { return b.LastSeen.Compare(a.LastSeen) })
	return slices.DeleteFunc(latest, func(m memory.Memory) bool { return !m.Lasting() && !m.Guess() }), nil
}

// editedTwice finds the memories that were edited on two machines, each unaware of the other.
func editedTwice(w *workspace.Workspace) (found []Question, err error) {
	contested, err := search.Collect(w, workspace.Both, (*store.Store).WithRivals)
	if err != nil {
		return nil, fmt.Errorf("list what was edited twice: %w", err)
	}
	for _, m := range contested {
		v, err := w.Database(m.Global).Store.View(m.ID)
		if err != nil {
			return nil, err
		}
		found = append(found, Question{Concern: EditedTwice, Memory: m, Rivals: v.Rivals})
	}
	return found, nil
}

// unanswered keeps the first question about each memory that the user has not answered.
func unanswered(w *workspace.Workspace, all []Question) ([]Question, error) {
	open := []Question{}
	asked := map[string]bool{}
	for _, q := range all {
		answered, err := w.Database(q.Memory.Global).Store.Reviewed(q.key())
		if err != nil {
			return nil, fmt.Errorf("look up the review of %s: %w", q.Memory.ID, err)
		}
		if !answered && !asked[q.Memory.ID] {
			open = append(open, q)
			asked[q.Memory.ID] = true
		}
	}
	return open, nil
}

// Keep says that a memory holds, so that it is not up for review again. A stale one becomes active.
// against is the id of a rule or line that may stay beside it, or empty.
func Keep(w *workspace.Workspace, id, against string) (memory.Memory, error) {
	if err := w.MayChange(); err != nil {
		return memory.Memory{}, err
	}
	row, st, err := find(w, id)
	if err != nil {
		return memory.Memory{}, err
	}
	m := row.Memory
	switch {
	case w.SetAside(m):
		err = w.Own.Store.SetAside(m.ID, "")
	case m.StaleInCheckout() || len(m.Gone) > 0:
		err = st.Unanchor(m)
	case m.Status == memory.Stale:
		m, err = Correct(w, id, Edit{Status: new(memory.Active)})
	}
	if err != nil {
		return m, err
	}
	defer w.Changed()
	err = st.Write(func(tx *store.Tx) error {
		if err := tx.Reaffirm(m.ID); err != nil {
			return err
		}
		m, err = tx.Correct(m.ID, func(m *memory.Memory) { m.Kept = true })
		if err != nil || against == "" {
			return err
		}
		return tx.MarkReviewed(Question{Concern: Conflicting, Memory: m, Other: &memory.Memory{ID: against}}.key())
	})
	if err != nil {
		return m, fmt.Errorf("note the review of %s: %w", id, err)
	}
	m.Global = row.Global
	return m, nil
}

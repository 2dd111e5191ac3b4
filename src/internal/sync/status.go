package sync

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
)

// Status is the state of sync as seen from one project. It is known without reaching the remote.
type Status struct {
	Remote    string    `json:"remote"`
	Encrypted bool      `json:"encrypted"`
	LastSync  time.Time `json:"last_sync,omitzero"`
	// Waiting counts the changed memories, of this project and personal ones, that have yet to be sent.
	Waiting int `json:"waiting"`
	// Machines are the others, the most recent first.
	Machines  []Machine `json:"machines"`
	StaysHome string    `json:"stays_home,omitempty"`
	// Error is why the last sync failed, if it did.
	Error string `json:"error,omitempty"`
}

// ReadStatus is nil unless sync.url is set. A store that cannot be read is not counted.
func ReadStatus(w *workspace.Workspace) *Status {
	if w.Settings.Sync.URL == "" {
		w.Log.Resolve(workspace.AreaSync, "")
		return nil
	}
	state := loadState(w.Env, config.WithoutPassword(w.Settings.Sync.URL))
	s := &Status{
		Remote: state.Remote, Encrypted: w.Settings.Sync.Key != "", LastSync: state.LastSync,
		Machines: []Machine{}, StaysHome: StaysHome(w), Error: state.Error,
	}
	for _, m := range state.Machines {
		if m.ID != state.Writer {
			s.Machines = append(s.Machines, m)
		}
	}
	slices.SortFunc(s.Machines, func(a, b Machine) int { return cmp.Or(b.LastSync.Compare(a.LastSync), cmp.Compare(a.ID, b.ID)) })
	stores, _ := w.Stores()
	for _, st := range stores {
		if st.Global || s.StaysHome == "" {
			count, _ := st.CountUnsent(spacesOf(w, st.Global)[0])
			s.Waiting += count
		}
	}
	return s
}

// Begun reports whether the project has been synced before on this machine.
func Begun(w *workspace.Workspace) bool {
	st, _ := w.Open(&w.Own, false) // whoever needs the store reports its trouble
	if st == nil {
		return false
	}
	rules, _ := st.Fact(rulesFact)
	return rules != ""
}

// JustFilled says, once, how many memories the first sync of the project and of the personal memories brought.
func JustFilled(w *workspace.Workspace) (int, error) {
	if w.Settings.Sync.URL == "" {
		return 0, nil
	}
	stores, err := w.Stores()
	total := 0
	for _, st := range stores {
		fact, err := st.Fact(filledFact)
		if err == nil && fact != "" {
			err = st.SetFact(filledFact, "")
		}
		if err != nil {
			return total, err
		}
		count, _ := strconv.Atoi(fact) // it is usually empty
		total += count
	}
	return total, err
}

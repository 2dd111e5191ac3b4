package sync

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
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

// state is what a machine remembers of its syncs, outside the stores. Losing it does no harm.
type state struct {
	// Writer is in the name of every batch that this machine writes. Host names are not unique enough.
	Writer   string    `json:"writer"`
	Remote   string    `json:"remote"`
	LastSync time.Time `json:"last_sync"`
	Error    string    `json:"error,omitempty"`
	// Machines are the notes that machines left on the remote, by the names of their batches.
	Machines map[string]Machine `json:"machines"`
}

func stateFile(env config.Env) string { return filepath.Join(env.DataDir(), "sync", "state.json") }

func loadState(env config.Env, remote string) state {
	var s state
	if !textfile.ReadJSON(stateFile(env), &s) || s.Writer == "" {
		s = state{Writer: memory.NewID(rand.Text())}
	}
	if s.Remote != remote {
		s = state{Writer: s.Writer, Remote: remote}
	}
	return s
}

func (s state) save(env config.Env) error {
	if err := textfile.WriteJSON(stateFile(env), s); err != nil {
		return fmt.Errorf("keep the state of sync: %w", err)
	}
	return nil
}

// noteOutcome keeps how a sync went for status, and any trouble for the user's next session.
func (r *run) noteOutcome(w *workspace.Workspace, failure error) error {
	r.state.Error = strings.Join(r.result.Problems, "; ")
	if failure == nil {
		r.state.LastSync = r.env.Now()
	} else {
		r.state.Error = memory.OneLine(secret.Redact(workspace.Explain(failure)))
	}
	if r.state.Error == "" {
		w.Log.Resolve(workspace.AreaSync, "")
	} else {
		message := "sync failed: " + r.state.Error + ". Nothing here is lost; `carryover sync` tries again."
		_ = w.Log.Report(workspace.AreaSync, "", message) // if it cannot be kept, neither can the state, and that is reported
	}
	return r.state.save(r.env)
}

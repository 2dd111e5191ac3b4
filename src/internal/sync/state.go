package sync

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
)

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
	content, err := os.ReadFile(stateFile(env))
	if err != nil || json.Unmarshal(content, &s) != nil || s.Writer == "" {
		s = state{Writer: memory.NewID(rand.Text())}
	}
	if s.Remote != remote {
		s = state{Writer: s.Writer, Remote: remote}
	}
	return s
}

func (s state) save(env config.Env) error {
	content, err := json.Marshal(s)
	if err == nil {
		err = textfile.Write(stateFile(env), content)
	}
	if err != nil {
		return fmt.Errorf("keep the state of sync: %w", err)
	}
	return nil
}

// takeLock waits until no other process on this machine is syncing.
func takeLock(env config.Env) (*flock.Flock, error) {
	dir := filepath.Dir(stateFile(env))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	return lock, lock.Lock()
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

package stale

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/gitlog"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

const (
	entriesChecked = 2000
	// citesNames is a fact that is set while there is anything to check.
	citesNames = "cites names"
	// settling is how long the work of which an entry tells may wait for its commit.
	settling = 24 * time.Hour
)

// nameCheck is one look at a checkout's code.
type nameCheck struct {
	code
	w  *workspace.Workspace
	st *store.Store
}

// newNameCheck returns nil where there is nothing to check, or no git to ask.
func newNameCheck(w *workspace.Workspace) (*nameCheck, error) {
	st, err := w.Store()
	_, noGit := exec.LookPath("git")
	if st == nil || noGit != nil || w.Pace == workspace.InHook || !w.Project.InGit() || w.MayChange() != nil {
		return nil, err
	}
	repository := gitlog.Repository{Dir: w.Project.Root, Environ: w.Env.Environ()}
	return &nameCheck{code{repository, map[string][]string{}, map[[2]string]bool{}}, w, st}, nil
}

// CheckNames finds the paths, identifiers and tasks that entries cite and that this checkout has lost. It runs git.
func CheckNames(w *workspace.Workspace) error {
	c, err := newNameCheck(w)
	if c == nil {
		return err
	}
	place := w.Place()
	rows, err := c.st.Playbook(entriesChecked)
	if err != nil {
		return fmt.Errorf("list the entries: %w", err)
	}
	var gone []store.Gone
	cites := ""
	for _, r := range rows {
		for _, n := range checkable(r.Memory) {
			cites = "yes"
			lost, err := c.lost(r.Memory, n)
			if err != nil {
				return fmt.Errorf("look for what %s cites: %w", r.ID, err)
			}
			if lost {
				inHead, err := c.has("HEAD", n) // it fails before the first commit
				gone = append(gone, store.Gone{ID: r.ID, Name: n.text, Committed: !inHead && err == nil})
			}
		}
	}
	if w.Place() != place {
		return nil // what was found is of two branches; the next prompt asks again
	}
	return errors.Join(c.st.SetGone(place, false, gone), c.st.SetFact(citesNames, cites), c.st.SetFact(lastChecked(place)))
}

// checkable is what an entry cites. A dead end is about what is no longer there.
func checkable(m memory.Memory) []name {
	if !m.Entry() || m.Kind == memory.Failure || m.Global {
		return nil
	}
	return cited(m.Text)
}

func lastChecked(p store.Place) (fact, value string) {
	return "checked " + memory.NewID(p.Checkout), memory.NewID(p.Branch, p.Commit, p.Visit)
}

// lost reports whether the code had a name after the entry was worded, and has it no more.
// So neither a library's function is lost, nor what an entry says was removed.
func (c *nameCheck) lost(m memory.Memory, n name) (bool, error) {
	present, err := c.anchor(m, n)
	if present || err != nil || HasFiles(c.Dir, n.text) { // git may have come to ignore it
		return false, err
	}
	had, waived, err := c.st.NameAnchored(m, n.text)
	if had || waived || err != nil {
		return had && !waived, err
	}
	worded := m.LastSeen
	if m.Edited {
		worded = memory.Later(worded, m.UpdatedAt)
	}
	settled := worded.Add(settling)
	if settled.After(c.w.Env.Now()) || c.w.Project.Commit() == "" {
		return false, nil
	}
	commit, err := c.CommitAt(settled)
	if commit == "" {
		return false, err
	}
	return c.has(commit, n)
}

func (c *nameCheck) anchor(m memory.Memory, n name) (present bool, err error) {
	present, err = c.has(gitlog.WorkTree, n)
	if !present {
		return false, err
	}
	return true, c.st.AnchorName(m, n.text)
}

// AnchorNames notes which of the names in a new wording the code has. What it misses is left to the worker.
func AnchorNames(w *workspace.Workspace, m memory.Memory) {
	if err := anchorNames(w, m); err != nil {
		w.Log.Debug("the cited names could not be looked for", "id", m.ID, "error", err)
	}
}

func anchorNames(w *workspace.Workspace, m memory.Memory) error {
	names := checkable(m)
	if len(names) == 0 {
		return nil
	}
	c, err := newNameCheck(w)
	if c == nil {
		return err
	}
	for _, n := range names {
		if _, err := c.anchor(m, n); err != nil {
			return err
		}
	}
	return c.st.SetFact(citesNames, "yes")
}

// CheckLater has the worker check the code, if entries cite any. With onlyIfMoved it waits for another commit or branch.
func CheckLater(w *workspace.Workspace, onlyIfMoved bool) error {
	st := w.Own.Store
	mayChange := w.MayChange() == nil
	if st == nil || !w.Project.InGit() || !mayChange {
		return nil
	}
	cites, err := st.Fact(citesNames)
	if cites == "" {
		return err
	}
	fact, now := lastChecked(w.Place())
	last, err := st.Fact(fact)
	if err != nil || onlyIfMoved && last == now {
		return err
	}
	job := w.Job(queue.JobCheck)
	job.Key = w.Project.Root
	return w.Later(job)
}

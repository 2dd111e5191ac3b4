// Package sync exchanges memory with the user's other machines, through a remote that they all reach.
//
// A machine unites the batches that it has not read with its store, sends each record that no batch holds,
// and rewrites each batch that holds what it has erased. The second rule also repairs a remote that lost a batch.
package sync

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"carryover/src/internal/evidence/relearn"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/remote"
)

// ErrNoURL says that sync has not been set up.
var ErrNoURL = errors.New("there is nowhere to sync with: run `carryover config set sync.url FOLDER`, or give it a postgres:// URL")

// Options say what a sync covers.
type Options struct {
	// AllProjects adds every other project to the workspace's own and the personal memories.
	AllProjects bool
	DryRun      bool
	// Encrypt first encrypts, with sync.key, what the remote holds in the clear.
	Encrypt bool
	// Progress, if set, hears how much of a step is done.
	Progress func(step string, done, total int)
}

// Result says what a sync did, or would do.
type Result struct {
	Remote string `json:"remote"`
	DryRun bool   `json:"dry_run"`
	Counts
	Projects []ProjectResult `json:"projects"`
	// Incomplete are files that have not arrived in full. A later sync reads them.
	Incomplete []string `json:"incomplete"`
	// Problems did not stop the sync. Each says what to do.
	Problems []string `json:"problems"`
}

// Counts are numbers of memories.
type Counts struct {
	Sent     int `json:"sent"`
	Received int `json:"received"`
	// Removed had been forgotten or retracted on another machine.
	Removed int `json:"removed"`
}

// ProjectResult is the part of a Result that is about one project, or about the personal memories.
type ProjectResult struct {
	Name   string `json:"name"`
	Global bool   `json:"global,omitempty"`
	Counts
	// StaysHome says why it was not synced, if it was not.
	StaysHome string `json:"stays_home,omitempty"`
	// Unmatched says that it is known by its path alone, under which no other machine has sent anything.
	Unmatched bool `json:"unmatched,omitempty"`
}

// run is one sync.
type run struct {
	Options
	env config.Env
	// settings are those that hold outside any project.
	settings config.Settings
	remote   remote.Remote
	key      batch.Key
	state    state
	result   Result
}

// Run syncs the personal memories and the workspace's project. It keeps how that went for status.
func Run(w *workspace.Workspace, opts Options) (Result, error) {
	r := &run{Options: opts, env: w.Env, settings: config.Load(w.Env, config.Place{})}
	if r.settings.Broken != nil {
		return Result{}, fmt.Errorf("nothing was synced, because the settings cannot be read: %w", r.settings.Broken)
	}
	if r.settings.Sync.URL == "" {
		return Result{}, ErrNoURL
	}
	r.result = Result{
		Remote: config.WithoutPassword(r.settings.Sync.URL), DryRun: opts.DryRun,
		Projects: []ProjectResult{}, Incomplete: []string{}, Problems: []string{},
	}
	if opts.DryRun {
		r.state = loadState(w.Env, r.result.Remote)
		err := r.syncAll(w)
		return r.result, err
	}
	lock, err := textfile.Lock(context.Background(), filepath.Join(filepath.Dir(stateFile(w.Env)), "lock"))
	if err != nil {
		return Result{}, fmt.Errorf("wait for another sync: %w", err)
	}
	defer lock.Close()
	r.state = loadState(w.Env, r.result.Remote)
	err = r.syncAll(w)
	return r.result, errors.Join(err, r.noteOutcome(w, err))
}

func (r *run) syncAll(w *workspace.Workspace) (err error) {
	r.key, err = readKey(r.env, r.settings.Sync.Key)
	if err != nil {
		return err
	}
	r.remote, err = r.open()
	if err != nil {
		return err
	}
	defer r.remote.Close()
	if r.Encrypt {
		if err := r.encryptAll(); err != nil {
			return fmt.Errorf("encrypt the remote: %w", err)
		}
	}
	if err := r.meetMachines(); err != nil {
		return err
	}
	// The personal memories come first: forgetting one takes its echoes out of the projects.
	if err := r.syncPersonal(w); err != nil {
		return err
	}
	failures := []error{r.syncProject(w)}
	for _, p := range w.Registry.All() {
		if r.AllProjects && p.ID != w.Project.ID {
			other := w.Other(p)
			failures = append(failures, r.syncProject(other), other.Close())
		}
	}
	// A project passes on the records of its memories that have become personal.
	if !r.DryRun {
		failures = append(failures, r.syncPersonal(w))
	}
	return errors.Join(failures...)
}

func (r *run) syncPersonal(w *workspace.Workspace) error {
	personal := ProjectResult{Name: "personal", Global: true, StaysHome: homeBySettings(r.settings)}
	if err := r.syncStore(w, personal, r.settings); err != nil {
		return fmt.Errorf("sync the personal memories: %w", err)
	}
	return nil
}

func (r *run) syncProject(w *workspace.Workspace) error {
	err := w.Mending(func() error {
		if !r.DryRun && len(w.Settings.Exclude) > 0 {
			if err := relearn.Exclude(w); err != nil {
				return err
			}
		}
		return r.syncStore(w, ProjectResult{Name: w.Project.Name, StaysHome: StaysHome(w)}, w.Settings)
	})
	if err != nil {
		return fmt.Errorf("sync project %s: %w", w.Project.Name, err)
	}
	return nil
}

func (r *run) syncStore(w *workspace.Workspace, part ProjectResult, rules config.Settings) (err error) {
	e := &exchange{run: r, ProjectResult: part, w: w, rules: rules}
	e.received, e.removed, e.summarised = map[string]bool{}, map[string]bool{}, map[string]bool{}
	if e.StaysHome == "" {
		err = e.sync()
	}
	if e.st != nil || e.StaysHome != "" {
		r.result.add(e.ProjectResult)
	}
	return err
}

func (r *Result) add(p ProjectResult) {
	r.Counts.add(p.Counts)
	if p.Global && len(r.Projects) > 0 && r.Projects[0].Global {
		r.Projects[0].add(p.Counts)
		return
	}
	r.Projects = append(r.Projects, p)
}

func (c *Counts) add(more Counts) {
	c.Sent += more.Sent
	c.Received += more.Received
	c.Removed += more.Removed
}

func (r *run) progress(step string, done, total int) {
	if r.Progress != nil {
		r.Progress(step, done, total)
	}
}

// maxProblems bounds a report: one cause can spoil every record.
const maxProblems = 10

func (r *run) problem(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if len(r.result.Problems) < maxProblems && !slices.Contains(r.result.Problems, text) {
		r.result.Problems = append(r.result.Problems, text)
	}
}

// Package workspace says which project, which settings and which databases are
// meant. It is opened once and handed to a verb.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"carryover/src/internal/config"
	"carryover/src/internal/logs"
	"carryover/src/internal/project"
)

// Info names the workspace's project.
func (w *Workspace) Info() ProjectInfo { return InfoOf(w.Project) }

// Likeliest is the id of the project that someone here most likely wants to
// see: this one, or from a folder that is no project, the one last written to.
func (w *Workspace) Likeliest() string {
	id := w.Project.ID
	if w.Project.InGit() || w.Registry.Known(w.Project) {
		return id
	}
	var latest time.Time
	for _, p := range w.Registry.All() {
		if info, err := os.Stat(p.Database(w.Env)); err == nil && info.ModTime().After(latest) {
			id, latest = p.ID, info.ModTime()
		}
	}
	return id
}

// Pace says how long a door can afford to wait.
type Pace int

// The paces.
const (
	// Patient waits for other processes.
	Patient Pace = iota
	// Hurried is a hook's: it soon gives up on a lock, and leaves what is slow to the worker.
	InHook
)

func (p Pace) Wait() time.Duration {
	if p == InHook {
		return 300 * time.Millisecond
	}
	return 30 * time.Second
}

// Workspace is one project with its settings and stores. It opens a store when
// it first needs it, and is for one goroutine at a time.
type Workspace struct {
	Env      config.Env
	Project  project.Project
	Settings config.Settings
	Log      *logs.Log
	// Warn, if set, hears of things that went wrong without failing the operation.
	Warn func(message string)
	// Untold, if set, hears of trouble that could not even be written down.
	Untold func(message string)

	Pace     Pace
	Registry project.Registry
	Own      Files
	Personal Files
}

// At is the workspace of a folder, or of the project that CARRYOVER_PROJECT_NAME names.
func At(env config.Env, dir string, pace Pace) *Workspace {
	registry := project.Load(env)
	return newWorkspace(env, registry, ProjectAt(env, registry, dir), pace)
}

func ProjectAt(env config.Env, registry project.Registry, dir string) project.Project {
	checkout := project.Locate(env.Abs(dir))
	if name := env.ProjectName(); name != "" {
		return registry.Named(name, checkout)
	}
	return registry.At(checkout)
}

// Choose is the workspace that --project names: a folder, or else a project's
// name or id. With create, a name that no project has starts a new one.
func Choose(env config.Env, choice string, create bool) (*Workspace, error) {
	registry := project.Load(env)
	if choice == "" {
		return newWorkspace(env, registry, here(env, registry), Patient), nil
	}
	if info, err := os.Stat(env.Abs(choice)); err == nil && info.IsDir() {
		return newWorkspace(env, registry, registry.At(project.Locate(env.Abs(choice))), Patient), nil
	}
	p, err := registry.Find(choice)
	if errors.Is(err, project.ErrUnknown) && strings.ContainsAny(choice, `/\`) {
		if gone := registry.At(project.Locate(env.Abs(choice))); registry.Known(gone) && gone.Main == gone.Spelled && gone.Main == env.Abs(choice) {
			p, err = gone, nil
		}
	} else if errors.Is(err, project.ErrUnknown) && create {
		p, err = registry.Named(choice, project.Checkout{}), nil
	}
	if err != nil {
		return nil, err
	}
	return newWorkspace(env, registry, p, Patient), nil
}

// here is the working folder's project. Claude's shell is not told where its
// session started, so outside git the nearest known folder above stands for that.
func here(env config.Env, registry project.Registry) project.Project {
	p := ProjectAt(env, registry, env.Dir)
	if p.InGit() || registry.Known(p) || env.Getenv("CLAUDECODE") == "" || env.ProjectName() != "" {
		return p
	}
	nearest := ""
	for _, known := range registry.All() {
		if _, inside := known.Rel(env.Dir, "."); inside && known.Root != env.Home && len(known.Root) > len(nearest) {
			p, nearest = known, known.Root
		}
	}
	return p
}

func newWorkspace(env config.Env, registry project.Registry, p project.Project, pace Pace) *Workspace {
	w := &Workspace{Env: env, Project: p, Settings: config.Load(env, p.Place()), Log: logs.New(env), Pace: pace, Registry: registry}
	w.locateDatabases()
	return w
}

// AsHook sets the pace to a hook's.
func (w *Workspace) AsHook() *Workspace {
	w.Pace = InHook
	return w
}

// ProjectInfo names a project. Its ID can be given wherever a name can.
type ProjectInfo struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Dir  string `json:"dir"`
}

func InfoOf(p project.Project) ProjectInfo { return ProjectInfo{ID: p.ID, Name: p.Name, Dir: p.Root} }

// Projects lists every project that has memory.
func Projects(env config.Env) []ProjectInfo {
	all := []ProjectInfo{}
	for _, p := range project.Load(env).All() {
		all = append(all, InfoOf(p))
	}
	return all
}

// Other is the workspace of another project, at this one's pace.
func (w *Workspace) Other(p project.Project) *Workspace {
	o := newWorkspace(w.Env, w.Registry, p, w.Pace)
	o.Warn = w.Warn
	return o
}

// Close closes the stores that were opened.
func (w *Workspace) Close() error { return errors.Join(w.Own.close(), w.Personal.close()) }

func (w *Workspace) Warnf(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); w.Warn != nil {
		w.Warn(message)
	} else {
		w.Log.Warn(message)
	}
}

// ErrNotRecording wraps every reason for which the settings forbid storing.
var ErrNotRecording = errors.New("nothing was changed")

// Excluded reports whether the project must never be recorded.
func (w *Workspace) Excluded() bool { return w.Settings.Excludes(w.Env, w.Project.Place()) }

// OffTheRecord reports whether the project is excluded, or may be for all that can be read of the settings.
func (w *Workspace) OffTheRecord() bool { return w.Settings.Broken != nil || w.Excluded() }

// MaySave says why a memory that is asked for cannot be stored, or nil.
func (w *Workspace) MaySave() error {
	if err := w.MayChange(); err != nil {
		return err
	}
	if w.Excluded() {
		return fmt.Errorf("%w: the exclude setting covers %s; see `carryover config`", ErrNotRecording, w.Project.Name)
	}
	return nil
}

// MayChange says why what is stored cannot be changed, or nil.
func (w *Workspace) MayChange() error {
	switch s := w.Settings; {
	case s.Broken != nil:
		return fmt.Errorf("%w, because the settings cannot be read: %w", ErrNotRecording, s.Broken)
	case !s.Mode.Saves():
		return fmt.Errorf("%w: mode is %s, as set by %s", ErrNotRecording, s.Mode, s.Origins["mode"])
	}
	return nil
}

// Learns reports whether hooks may record here unasked.
func (w *Workspace) Learns() bool { return w.Settings.Mode.Learns() && w.MaySave() == nil }

// ExcludedFiles tests paths against the exclude setting; it is nil if that is empty.
func (w *Workspace) ExcludedFiles(root string) func(string) bool {
	if len(w.Settings.Exclude) == 0 {
		return nil
	}
	return func(file string) bool { return w.Settings.ExcludesFile(w.Env, root, file) }
}

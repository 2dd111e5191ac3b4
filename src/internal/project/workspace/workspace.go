// Package workspace says which project, which settings and which databases are
// meant. It is opened once and handed to a verb.
package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/logs"
)

// Pace says how long the caller can afford to wait.
type Pace int

// The paces.
const (
	// Patient waits for other processes.
	Patient Pace = iota
	// InHook soon gives up on a lock, and leaves what is slow to the worker.
	InHook
)

// Wait is how long to wait for another process's lock.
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
	// Untold, if set, is given a message for the user that could not be kept on disk.
	Untold func(message string)

	Pace     Pace
	Registry project.Registry
	// Own is the project's database, and Personal the one that every project shares.
	Own, Personal Files

	// around is the workspace of the surrounding project, once it has been opened.
	around *Workspace
}

// At is the workspace of a folder, or of the project that CARRYOVER_PROJECT_NAME names.
func At(env config.Env, dir string, pace Pace) *Workspace {
	registry := project.Load(env)
	return newWorkspace(env, registry, ProjectAt(env, registry, dir), pace)
}

// ProjectAt is the project of a folder, or the one that CARRYOVER_PROJECT_NAME names.
func ProjectAt(env config.Env, registry project.Registry, dir string) project.Project {
	checkout := project.Locate(env.Abs(dir))
	name := env.ProjectName()
	if name != "" {
		return registry.Named(name, checkout)
	}
	return registry.At(checkout)
}

// Choose is the workspace that --project names: a folder, or else a project's
// name or id. With create, a name that no project has starts a new one.
func Choose(env config.Env, choice string, create bool) (*Workspace, error) {
	if err := datadir.Check(env); err != nil {
		return nil, err
	}
	registry := project.Load(env)
	if choice == "" {
		return newWorkspace(env, registry, here(env, registry), Patient), nil
	}
	p, err := registry.Choose(choice)
	if create && errors.Is(err, project.ErrUnknown) && !project.IsPath(choice) {
		p = registry.Named(choice, project.Checkout{})
	} else if err != nil {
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
		_, inside := known.Rel(env.Dir, ".")
		if inside && known.Root != env.Home && len(known.Root) > len(nearest) {
			p = known
			nearest = known.Root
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

// Other is the workspace of another project, at this one's pace.
func (w *Workspace) Other(p project.Project) *Workspace {
	other := newWorkspace(w.Env, w.Registry, p, w.Pace)
	other.Warn = w.Warn
	return other
}

// Close closes the stores that were opened.
func (w *Workspace) Close() error {
	if w.around != nil {
		_ = w.around.Close() // it was only read
	}
	return errors.Join(w.Own.close(), w.Personal.close())
}

// ProjectInfo names a project. Its ID can be given wherever a name can.
type ProjectInfo struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Key is the same on every machine.
	Key string `json:"key"`
	// Folders are all that lead to the project; Dir is the one in use, or the newest.
	Folders []string `json:"folders"`
}

// Info names the workspace's project.
func (w *Workspace) Info() ProjectInfo { return w.InfoOf(w.Project) }

// InfoOf names any project.
func (w *Workspace) InfoOf(p project.Project) ProjectInfo {
	return ProjectInfo{ID: p.ID, Name: p.Name, Dir: p.Root, Key: w.Registry.Key(p), Folders: w.Registry.Folders(p)}
}

// FilePath gives a path as memories hold it: from the project's root if it is
// inside. A relative one is taken from the working folder if it exists there.
func (w *Workspace) FilePath(file string) string {
	abs := w.Env.Abs(file)
	relative := !filepath.IsAbs(file) && !strings.HasPrefix(file, "~")
	rel, inside := w.Project.Rel("", abs)
	if inside && w.Project.Root != "" && (!relative || FileSize(abs) >= 0) {
		return rel
	}
	if relative {
		return filepath.ToSlash(filepath.Clean(file))
	}
	return abs
}

// SessionsDir holds a small file or two for each recent session.
func SessionsDir(dataDir string) string { return filepath.Join(dataDir, "sessions") }

// FileSize is -1 for a file that is not there.
func FileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

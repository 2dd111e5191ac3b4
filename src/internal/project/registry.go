package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"

	"carryover/src/internal/config"
	"carryover/src/internal/textfile"
)

const registryFile = "projects.json"

// Registry lists the projects that have memory.
type Registry struct {
	entries []entry
	// fromBackup says that the data folder's own list is missing or damaged.
	fromBackup bool
}

// Load reads the registry, from the backup folder if need be. If both are
// lost, projects are found again all the same, since ids are derived.
func Load(env config.Env) Registry {
	for i, dir := range []string{env.DataDir(), env.BackupDir()} {
		var entries []entry
		if content, err := os.ReadFile(filepath.Join(dir, registryFile)); err == nil && json.Unmarshal(content, &entries) == nil {
			return Registry{entries: entries, fromBackup: i > 0}
		}
	}
	return Registry{}
}

// All lists the known projects by name.
func (r Registry) All() []Project {
	all := make([]Project, len(r.entries))
	for i, e := range r.entries {
		all[i] = e.home("it is a known project")
	}
	slices.SortFunc(all, func(a, b Project) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return all
}

// ErrUnknown says that no project has the name asked for.
var ErrUnknown = errors.New("no such project")

// Find looks a project up by its name or id.
func (r Registry) Find(name string) (Project, error) {
	found := r.called(name)
	if len(found) == 1 {
		return found[0].home("it was chosen by name"), nil
	}
	if len(found) == 0 {
		return Project{}, fmt.Errorf("%w: %q is neither a folder nor a project's name; `carryover projects` lists them", ErrUnknown, name)
	}
	var choices strings.Builder
	for _, e := range found {
		fmt.Fprintf(&choices, "\n  %s  %s", e.ID, e.home("").Root)
	}
	return Project{}, fmt.Errorf("%d projects are called %q; give the folder or id of one:%s", len(found), name, &choices)
}

func (r Registry) called(name string) []entry {
	var found []entry
	for _, e := range r.entries {
		if e.ID == name {
			return []entry{e}
		}
		if strings.EqualFold(e.Name, name) {
			found = append(found, e)
		}
	}
	return found
}

// Known reports whether the project is in the registry under any folder.
func (r Registry) Known(p Project) bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool { return e.ID == p.ID })
}

// Register records the project and the folder it is seen from. It costs
// nothing when the registry has both. Another process may have registered the
// same repository meanwhile, so the project to use is returned.
func (r Registry) Register(env config.Env, p Project) (Project, error) {
	if p.listed && !r.fromBackup {
		return p, nil
	}
	if err := os.MkdirAll(env.DataDir(), 0o700); err != nil {
		return p, err
	}
	path := filepath.Join(env.DataDir(), registryFile)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return p, err
	}
	defer lock.Close()

	r = Load(env)
	if !p.named && !r.Known(p) {
		p = r.At(p.Checkout)
	}
	if !r.add(p) && !r.fromBackup {
		p.listed = true
		return p, nil
	}
	content, err := json.Marshal(r.entries)
	if err == nil {
		err = textfile.Write(path, content)
	}
	if err == nil {
		p.listed = true
		// The worker reports a backup folder that cannot be written.
		_ = textfile.Write(filepath.Join(env.BackupDir(), registryFile), content)
	}
	return p, err
}

// add reports whether the registry changed.
func (r *Registry) add(p Project) bool {
	i := slices.IndexFunc(r.entries, func(e entry) bool { return e.ID == p.ID })
	if i < 0 {
		i = len(r.entries)
		r.entries = append(r.entries, entry{ID: p.ID, Name: p.Name, Named: p.named})
	} else if p.listed || p.Main == "" || slices.Contains(r.entries[i].Clones, p.clone()) {
		return false
	}
	if e := &r.entries[i]; p.Main != "" {
		here := p.clone()
		// A folder that the repository has left may one day hold another.
		e.Clones = append(slices.DeleteFunc(e.Clones, func(c clone) bool {
			return c.Dir == here.Dir || c.Birth != "" && c.Birth == here.Birth && !exists(c.Dir)
		}), here)
	}
	return true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
)

// Registry lists the projects that have memory.
type Registry struct {
	env     config.Env
	entries []entry
	// recovered says that the data folder's own list is missing or damaged.
	recovered bool
}

// All lists the known projects by name.
func (r Registry) All() []Project {
	all := make([]Project, len(r.entries))
	for i, e := range r.entries {
		all[i] = e.fromItsFolder("it is a known project")
	}
	slices.SortFunc(all, func(a, b Project) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return all
}

// ErrUnknown says that no project has the name asked for.
var ErrUnknown = errors.New("no such project")

// Find looks a project up by its name or id.
func (r Registry) Find(name string) (Project, error) {
	found := r.called(name)
	switch len(found) {
	case 0:
		return Project{}, fmt.Errorf("%w: %q is neither a folder nor a project's name; `carryover projects` lists them", ErrUnknown, name)
	case 1:
		return found[0].fromItsFolder("it was chosen by name"), nil
	}
	var choices strings.Builder
	for _, e := range found {
		fmt.Fprintf(&choices, "\n  %s  %s", e.ID, e.fromItsFolder("").Root)
	}
	return Project{}, fmt.Errorf("%d projects are called %q; give the folder or id of one:%s", len(found), name, &choices)
}

// Choose finds the project that a user means by a folder, which may be gone, or by a name or id.
func (r Registry) Choose(choice string) (Project, error) {
	dir := r.env.Abs(choice)
	info, err := os.Stat(dir)
	if err == nil && info.IsDir() {
		return r.At(Locate(dir)), nil
	}
	p, err := r.Find(choice)
	if errors.Is(err, ErrUnknown) && IsPath(choice) {
		gone := r.At(Locate(dir))
		if r.Known(gone) && gone.Main == dir {
			return gone, nil
		}
	}
	return p, err
}

// IsPath reports whether what a user typed can only be a folder, and not a name.
func IsPath(choice string) bool { return strings.ContainsAny(choice, `/\`) }

func (r Registry) called(name string) []entry {
	e, ok := r.byID(name)
	if ok {
		return []entry{e}
	}
	var found []entry
	for _, e := range r.entries {
		if strings.EqualFold(e.Name, name) {
			found = append(found, e)
		}
	}
	return found
}

// index is the place of the project that has an id or has taken it over, or -1.
func (r Registry) index(id string) int {
	return slices.IndexFunc(r.entries, func(e entry) bool { return e.ID == id || slices.Contains(e.Merged, id) })
}

func (r Registry) byID(id string) (entry, bool) {
	i := r.index(id)
	if i < 0 {
		return entry{}, false
	}
	return r.entries[i], true
}

// Known reports whether the project is in the registry under any folder.
func (r Registry) Known(p Project) bool { return r.index(p.ID) >= 0 }

// IsNamed reports whether a project is found by its name, and so needs no folder.
func (r Registry) IsNamed(p Project) bool {
	e, _ := r.byID(p.ID)
	return e.Named
}

// Folders lists the folders that lead to a project.
func (r Registry) Folders(p Project) []string {
	e, _ := r.byID(p.ID)
	folders := []string{}
	for _, c := range e.Clones {
		if e.owns(c) {
			folders = append(folders, c.Dir)
		}
	}
	return folders
}

// Twin finds another project with the same remote as p, which the user has not asked to keep apart.
func (r Registry) Twin(p Project) (Project, bool) {
	own, _ := r.byID(p.ID)
	if p.named || own.Key != "" {
		return Project{}, false
	}
	r.entries = slices.DeleteFunc(slices.Clone(r.entries), func(e entry) bool { return e.ID == p.ID || e.Named || e.Key != "" })
	e, _, ok := r.find(p.examine(r.env), func(known, here clone) bool { return known.Dir != here.Dir && r.sameRemote(known, here) })
	return e.fromItsFolder("it has the same git remote"), ok
}

// Register records the project and the folder it is seen from. It costs
// nothing when the registry has both. Another process may have registered the
// same repository meanwhile, so the project to use is returned.
func (r Registry) Register(p Project) (Project, error) {
	if p.listed && !r.recovered {
		return p, nil
	}
	err := r.update(func(latest *Registry) error {
		if !p.named && !latest.Known(p) {
			p = latest.At(p.Checkout)
		}
		latest.add(p)
		return nil
	})
	p.listed = err == nil
	return p, err
}

func (r *Registry) add(p Project) {
	if !r.Known(p) {
		r.entries = append(r.entries, entry{ID: p.ID, Name: p.Name, Named: p.named})
	}
	if p.listed || p.Main == "" {
		return
	}
	here := p.examine(r.env)
	own := r.index(p.ID)
	for i := range r.entries {
		// Never take a project's only folder: without it the user could not tell which project that is.
		if i != own && !p.named && len(r.entries[i].Clones) > 1 {
			r.entries[i].release(here)
		}
	}
	if len(r.entries[own].Clones) == 0 && !r.entries[own].Named {
		r.entries[own].Name = p.Name // it was lost with the registry
	}
	r.entries[own].record(here)
}

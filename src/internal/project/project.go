package project

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
)

// Project is one body of memory, seen from one checkout.
type Project struct {
	Checkout
	ID   string
	Name string
	// Why says how the project was recognised.
	Why string
	// SplitFrom is the id of a project that the checkout is leaving. This one is to begin with a copy of its memory.
	SplitFrom string

	named  bool // chosen by name rather than by folder
	listed bool // the registry already has it, as it is now
}

// Place is the project as settings see it.
func (p Project) Place() config.Place {
	dirs := []string{p.Root, p.Main, p.Spelled}
	if !p.InGit() && p.Subfolder != "" {
		dirs = append(dirs, p.Folder(), p.asked)
	}
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return dir == "" })
	return config.Place{Name: p.Name, Dirs: dirs}
}

// Database is the path of the project's database.
func (p Project) Database(env config.Env) string {
	return filepath.Join(env.DataDir(), "projects", p.ID, "memory.db")
}

// Backup is the path of that database's backup.
func (p Project) Backup(env config.Env) string {
	return filepath.Join(env.BackupDir(), p.ID+".db")
}

// CheckoutAt describes the checkout of a session of this project that started in dir.
func (r Registry) CheckoutAt(p Project, dir string) Checkout {
	if dir == "" || dir == p.asked {
		return p.Checkout
	}
	c := r.ignoringDotfiles(Locate(dir))
	if !c.InGit() && !p.InGit() && holds(p.Root, c.Root) {
		return c.asPartOf(p.Root)
	}
	return c
}

// Key names the project in the same way on every machine, and gives away neither folder nor remote.
// It comes from the project's remote, or else its first commit, or else its place in the home folder.
func (r Registry) Key(p Project) string {
	e, known := r.byID(p.ID)
	if !known {
		e = entry{Name: p.Name, Named: p.named}
	}
	if p.Main != "" && (!p.listed || !known) {
		e.Clones = slices.Clone(e.Clones)
		e.record(p.examine(r.env))
	}
	return r.keyOf(e)
}

func (r Registry) keyOf(e entry) string {
	if e.Key != "" {
		return e.Key
	}
	if e.Named || len(e.Clones) == 0 {
		return newKey("name", strings.ToLower(e.Name))
	}
	var clones []clone
	for _, c := range e.Clones {
		now, ok := c.present(r.env)
		if ok {
			c = c.updatedTo(now)
		}
		if c.isHosted() {
			return newKey("remote", canonical(c.Remote))
		}
		clones = append(clones, c)
	}
	// A repository on this machine and its clones have the key of the one they came from.
	first := clones[0]
	source, ok := repositoryAt(first.Remote)
	if first.Remote != "" && ok {
		first = source.examine(r.env)
	}
	switch {
	case first.Remote != "":
		return newKey("remote", canonical(first.Remote))
	case first.FirstCommit != "":
		return newKey("commit", first.FirstCommit)
	}
	return newKey("folder", filepath.ToSlash(strings.TrimPrefix(first.Dir, resolve(r.env.Home))))
}

func newKey(kind, value string) string {
	return memory.NewID("key", kind, value) + memory.NewID(kind, value, "key")
}

// newID is a readable form of name, and a hash of origin.
func newID(name, origin string) string {
	slug := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return '-'
	}, name)
	slug = strings.Trim(slug[:min(len(slug), 32)], "-")
	if slug == "" {
		slug = "project"
	}
	return slug + "-" + memory.NewID(origin)
}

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

package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/config"
	"carryover/src/internal/memory"
)

// Project is one body of memory, seen from one checkout.
type Project struct {
	Checkout
	ID   string
	Name string
	// Why says how the project was recognised.
	Why string

	named  bool // chosen by name rather than by folder
	listed bool // the registry already has it, as it is now
}

// Place is the project as settings see it.
func (p Project) Place() config.Place {
	return config.Place{Name: p.Name, Dirs: slices.DeleteFunc(slices.Compact([]string{p.Root, p.Main, p.Spelled}), func(dir string) bool { return dir == "" })}
}

// Database is the path of the project's database.
func (p Project) Database(env config.Env) string {
	return filepath.Join(env.DataDir(), "projects", p.ID, "memory.db")
}

// Backup is the path of that database's backup.
func (p Project) Backup(env config.Env) string {
	return filepath.Join(env.BackupDir(), p.ID+".db")
}

// entry is what the registry keeps of a project.
type entry struct {
	ID     string  `json:"id"`
	Name   string  `json:"name"`
	Named  bool    `json:"named,omitempty"`
	Clones []clone `json:"clones"`
}

type clone struct {
	Dir    string `json:"dir"`
	Birth  string `json:"birth,omitempty"`
	Remote string `json:"remote,omitempty"`
}

func (c Checkout) clone() clone { return clone{Dir: c.Main, Birth: c.birth(), Remote: c.Remote} }

func (e entry) project(c Checkout, why string) Project {
	return Project{Checkout: c, ID: e.ID, Name: e.Name, Why: why, named: e.Named, listed: c.Main == "" || slices.Contains(e.Clones, c.clone())}
}

// home is the entry's project as seen from its newest folder that still exists.
func (e entry) home(why string) Project {
	var c Checkout
	for _, cl := range slices.Backward(e.Clones) {
		if exists(cl.Dir) {
			c = Locate(cl.Dir)
			break
		}
		c = Checkout{Root: cl.Dir, Main: cl.Dir, Spelled: cl.Dir}
	}
	p := e.project(c, why)
	p.listed = true
	return p
}

// likeness lists the ways in which a known clone and the one here are the same
// project, the surest first.
var likeness = []struct {
	why  string
	same func(known, here clone) bool
}{
	{"", func(known, here clone) bool {
		return known.Dir == here.Dir && known.Birth == here.Birth && (here.Birth != "" || agree(known.Remote, here.Remote))
	}},
	{"it has the same git remote", func(known, here clone) bool { return here.Remote != "" && known.Remote == here.Remote }},
	{"one repository is a clone of the other", func(known, here clone) bool { return known.Dir == here.Remote || known.Remote == here.Dir }},
	{"the repository was moved here", func(known, here clone) bool {
		return here.Birth != "" && known.Birth == here.Birth && Locate(known.Dir).birth() != here.Birth
	}},
	{"", func(known, here clone) bool {
		return known.Dir == here.Dir && agree(known.Birth, here.Birth) && agree(known.Remote, here.Remote)
	}},
}

func agree(a, b string) bool { return a == b || a == "" || b == "" }

func (r Registry) match(c Checkout) (entry, string, bool) {
	here := c.clone()
	for _, like := range likeness {
		for _, e := range r.entries {
			if !e.Named && slices.ContainsFunc(e.Clones, func(known clone) bool { return like.same(known, here) }) {
				return e, like.why, true
			}
		}
	}
	return entry{}, "", false
}

// At is the project of a checkout, whether or not it has any memory yet.
func (r Registry) At(c Checkout) Project {
	usual := "it is the folder in which the session started"
	if c.InGit() {
		usual = "it is the git repository of this folder"
	}
	e, why, ok := r.match(c)
	if !ok && filepath.IsAbs(c.Remote) {
		e, _, ok = r.match(Locate(c.Remote))
		why = "it is a clone of that repository"
	}
	if ok {
		return e.project(c, cmp.Or(why, usual))
	}
	name := strings.TrimSuffix(filepath.Base(c.Main), ".git")
	return Project{Checkout: c, ID: newID(name, cmp.Or(c.Remote, c.Main+c.birth())), Name: name, Why: usual}
}

// Named is the project that the user calls name, new if none has that name.
func (r Registry) Named(name string, c Checkout) Project {
	const why = "it was chosen by name"
	found := r.called(name)
	e := entry{ID: newID(name, "name:"+strings.ToLower(name)), Name: name}
	if i := slices.IndexFunc(found, func(e entry) bool { return e.Named }); i >= 0 {
		e = found[i]
	} else if len(found) == 1 {
		e = found[0]
	} else {
		return Project{Checkout: c, ID: e.ID, Name: name, Why: why, named: true}
	}
	p := e.project(c, why)
	// A borrowed name must not tie this folder to that project for good.
	p.listed = p.listed || !e.Named
	return p
}

func newID(name, key string) string {
	slug := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return '-'
	}, name)
	slug = strings.Trim(slug[:min(len(slug), 32)], "-")
	return cmp.Or(slug, "project") + "-" + memory.NewID(key)
}

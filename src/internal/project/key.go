package project

import (
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// Key names the project in the same way on every machine, and gives away neither folder nor remote.
// It comes from the project's remote, or else its first commit, or else its place in the home folder.
func (r Registry) Key(p Project) string { return r.keyOf(r.entryOf(p)) }

// Keys lists the project's Key, and then the others under which it is synced.
func (r Registry) Keys(p Project) []string { return r.keysOf(r.entryOf(p)) }

// KnownByPath reports whether another machine finds the project only if it has it at the same path.
func (r Registry) KnownByPath(p Project) bool {
	e := r.entryOf(p)
	return len(r.keysOf(e)) == 1 && r.knownByPath(e)
}

func (r Registry) knownByPath(e entry) bool {
	return len(e.Clones) > 0 && r.keyOf(e) == r.pathKey(e.Clones[0])
}

// entryOf is the entry that the project has once it is registered.
func (r Registry) entryOf(p Project) entry {
	e, known := r.byID(p.ID)
	if !known {
		e = entry{Name: p.Name, Named: p.named}
	}
	if p.Main != "" && (!p.listed || !known) {
		e.Clones = slices.Clone(e.Clones)
		e.record(p.examine(r.env))
	}
	return e
}

func (r Registry) keysOf(e entry) []string { return appendNew([]string{r.keyOf(e)}, e.OtherKeys...) }

func (r Registry) keyOf(e entry) string {
	if e.Key != "" {
		return e.Key
	}
	if e.Named || len(e.Clones) == 0 {
		return nameKey(e.Name)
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
	return r.pathKey(first)
}

func (r Registry) pathKey(c clone) string {
	return newKey("folder", filepath.ToSlash(strings.TrimPrefix(c.Dir, resolve(r.env.Home))))
}

func nameKey(name string) string { return newKey("name", strings.ToLower(name)) }

func newKey(kind, value string) string {
	return memory.NewID("key", kind, value) + memory.NewID(kind, value, "key")
}

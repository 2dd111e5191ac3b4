package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// At is the project of a checkout, whether or not it has any memory yet.
func (r Registry) At(c Checkout) Project {
	c = r.ignoringDotfiles(c)
	e, _, ok := r.find(c.glance(), clone.unchanged)
	if ok {
		return e.project(c, usualReason(c), true)
	}
	here := c.examine(r.env)
	p, ok := r.recognise(c, here)
	if ok {
		return p
	}
	p = r.newProject(c, here)
	if r.Known(p) {
		return p
	}
	outer, ok := r.plainProjectAbove(c)
	if ok && !r.hasOwnRules(p, outer) {
		return outer
	}
	return p
}

// hasOwnRules reports whether a folder has settings or shared memories that it would lose as a part of outer.
func (r Registry) hasOwnRules(alone, outer Project) bool {
	settings := config.Load(r.env, alone.Place())
	if settings.Excludes(r.env, alone.Place()) || textfile.Exists(filepath.Join(alone.Root, filepath.Dir(config.RepositoryFile))) {
		return true
	}
	return !settings.Mode.Learns() && settings.Mode != config.Load(r.env, outer.Place()).Mode
}

func usualReason(c Checkout) string {
	if c.InGit() {
		return "it is the git repository of this folder"
	}
	return "it is the folder in which the session started"
}

// WorkTree is the top of the repository that holds dir, or dir itself outside one.
func (r Registry) WorkTree(dir string) string { return r.ignoringDotfiles(Locate(dir)).Root }

// ignoringDotfiles makes a plain folder of one that is in git only because the home folder is.
func (r Registry) ignoringDotfiles(c Checkout) Checkout {
	if !c.InGit() || c.Subfolder == "" || r.env.Home == "" {
		return c
	}
	if c.Root != resolve(r.env.Home) {
		return c
	}
	return c.asPartOf(c.Folder())
}

// find returns the first project with a clone that is like here.
func (r Registry) find(here clone, like func(known, here clone) bool) (entry, clone, bool) {
	for _, e := range r.entries {
		for _, known := range e.Clones {
			if e.owns(known) && like(known, here) {
				return e, known, true
			}
		}
	}
	return entry{}, clone{}, false
}

// recognise tries the ways in which a checkout that is new or has changed can be a known project's, the surest first.
func (r Registry) recognise(c Checkout, here clone) (Project, bool) {
	e, was, ok := r.find(here, clone.sameRepository)
	if ok {
		return r.afterChange(e, was, c, here, usualReason(c)), true
	}
	e, why, ok := r.relative(here)
	if ok {
		return e.project(c, why, false), true
	}
	e, was, ok = r.find(here, clone.movedTo)
	if ok {
		return r.afterChange(e, was, c, here, "the repository was moved here"), true
	}
	for _, like := range []func(known, here clone) bool{clone.sameFolder, clone.samePath} {
		e, was, ok := r.find(here, like)
		if ok {
			return r.afterChange(e, was, c, here, usualReason(c)), true
		}
	}
	source, ok := repositoryAt(here.Remote)
	if filepath.IsAbs(here.Remote) && ok {
		e, _, ok := r.relative(source.examine(r.env))
		if ok {
			return e.project(c, "it is a clone of that repository", false), true
		}
	}
	return Project{}, false
}

// relative finds the project of another clone of the same repository. That clone is
// looked at again, since it may have been given a remote of its own.
func (r Registry) relative(here clone) (e entry, why string, ok bool) {
	e, _, ok = r.find(here, r.sameRemote)
	if ok {
		return e, "it has the same git remote", true
	}
	e, _, ok = r.find(here, func(known, here clone) bool {
		if !known.clonedEitherWay(here) {
			return false
		}
		now, _ := known.present(r.env)
		return now.clonedEitherWay(here)
	})
	return e, "one repository is a clone of the other", ok
}

func (r Registry) sameRemote(known, here clone) bool {
	if !known.sharesName(here) {
		return false
	}
	now, _ := known.present(r.env)
	return now.sharesRemote(here)
}

// afterChange is the project of a known clone. It stays where it is, unless it
// has become another repository than the clones that it shared a memory with.
func (r Registry) afterChange(e entry, was clone, c Checkout, here clone, why string) Project {
	if !r.hasParted(e, was, here) {
		return e.project(c, why, false)
	}
	other, why, ok := r.relative(here)
	if ok && other.ID != e.ID {
		return other.project(c, why, false)
	}
	p := r.newProject(c, here)
	p.Why = "it now has another git remote than " + e.Name
	p.SplitFrom = e.ID
	return p
}

// hasParted reports whether a clone has become another repository, as a template's does with a remote of its own. A fork has not.
func (r Registry) hasParted(e entry, was, here clone) bool {
	if was.Chosen || here.Remote == "" || was.sharesName(here) {
		return false
	}
	leavesOthers := false
	for _, other := range e.Clones {
		if other.Dir == was.Dir || other.Chosen {
			continue
		}
		now, present := other.present(r.env)
		if present && (now.sharesRemote(here) || now.clonedEitherWay(here)) {
			return false
		}
		leavesOthers = leavesOthers || present
	}
	return leavesOthers
}

// newProject is the project of a checkout that the registry does not have. Ids are
// derived, so memory that the registry has lost is found under one that the checkout could have had.
func (r Registry) newProject(c Checkout, here clone) Project {
	p := Project{Checkout: c, Name: strings.TrimSuffix(filepath.Base(c.Main), ".git"), Why: usualReason(c)}
	var origins []string
	if here.Remote != "" {
		for _, address := range originURLs(readGitConfig(filepath.Join(c.commonDir, "config"))) {
			origins = append(origins, c.remoteOf(address))
		}
	}
	origins = append(origins, c.Main+here.Birth)
	for _, origin := range append(origins, c.Main) {
		p.ID = newID(p.Name, origin)
		e, _ := r.byID(p.ID)
		if len(e.Clones) == 0 && !e.Named && (textfile.Exists(p.Database(r.env)) || textfile.Exists(p.Backup(r.env))) {
			return p
		}
	}
	p.ID = r.freeID(p.Name, origins[0])
	return p
}

func (r Registry) freeID(name, origin string) string {
	for ; ; origin += "+" {
		_, taken := r.byID(newID(name, origin))
		if !taken {
			return newID(name, origin)
		}
	}
}

// plainProjectAbove finds the nearest project outside git that holds a plain folder.
func (r Registry) plainProjectAbove(c Checkout) (Project, bool) {
	if c.InGit() {
		return Project{}, false
	}
	var nearest entry
	var root string
	for _, e := range r.entries {
		for _, known := range e.Clones {
			nearer := len(known.Dir) > len(root) && known.Dir != c.Root && holds(known.Dir, c.Root)
			if nearer && e.owns(known) && known.isPlain() && !r.holdsUnrelatedWork(known.Dir) {
				nearest = e
				root = known.Dir
			}
		}
	}
	if root == "" {
		return Project{}, false
	}
	return nearest.project(c.asPartOf(root), "this folder is inside it", true), true
}

// holdsUnrelatedWork reports whether people keep unrelated work in a folder. A session
// that was once started there must not make one project of all that is below.
func (r Registry) holdsUnrelatedWork(dir string) bool {
	home := resolve(r.env.Home)
	if holds(dir, home) || dir == resolve(os.TempDir()) || dir == filepath.Dir(dir) {
		return true
	}
	return slices.Contains([]string{
		"desktop", "documents", "downloads", "dropbox", "onedrive", "tmp", "temp", "scratch",
		"clients", "code", "dev", "developer", "git", "github", "projects", "repos", "src", "work", "workspace",
	}, strings.ToLower(filepath.Base(dir)))
}

// Around is the known project that surrounds p, if there is one: the repository
// of which p is a submodule, or outside git a project whose folder holds p's.
func (r Registry) Around(p Project) (Project, bool) {
	if p.Root == "" || p.named {
		return Project{}, false
	}
	if !p.InGit() {
		outer, ok := r.plainProjectAbove(p.Checkout)
		return outer, ok && outer.ID != p.ID
	}
	// A repository with a .git folder of its own, in no known folder, is settled without a system call.
	_, _, inKnownFolder := r.find(clone{}, func(known, _ clone) bool { return known.Dir != p.Root && holds(known.Dir, p.Root) })
	if !inKnownFolder && p.gitDir == filepath.Join(p.Root, ".git") {
		return Project{}, false
	}
	parent := Locate(filepath.Dir(p.Root))
	if !parent.InGit() || !p.isSubmoduleOf(parent) {
		return Project{}, false
	}
	outer := r.At(parent)
	return outer, outer.ID != p.ID && r.Known(outer)
}

// Named is the project that the user calls name, new if none has that name.
func (r Registry) Named(name string, c Checkout) Project {
	const why = "it was chosen by name"
	c = r.ignoringDotfiles(c)
	id := newID(name, "name:"+strings.ToLower(name))
	found := r.called(name)
	i := slices.IndexFunc(found, func(e entry) bool { return e.Named })
	if i >= 0 {
		found = found[i : i+1]
	}
	if len(found) != 1 {
		found = r.called(id) // it may have been renamed or merged since
	}
	if len(found) != 1 {
		return Project{Checkout: c, ID: id, Name: name, Why: why, named: true}
	}
	e := found[0]
	// Using another project's name must not register this folder as one of that project's.
	listed := !e.Named || c.Main == "" || slices.ContainsFunc(e.Clones, c.glance().unchanged)
	p := e.project(c, why, listed)
	p.named = e.Named
	return p
}

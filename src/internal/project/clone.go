package project

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/djherbis/times"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// clone is what the registry keeps of one folder of a project, in git or not.
type clone struct {
	Dir   string `json:"dir"`
	Birth string `json:"birth,omitempty"`
	// Remote is where git fetches from, or last did, and Also lists other addresses for it.
	Remote string   `json:"remote,omitempty"`
	Also   []string `json:"also,omitempty"`
	// Stamp is the checkout's remotesStamp when those were read.
	Stamp string `json:"stamp,omitempty"`
	// Created is when the folder was made, in nanoseconds, if the file system says.
	Created     int64  `json:"created,omitempty"`
	FirstCommit string `json:"first_commit,omitempty"`
	// Chosen says that the user put the folder in this project, so that no change of remote takes it out.
	Chosen bool `json:"chosen,omitempty"`
}

// glance reads no more of the checkout than tells whether the registry has it as it is.
func (c Checkout) glance() clone {
	return clone{Dir: c.Main, Birth: c.birth(), Stamp: c.remotesStamp()}
}

func (c clone) unchanged(now clone) bool {
	return c.Dir == now.Dir && c.Birth == now.Birth && c.Stamp == now.Stamp
}

// examine reads all that the registry keeps of the checkout.
func (c Checkout) examine(env config.Env) clone {
	here := c.glance()
	remotes := c.remotes(env)
	if len(remotes) > 0 {
		here.Remote = remotes[0]
		here.Also = remotes[1:]
	}
	stat, err := times.Stat(c.Main)
	if err == nil && stat.HasBirthTime() {
		here.Created = stat.BirthTime().UnixNano()
	}
	here.FirstCommit = c.firstCommit()
	return here
}

// present reads the clone's folder again. It reports false if the folder is gone, or holds another repository.
func (c clone) present(env config.Env) (clone, bool) {
	checkout, ok := repositoryAt(c.Dir)
	if !ok {
		return c, false
	}
	now := checkout.examine(env)
	if !c.sameRepository(now) && !c.sameFolder(now) {
		return c, false
	}
	return now, true
}

func (c clone) remotes() []string {
	if c.Remote == "" {
		return nil
	}
	return append([]string{canonical(c.Remote)}, c.Also...)
}

func (c clone) sharesRemote(other clone) bool {
	return slices.ContainsFunc(c.remotes(), func(remote string) bool { return slices.Contains(other.remotes(), remote) })
}

// sharesName reports whether two remotes are called alike, whatever their hosts and owners.
func (c clone) sharesName(other clone) bool {
	return slices.ContainsFunc(c.remotes(), func(ours string) bool {
		return slices.ContainsFunc(other.remotes(), func(theirs string) bool { return repositoryName(ours) == repositoryName(theirs) })
	})
}

func (c clone) clonedEitherWay(other clone) bool {
	return c.Dir == other.Remote || c.Remote == other.Dir
}

// remotesAgree reports that the remotes do not tell two clones apart.
func (c clone) remotesAgree(other clone) bool {
	return c.Remote == "" || other.Remote == "" || c.sharesRemote(other)
}

func (c clone) sameRepository(now clone) bool {
	return c.Dir == now.Dir && c.Birth == now.Birth && (now.Birth != "" || c.remotesAgree(now))
}

// sameFolder tells a folder whose .git was made anew from a new folder of the same name.
func (c clone) sameFolder(now clone) bool {
	if c.Dir != now.Dir || now.Created == 0 {
		return false
	}
	if c.Created != 0 {
		return c.Created == now.Created
	}
	born, err := strconv.ParseInt(c.Birth, 36, 64)
	return err == nil && now.Created <= born
}

func (c clone) movedTo(now clone) bool {
	return now.Birth != "" && c.Birth == now.Birth && Locate(c.Dir).birth() != now.Birth
}

// samePath reports that nothing tells the two apart, as when a plain folder has become a repository.
func (c clone) samePath(now clone) bool {
	birthsAgree := c.Birth == now.Birth || c.Birth == "" || now.Birth == ""
	return c.Dir == now.Dir && birthsAgree && c.remotesAgree(now)
}

func (c clone) isPlain() bool { return c.Birth == "" && c.Stamp == "" && c.Remote == "" }

func (c clone) isHosted() bool { return c.Remote != "" && !filepath.IsAbs(c.Remote) }

// entry is what the registry keeps of a project.
type entry struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Named says that the project is found by its name. Its clones are where it has been used.
	Named  bool    `json:"named,omitempty"`
	Clones []clone `json:"clones"`
	// Key is kept only where deriving it would change it, or would give another project's.
	Key string `json:"key,omitempty"`
	// OtherKeys are those under which other machines may know it: of projects that were merged into it, and of names.
	OtherKeys []string `json:"other_keys,omitempty"`
	// Merged lists the ids of projects that were merged into this one.
	Merged []string `json:"merged,omitempty"`
}

// owns reports whether a session in the clone's folder gets this project without naming it.
func (e entry) owns(c clone) bool { return !e.Named || c.Chosen }

func (e entry) project(c Checkout, why string, listed bool) Project {
	return Project{Checkout: c, ID: e.ID, Name: e.Name, Why: why, listed: listed}
}

// fromItsFolder is the entry's project as seen from its newest folder that still exists.
func (e entry) fromItsFolder(why string) Project {
	var c Checkout
	for _, known := range slices.Backward(e.Clones) {
		c = plainFolder(known.Dir).enteredAt(known.Dir, known.Dir)
		repository, ok := repositoryAt(known.Dir)
		if ok {
			c = repository.enteredAt(known.Dir, known.Dir)
		}
		if textfile.Exists(known.Dir) {
			break
		}
	}
	p := e.project(c, why, true)
	p.named = e.Named
	return p
}

// record adds a clone, or brings it up to date in its place.
func (e *entry) record(here clone) {
	i := slices.IndexFunc(e.Clones, func(known clone) bool { return known.Dir == here.Dir })
	if i < 0 {
		// After a move, replace the old folder's entry, since another repository may be put there.
		i = slices.IndexFunc(e.Clones, func(known clone) bool { return known.movedTo(here) })
	}
	if i < 0 {
		e.Clones = append(e.Clones, here)
		return
	}
	was := e.Clones[i]
	e.Clones[i] = was.updatedTo(here)
	if here.Remote != "" && !was.sharesName(here) {
		// Drop deleted clones of the old remote, or the next clone of that template would join this project.
		e.Clones = slices.DeleteFunc(e.Clones, func(other clone) bool { return other.sharesRemote(was) && !textfile.Exists(other.Dir) })
	}
}

// updatedTo is the clone as it is now, with what can no longer be read from its folder.
func (c clone) updatedTo(now clone) clone {
	now.Chosen = now.Chosen || c.Chosen
	if now.Remote == "" {
		now.Remote = c.Remote
		now.Also = c.Also
	}
	if now.FirstCommit == "" {
		now.FirstCommit = c.FirstCommit
	}
	return now
}

// release takes a checkout out of the project.
func (e *entry) release(here clone) {
	e.Clones = slices.DeleteFunc(e.Clones, func(known clone) bool {
		return e.owns(known) && (known.sameRepository(here) || known.sameFolder(here) || known.movedTo(here))
	})
}

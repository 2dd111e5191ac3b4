package project

import "slices"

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
		if exists(known.Dir) {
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
		e.Clones = slices.DeleteFunc(e.Clones, func(other clone) bool { return other.sharesRemote(was) && !exists(other.Dir) })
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

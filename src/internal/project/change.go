package project

import (
	"fmt"
	"slices"
)

// These change the registry alone. What becomes of the databases is the caller's business.

// change runs do on the latest entry of a project.
func (r Registry) change(p Project, do func(latest *Registry, e *entry) error) error {
	return r.update(func(latest *Registry) error {
		i := latest.index(p.ID)
		if i < 0 {
			return fmt.Errorf("%w: %s was removed meanwhile", ErrUnknown, p.Name)
		}
		return do(latest, &latest.entries[i])
	})
}

// Rename gives a project another name. Its id and key stay. One that only its path identifies is now known by the name too.
func (r Registry) Rename(p Project, name string) error {
	return r.change(p, func(latest *Registry, e *entry) error {
		if e.Named || len(e.Clones) == 0 {
			e.Key = latest.keyOf(*e)
		}
		if latest.knownByPath(*e) {
			e.OtherKeys = append(e.OtherKeys, nameKey(name))
		}
		e.Name = name
		return nil
	})
}

// Remove takes a project off the list.
func (r Registry) Remove(p Project) error {
	return r.update(func(latest *Registry) error {
		latest.entries = slices.DeleteFunc(latest.entries, func(e entry) bool { return e.ID == p.ID })
		return nil
	})
}

// Merge makes the folders and the id of one project lead to another.
func (r Registry) Merge(from, into Project) error {
	return r.change(into, func(latest *Registry, target *entry) error {
		source, ok := latest.byID(from.ID)
		if !ok || source.ID == target.ID {
			return nil
		}
		// Other machines may still have them apart, and the new folders can change the key.
		target.OtherKeys = slices.Concat(latest.keysOf(*target), latest.keysOf(source))
		for _, c := range source.Clones {
			taken := slices.ContainsFunc(target.Clones, func(known clone) bool { return known.Dir == c.Dir && target.owns(known) })
			if source.owns(c) && !taken {
				c.Chosen = true
				target.record(c)
			}
		}
		target.Merged = slices.Concat(target.Merged, []string{source.ID}, source.Merged)
		latest.entries = slices.DeleteFunc(latest.entries, func(e entry) bool { return e.ID == source.ID })
		return nil
	})
}

// Detached is the project that the checkout of p would be by itself. Outside git that is the folder that was asked about.
func (r Registry) Detached(p Project) Project {
	c := p.Checkout
	if !c.InGit() {
		c = c.asPartOf(c.Folder())
	}
	alone := r.newProject(c, c.examine(r.env))
	alone.SplitFrom = p.ID
	return alone
}

// Detach registers a project that Detached returned, for good.
func (r Registry) Detach(alone Project) error {
	return r.change(Project{ID: alone.SplitFrom, Name: alone.SplitFrom}, func(latest *Registry, left *entry) error {
		here := alone.examine(r.env)
		here.Chosen = true
		left.release(here)
		e := entry{ID: alone.ID, Name: alone.Name, Clones: []clone{here}}
		shared := latest.keyOf(*left)
		if shared == latest.keyOf(e) {
			e.Key = newKey(shared, alone.ID)
		}
		left.OtherKeys = slices.DeleteFunc(left.OtherKeys, func(key string) bool { return key == latest.keyOf(e) })
		latest.entries = append(latest.entries, e)
		return nil
	})
}

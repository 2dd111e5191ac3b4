package organize

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Separate sorts out a project that began as a copy of the one with the id formerID.
// What a session taught stays only in the project of the folder in which it ran.
// What cannot be placed, such as a memory saved at a terminal, stays in both.
func Separate(w *workspace.Workspace, formerID string) error {
	if _, err := w.Store(); err != nil { // it registers the project
		return err
	}
	w.Registry = project.Load(w.Env)
	p, err := w.Registry.Find(formerID)
	if errors.Is(err, project.ErrUnknown) || p.ID == w.Project.ID {
		return nil // it was removed or merged meanwhile
	}
	if err != nil {
		return err
	}
	former := w.Other(p)
	defer former.Close()
	if err := leaveTo(former, w); err != nil {
		return err
	}
	return leaveTo(w, former)
}

// leaveTo deletes from w what only the sessions of owner taught, if owner has it.
func leaveTo(owner, w *workspace.Workspace) error {
	theirs, err := owner.Open(&owner.Own, false)
	if theirs == nil {
		return err
	}
	ours, err := w.Open(&w.Own, false)
	if ours == nil {
		return err
	}
	sessions, err := sessionsOf(owner, ours)
	if err != nil {
		return fmt.Errorf("list the sessions of project %s: %w", owner.Project.Name, err)
	}
	err = ours.Write(func(tx *store.Tx) error {
		for _, session := range sessions {
			if err := dropTaught(tx, theirs, session, sessions); err != nil {
				return fmt.Errorf("leave session %s to project %s: %w", session, owner.Project.Name, err)
			}
		}
		return nil
	})
	w.Changed()
	return err
}

// sessionsOf lists the sessions in a store that ran in the folders of owner. A transcript is named after its session.
func sessionsOf(owner *workspace.Workspace, st *store.Store) ([]string, error) {
	cursors, err := st.Cursors()
	var sessions []string
	for _, c := range cursors {
		if c.Dir != "" && owner.Registry.At(project.Locate(c.Dir)).ID == owner.Project.ID {
			sessions = append(sessions, strings.TrimSuffix(filepath.Base(c.Path), filepath.Ext(c.Path)))
		}
	}
	return sessions, err
}

func dropTaught(tx *store.Tx, theirs *store.Store, session string, theirSessions []string) error {
	rows, err := tx.List(store.Filter{Session: session}, 0, 0)
	if err != nil {
		return err
	}
	for _, row := range rows {
		sightings, err := tx.Sightings(row)
		if err != nil {
			return err
		}
		seenHere := slices.ContainsFunc(sightings, func(s memory.Sighting) bool { return !slices.Contains(theirSessions, s.SessionID) })
		_, missing := theirs.Get(row.ID)
		if missing != nil || seenHere || row.Pinned || row.Edited {
			continue
		}
		// Were the two merged again, or synced as one elsewhere, what the owner says has to prevail.
		if err := theirs.Write(func(tx *store.Tx) error { return tx.Restate(row.ID) }); err != nil {
			return err
		}
		if err := tx.Delete(row); err != nil {
			return err
		}
	}
	tx.DropSessionState(session)
	return nil
}

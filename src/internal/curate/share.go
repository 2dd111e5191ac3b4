package curate

import (
	"errors"
	"fmt"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/team"
	"carryover/src/internal/workspace"
)

// sharedState holds the signature of the shared folder as it was last read.
const sharedState = "shared"

// sharedAs names the fact that holds the version of a memory which the user
// shared. A file without one only claims to be the user's.
func sharedAs(id string) string { return "shared " + memory.NewID(id) }

// Share writes memories into the repository, and returns their files' paths
// there. If any cannot be shared, none is written.
func Share(w *workspace.Workspace, ids []string) ([]string, error) {
	if !stale.JudgesFiles(w) {
		return nil, fmt.Errorf("%w: project %s has no folder on this machine; run share inside its repository", store.ErrRefused, w.Project.Name)
	}
	var memories []memory.Memory
	for _, id := range ids {
		row, _, err := find(w, id)
		switch {
		case err != nil:
			return nil, err
		case row.SharedFile != "":
			err = fmt.Errorf("it is shared already, as %s", row.SharedFile)
		case row.Status != memory.Active:
			err = fmt.Errorf("it is %s, and only active memories are shared", row.Status)
		default:
			err = team.Shareable(row.Kind)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %s: %w", store.ErrRefused, id, err)
		}
		memories = append(memories, row.Memory)
	}
	st, err := w.Writable()
	if err != nil {
		return nil, err
	}
	defer w.Changed()
	var files []string
	for _, m := range memories {
		s, err := team.Write(w.Project.Root, m)
		if err == nil {
			files, err = append(files, s.SharedFile), st.SetFact(sharedAs(m.ID), s.Version())
		}
		if err != nil {
			return files, err
		}
	}
	return files, nil
}

// sharedFiles lists the repository's files that these memories came from or were shared as.
func sharedFiles(w *workspace.Workspace, rows ...store.Row) (files []string) {
	if !stale.JudgesFiles(w) {
		return nil
	}
	ids := map[string]bool{}
	for _, row := range rows {
		ids[row.ID] = true
	}
	listing, _ := team.List(w.Project.Root) // SyncShared reports what cannot be read
	shared, _ := listing.Read()
	for _, s := range shared {
		if ids[s.ID] || ids[s.AuthorID] {
			files = append(files, s.SharedFile)
		}
	}
	return files
}

// outdatesShared tells the user that teammates still have a memory as it was
// before a change that left it in this status.
func outdatesShared(w *workspace.Workspace, row store.Row, status memory.Status) {
	next := "edit or delete that file"
	if status == memory.Active && row.SharedFile == "" {
		next = "`carryover share " + row.ID + "` writes it anew"
	}
	for _, file := range sharedFiles(w, row) {
		w.Warnf("your teammates still have it as it is in %s; %s", file, next)
	}
}

// SyncShared brings the store into line with the repository's shared files.
// When they have not changed it only lists the folder.
func SyncShared(w *workspace.Workspace) error {
	if !stale.JudgesFiles(w) || !w.Settings.Mode.Recalls() || w.OffTheRecord() {
		return nil
	}
	listing, unlisted := team.List(w.Project.Root)
	st, err := w.Store()
	if st == nil && err == nil && (listing.Signature != "" || unlisted != nil) {
		st, err = w.Writable()
	}
	if st == nil {
		return err
	}
	signature := listing.Signature
	if unlisted != nil {
		signature += "!"
	}
	if last, err := st.Fact(sharedState); err != nil || last == signature {
		return err
	}
	shared, problems := listing.Read()
	if unlisted != nil {
		problems = append(problems, unlisted)
	}
	err = st.Write(func(tx *store.Tx) error {
		refused, err := replaceShared(w, tx, shared)
		problems = append(problems, refused...)
		return errors.Join(err, st.SetFact(sharedState, signature))
	})
	if w.Log.Resolve(workspace.AreaShared, w.Project.ID); len(problems) > 0 {
		w.Notify(workspace.AreaShared, "skipped "+strings.ReplaceAll(errors.Join(problems...).Error(), "\n", "; "))
	}
	return err
}

func replaceShared(w *workspace.Workspace, st *store.Tx, shared []team.Shared) (refused []error, err error) {
	present := map[string]bool{}
	for _, s := range shared {
		if own, err := settleAuthor(w, st.Store, s); err != nil {
			return nil, err
		} else if own {
			continue
		}
		_, err := st.Upsert(s.Memory, func(stored *memory.Memory) {
			stored.Kind, stored.Text, stored.Files, stored.Status, stored.StaleReason = s.Kind, s.Text, s.Files, s.Status, ""
		})
		if err == nil {
			present[s.ID], err = true, stale.Anchor(w, st.Store, s.Memory)
		}
		if errors.Is(err, store.ErrRefused) {
			refused = append(refused, fmt.Errorf("%s: %w", s.SharedFile, err))
		} else if err != nil {
			return nil, err
		}
	}
	stored, err := st.Shared()
	for _, row := range stored {
		if err == nil && !present[row.ID] {
			err = st.Delete(row)
		}
	}
	return refused, err
}

// settleAuthor reports whether a file says nothing new to the user, who shared
// it. If the team has changed it since, the user's own copy gives way. A
// personal one does not: it is for other projects too.
func settleAuthor(w *workspace.Workspace, st *store.Store, s team.Shared) (known bool, err error) {
	if s.AuthorID == "" {
		return false, nil
	}
	version, err := st.Fact(sharedAs(s.AuthorID))
	if err != nil {
		return false, err
	}
	shelves, err := w.Stores()
	if err != nil {
		return false, err
	}
	forgotten := false
	for _, shelf := range shelves {
		own, err := shelf.Get(s.AuthorID)
		if errors.Is(err, store.ErrNotFound) {
			gone, err := shelf.WasForgotten(s.AuthorID)
			if forgotten = forgotten || gone; err != nil {
				return false, err
			}
			continue
		}
		switch known = version == s.Version() || own.Text == s.Text && own.Kind == s.Kind && s.Status == memory.Active; {
		case err != nil || shelf.Global || version == "":
		case known && own.StaleReason == memory.SharedFileChanged:
			err = st.SetStaleHere(own.ID, "")
		case !known && (own.Status == memory.Active || own.Status == memory.Stale):
			err = st.SetStaleHere(own.ID, memory.SharedFileChanged)
		}
		return known, err
	}
	return forgotten, nil
}

// Refresh takes in what has changed in the repository: shared memories, and
// files that have gone. What it cannot do leaves memory as it was.
func Refresh(w *workspace.Workspace) {
	if err := errors.Join(SyncShared(w), stale.CheckFiles(w)); err != nil {
		w.Log.Debug("memory could not be refreshed", "error", err)
	}
}

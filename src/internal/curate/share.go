package curate

import (
	"errors"
	"fmt"

	"carryover/src/internal/curate/team"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Share writes memories into the repository, and returns their files' paths
// there. If any cannot be shared, none is written.
func Share(w *workspace.Workspace, ids []string) ([]string, error) {
	if !stale.JudgesFiles(w.Project.Root) {
		return nil, refusef("project %s has no folder on this machine; run share inside its repository", w.Project.Name)
	}
	memories, err := findFit(w, ids, shareable)
	if err != nil {
		return nil, err
	}
	st, err := w.Writable()
	if err != nil {
		return nil, err
	}
	defer w.Changed()
	var files []string
	for _, m := range memories {
		shared, err := team.Write(w.Project.Root, m)
		if err != nil {
			return files, fmt.Errorf("write the file of %s: %w", m.ID, err)
		}
		files = append(files, shared.SharedFile)
		if err := errors.Join(st.SetSharedVersion(m.ID, shared.Version()), keepGuess(st, m)); err != nil {
			return files, fmt.Errorf("note that %s is shared: %w", m.ID, err)
		}
	}
	return files, nil
}

func shareable(m memory.Memory) error {
	switch {
	case m.SharedFile != "":
		return fmt.Errorf("it is shared already, as %s", m.SharedFile)
	case m.Limited():
		return errLimited
	case m.Status != memory.Active:
		return fmt.Errorf("it is %s, and only active memories are shared", m.Status)
	}
	return team.Shareable(m.Kind)
}

// sharedFiles lists the repository's files that the wanted memories came from or were shared as.
func sharedFiles(w *workspace.Workspace, wanted func(id string) bool) []string {
	if !stale.JudgesFiles(w.Project.Root) {
		return nil
	}
	var files []string
	for _, s := range team.Readable(w.Project.Root) {
		if wanted(s.ID) || wanted(s.AuthorID) {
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
	for _, file := range sharedFiles(w, func(id string) bool { return id == row.ID }) {
		w.Warnf("your teammates still have it as it is in %s; %s", file, next)
	}
}

package ops

import (
	"errors"
	"fmt"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/team"
)

// sharedState holds the signature of the shared folder as it was last read.
const sharedState = "shared"

// Share writes memories into the repository, and returns their files' paths
// there. If any cannot be shared, none is written.
func (w *Workspace) Share(ids []string) ([]string, error) {
	if !w.judgesFiles() {
		return nil, fmt.Errorf("%w: project %s has no folder on this machine; run share inside its repository", store.ErrRefused, w.Project.Name)
	}
	var memories []memory.Memory
	for _, id := range ids {
		row, _, err := w.find(id)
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
	var files []string
	for _, m := range memories {
		file, err := team.Write(w.Project.Root, m)
		if err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}

// SyncShared brings the store into line with the repository's shared files.
// When they have not changed it only lists the folder.
func (w *Workspace) SyncShared() error {
	if !w.judgesFiles() || !w.Settings.Mode.Recalls() || w.offTheRecord() {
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
	err = st.Write(func() error {
		refused, err := w.replaceShared(st, shared)
		problems = append(problems, refused...)
		return errors.Join(err, st.SetFact(sharedState, signature))
	})
	if w.Log.Resolve(AreaShared, w.Project.ID); len(problems) > 0 {
		w.Notify(AreaShared, "skipped "+strings.ReplaceAll(errors.Join(problems...).Error(), "\n", "; "))
	}
	return err
}

func (w *Workspace) replaceShared(st *store.Store, shared []team.Shared) (refused []error, err error) {
	present := map[string]bool{}
	for _, s := range shared {
		if own, err := st.Get(s.AuthorID); err == nil && own.Text == s.Text {
			continue // this is its author's machine
		}
		if forgotten, err := st.WasForgotten(s.AuthorID); err != nil {
			return nil, err
		} else if forgotten {
			continue
		}
		_, err := st.Upsert(s.Memory, func(stored *memory.Memory) {
			stored.Kind, stored.Text, stored.Files, stored.Status, stored.StaleReason = s.Kind, s.Text, s.Files, s.Status, ""
		})
		if err == nil {
			present[s.ID], err = true, w.anchor(st, s.Memory)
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

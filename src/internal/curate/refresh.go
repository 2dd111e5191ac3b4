package curate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/curate/team"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

const (
	// sharedState holds the signature of the shared folder as it was last read.
	sharedState = "shared"
	// keptElsewhere ends that signature while a memory stays only because another checkout has its file.
	keptElsewhere = "+"
	// One transaction stores so many shared files, or so many bytes of them. A hook makes one, and leaves the rest to the worker.
	batchFiles, batchBytes = 100, 64 << 10
)

// Refresh takes in what has changed in the repository: shared memories, and
// files that have gone. What it cannot do leaves memory as it was.
func Refresh(w *workspace.Workspace) {
	if err := errors.Join(SyncShared(w), stale.CheckFiles(w)); err != nil {
		w.Log.Debug("memory could not be refreshed", "error", err)
	}
}

// CheckCode looks in the checkout for all that memories cite. It may take a while. What it cannot do leaves the last result in force.
func CheckCode(w *workspace.Workspace) {
	if err := errors.Join(stale.CheckFiles(w), stale.CheckNames(w)); err != nil {
		w.Log.Warn("memory could not be checked against the code", "error", err)
	}
}

// SyncShared brings the store into line with the repository's shared files.
// When they have not changed it only lists the folder.
func SyncShared(w *workspace.Workspace) error {
	if !stale.JudgesFiles(w.Project.Root) || !w.Settings.Mode.Recalls() || w.OffTheRecord() {
		return nil
	}
	listing, unlisted := team.List(w.Project.Root)
	signature := listing.Signature
	if unlisted != nil {
		signature += "!"
	}
	open := w.Store
	if signature != "" {
		open = w.Writable
	}
	st, err := open()
	if st == nil {
		return err
	}
	last, err := st.Fact(sharedState)
	if err != nil || last == signature {
		return err
	}
	sync := sharedSync{w: w, st: st, read: map[string]bool{}, problems: []error{unlisted}}
	if last == signature+keptElsewhere {
		return sync.finish(signature, listing.Has)
	}
	for i, batch := range listing.Batches(batchFiles, batchBytes) {
		if i > 0 && w.Pace == workspace.InHook {
			return w.Later(w.Job(queue.JobShared))
		}
		if err := sync.store(batch); err != nil {
			return fmt.Errorf("store the shared memories: %w", err)
		}
	}
	w.Log.Resolve(workspace.AreaShared, w.Project.ID)
	if err := errors.Join(sync.problems...); err != nil {
		w.Notify(workspace.AreaShared, "skipped "+strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return sync.finish(signature, func(file string) bool { return sync.read[file] })
}

// sharedSync is one reading of a checkout's shared folder.
type sharedSync struct {
	w        *workspace.Workspace
	st       *store.Store
	read     map[string]bool
	problems []error
}

func (s *sharedSync) store(batch team.Listing) error {
	shared, problems := batch.Read()
	s.problems = append(s.problems, problems...)
	return s.st.Write(func(tx *store.Tx) error {
		for _, file := range shared {
			err := s.storeFile(tx, file)
			switch {
			case errors.Is(err, store.ErrRefused):
				s.problems = append(s.problems, fmt.Errorf("%s: %w", file.SharedFile, err))
			case err != nil:
				return err
			default:
				s.read[file.SharedFile] = true
			}
		}
		return nil
	})
}

func (s *sharedSync) storeFile(tx *store.Tx, file team.Shared) error {
	known, err := s.knownToAuthor(file)
	if err != nil {
		return err
	}
	if known {
		copied, err := tx.Get(file.ID)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		return tx.Delete(copied)
	}
	_, err = tx.Upsert(file.Memory, func(stored *memory.Memory) {
		// A status that the user set holds until the team rewrites the memory.
		usersOwn := stored.Edited && stored.Text == file.Text && !stored.StaleHere()
		if !usersOwn && stored.Status != memory.Dismissed {
			stored.Status = file.Status
			stored.StaleReason = ""
			stored.Edited = false
		}
		stored.Kind = file.Kind
		stored.Text = file.Text
		stored.Files = file.Files
	})
	if err != nil {
		return err
	}
	if err := tx.NoteSharedFile(file.SharedFile, s.w.Project.Root); err != nil {
		return err
	}
	return stale.Anchor(s.w.Project.Root, s.st, file.Memory)
}

// knownToAuthor reports whether a file says nothing new to the user, who shared
// it. If the team has changed it since, the user's own copy gives way. A
// personal one does not: it is for other projects too.
func (s *sharedSync) knownToAuthor(file team.Shared) (bool, error) {
	if file.AuthorID == "" {
		return false, nil
	}
	// A file of which no version is recorded only claims to be the user's.
	version, err := s.st.SharedVersion(file.AuthorID)
	if err != nil {
		return false, err
	}
	own, _, err := s.w.Find(file.AuthorID)
	if errors.Is(err, store.ErrNotFound) {
		return wasForgotten(s.w, file.AuthorID)
	}
	if err != nil {
		return false, err
	}
	known := version == file.Version() || own.Text == file.Text && own.Kind == file.Kind && file.Status == memory.Active
	switch {
	case own.Global || version == "":
	case known && own.StaleReason == memory.SharedFileChanged:
		err = s.st.SetStaleHere(own.ID, "")
	case !known:
		err = s.st.SetStaleHere(own.ID, memory.SharedFileChanged)
	}
	return known, err
}

func wasForgotten(w *workspace.Workspace, id string) (bool, error) {
	stores, err := w.Stores()
	for _, st := range stores {
		forgotten, err := st.WasForgotten(id)
		if err != nil || forgotten {
			return forgotten, err
		}
	}
	return false, err
}

// finish deals with the memories whose files this checkout lacks, and notes the folder as read.
func (s *sharedSync) finish(signature string, here func(file string) bool) error {
	return s.st.Write(func(tx *store.Tx) error {
		rows, err := tx.Shared()
		if err != nil {
			return fmt.Errorf("list the shared memories: %w", err)
		}
		ending := ""
		for _, row := range rows {
			if here(row.SharedFile) {
				continue
			}
			elsewhere, err := s.retire(tx, row)
			if err != nil {
				return fmt.Errorf("retire %s: %w", row.SharedFile, err)
			}
			if elsewhere {
				ending = keptElsewhere
			}
		}
		return tx.SetFact(sharedState, signature+ending)
	})
}

// retire removes a memory whose file has gone, unless another checkout has the file or it
// was only imported. A pinned one goes stale instead, so that the pin returns with the file.
func (s *sharedSync) retire(tx *store.Tx, row store.Row) (elsewhere bool, err error) {
	checkouts, err := tx.CheckoutsWith(row.SharedFile)
	if err != nil || len(checkouts) == 0 {
		return false, err
	}
	has := func(dir string) bool {
		return dir != "" && dir != s.w.Project.Root && workspace.FileSize(filepath.Join(dir, row.SharedFile)) >= 0
	}
	if slices.ContainsFunc(checkouts, has) || has(s.w.Project.Main) {
		return true, nil
	}
	if row.Status == memory.Dismissed { // or it would return with the file
		return false, nil
	}
	if row.Pinned {
		return false, tx.SetStaleHere(row.ID, memory.SharedFileGone)
	}
	if err := tx.DropSharedFile(row.SharedFile); err != nil {
		return false, err
	}
	return false, tx.Delete(row)
}

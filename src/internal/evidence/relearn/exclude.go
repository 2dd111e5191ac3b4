package relearn

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// AfterExclude has the worker hold the stored sessions to the exclude setting, if that has changed.
func AfterExclude(w *workspace.Workspace) error {
	if !w.ExcludeIsNew() {
		return nil
	}
	return w.Later(w.Job(queue.JobExclude))
}

// Exclude relearns the sessions that the exclude setting now shows to be exposed, and leaves no trace of what they lose.
// No other session is read again, so an entry that was lifted meanwhile lets nothing in.
func Exclude(w *workspace.Workspace) error {
	st, err := w.Store()
	if !w.ExcludeIsNew() {
		return err
	}
	result, err := run(w, false, func(c store.Cursor) bool {
		known, _ := learn.Exposed(st, c.Path) // if that fails, it is looked into
		if known {
			return false
		}
		source, _ := learn.NewSource(w, nil, c, 0) // from the top it looks nothing up
		exposed, _ := source.FindExposure()        // what cannot be read cannot be relearned
		return exposed
	})
	if err == nil && result.Transcripts > 0 {
		err = errors.Join(st.Scrub(), st.BackUp(w.Own.Backup))
	}
	if err != nil {
		return fmt.Errorf("apply the exclude setting to what is stored: %w", err)
	}
	return w.NoteExcludeApplied()
}

// takeBackRetellings undoes what the keeper changed on reading the newly exposed sessions, and forgets what the agent saved in them.
func (r *replacer) takeBackRetellings() error {
	var exposed []string
	for _, id := range r.sessionIDs {
		s := r.sessions[id]
		if !s.newlyExposed() {
			continue
		}
		exposed = append(exposed, id)
		// The agent's tools are not told which session calls them, and a transcript's times may be cut to the second.
		made, err := r.tx.List(store.Filter{Since: s.fresh.ExposedAt, Until: s.fresh.Last.Add(time.Second)}, 0, 0)
		if err != nil {
			return err
		}
		saved := slices.DeleteFunc(made, func(row store.Row) bool { return row.Source != memory.ByAgent || row.Adopted() })
		if _, err := r.tx.Forget(saved); err != nil {
			return err
		}
	}
	return r.tx.UndoRewording(exposed)
}

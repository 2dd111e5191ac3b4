package relearn

import (
	"errors"
	"fmt"
	"strings"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// excludeFact is a hash of the exclude setting to which the project's sessions were last held.
const excludeFact = "exclude"

// AfterExclude has the worker hold the stored sessions to the exclude setting, if that has changed.
func AfterExclude(w *workspace.Workspace) error {
	if w.Own.Store == nil || len(w.Settings.Exclude) == 0 {
		return nil
	}
	held, err := w.Own.Store.Fact(excludeFact)
	if err != nil || held == excludeHash(w.Settings.Exclude) {
		return err
	}
	return w.Later(w.Job(queue.JobExclude))
}

func excludeHash(patterns []string) string { return memory.NewID(strings.Join(patterns, "\n")) }

// Exclude relearns the sessions that the exclude setting now shows to be exposed, and leaves no trace of what they lose.
// No other session is read again, so an entry that was lifted meanwhile lets nothing in.
func Exclude(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil {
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
	return st.SetFact(excludeFact, excludeHash(w.Settings.Exclude))
}

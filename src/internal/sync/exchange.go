package sync

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
)

// Facts in a store.
const (
	// rulesFact is a hash of all that decided what was skipped. A store has it from its first sync on.
	rulesFact = "sync"
	// purgedFact is how many records had been deleted at the last purge, unless a doubtful batch has turned up since.
	purgedFact = "sync.purged"
	// filledFact is how many memories the first sync brought, until the user has been told.
	filledFact = "sync.filled"
)

// Past manyReceived memories, the search index is merged at once.
const manyReceived = 1000

const personalSpace = "personal"

// spacesOf names the spaces on the remote that the project is synced with, or with global the personal memories.
func spacesOf(w *workspace.Workspace, global bool) []string {
	if global {
		return []string{personalSpace}
	}
	return w.Registry.Keys(w.Project)
}

// exchange is the sync of one store with its spaces.
type exchange struct {
	*run
	ProjectResult
	w  *workspace.Workspace
	st *store.Store
	// rules are the settings that say what stays home. No one project's apply to the personal memories.
	rules config.Settings
	// received and removed hold each memory's id once, however many of its records arrive.
	received, removed map[string]bool
	// summarised holds the sessions whose summary is to be checked: it has arrived, or a forget of their words has.
	summarised map[string]bool
}

func (e *exchange) sync() (err error) {
	spaces := spacesOf(e.w, e.Global)
	var present []batch.Name
	for _, space := range spaces {
		names, err := e.list(space, false)
		if err != nil {
			return err
		}
		present = append(present, names...)
	}
	e.st, err = e.w.Open(e.w.Database(e.Global), false)
	if err != nil || e.st == nil && len(present) == 0 {
		return err
	}
	fromElsewhere := slices.ContainsFunc(present, func(name batch.Name) bool { return name.Writer != e.state.Writer })
	e.Unmatched = !e.Global && !fromElsewhere && len(e.state.Machines) > 1 && e.w.Registry.KnownByPath(e.w.Project)
	if e.DryRun {
		return e.w.Rehearse(e.Global, func(tx *store.Tx) error { return e.preview(tx, spaces) })
	}
	e.st, err = e.w.Target(e.Global)
	if err != nil {
		return err
	}
	if err := e.st.ExpectMuch(); err != nil {
		return fmt.Errorf("enlarge the cache: %w", err)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // the heap is small, and nearly all of it garbage
	first, err := e.begin(spaces)
	if err != nil {
		return fmt.Errorf("look for what was skipped: %w", err)
	}
	return errors.Join(e.unite(spaces), e.finish(first))
}

// begin has what was skipped read or sent again, if what may travel or what can be read has changed.
func (e *exchange) begin(spaces []string) (first bool, err error) {
	rules := memory.NewID(e.env.Version, strings.Join(spaces, " "), strings.Join(e.rules.Exclude, "\n"))
	before, err := e.st.Fact(rulesFact)
	if err != nil || before == rules {
		return false, err
	}
	for _, space := range spaces {
		skipped, err := e.st.SkippedBatches(space)
		if err != nil {
			return false, err
		}
		if err := e.st.DropBatches(false, skipped...); err != nil {
			return false, err
		}
		if err := e.st.SetSent(space, 0); err != nil {
			return false, err
		}
	}
	return before == "", e.st.SetFact(rulesFact, rules)
}

func (e *exchange) unite(spaces []string) error {
	for _, space := range spaces {
		if err := e.upgrade(space); err != nil {
			return fmt.Errorf("convert the batches of an older carryover: %w", err)
		}
		if err := e.receive(space); err != nil {
			return fmt.Errorf("receive: %w", err)
		}
	}
	if !e.Global {
		// Only now, since a summary and its turns may be in different batches.
		for _, session := range slices.Sorted(maps.Keys(e.summarised)) {
			if err := curate.CheckSummary(e.w, e.st, session); err != nil {
				return fmt.Errorf("check the summary of session %s: %w", session, err)
			}
		}
		if err := curate.PassOn(e.w); err != nil {
			return err
		}
	}
	// Sending comes first, so that the remote has what replaces a record before it loses the record.
	for _, space := range spaces {
		if err := e.send(space); err != nil {
			return fmt.Errorf("send: %w", err)
		}
		if err := e.compact(space); err != nil {
			return fmt.Errorf("join small batches: %w", err)
		}
	}
	if err := e.watchLeftSpaces(spaces); err != nil {
		return fmt.Errorf("look where the project was once synced: %w", err)
	}
	if err := e.purge(); err != nil {
		return fmt.Errorf("take what was forgotten off the remote: %w", err)
	}
	return nil
}

// finish looks after the store, also if only a part has arrived.
func (e *exchange) finish(first bool) error {
	if e.Received+e.Removed == 0 {
		return nil
	}
	if first && e.Received > 0 {
		if err := e.st.SetFact(filledFact, strconv.Itoa(e.Received)); err != nil {
			return err
		}
	}
	if e.Received > manyReceived {
		if err := e.st.Tidy(); err != nil {
			return fmt.Errorf("merge the index: %w", err)
		}
	}
	e.w.QueueUpkeep() // the backup can wait, since the remote has all this too
	return nil
}

// staysHome reports whether a record is neither sent nor received, because it or its memory is about an excluded file.
func (e *exchange) staysHome(r record.Record) (bool, error) {
	if len(e.rules.Exclude) == 0 || r.Value == nil {
		return false, nil
	}
	row, err := e.st.Get(r.Of)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	excluded := func(file string) bool { return e.rules.ExcludesFile(e.env, e.w.Project.Root, file) }
	return slices.ContainsFunc(slices.Concat(r.Value.Files, row.Files), excluded), nil
}

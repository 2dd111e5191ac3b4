package sync

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
)

// Facts in a store. The first two name work that is owed, and are set with its cause, so that no kill can lose it.
const (
	// purgeFact says that the remote may hold forgotten words.
	purgeFact = "sync.purge"
	// scrubFact says that the store's free pages and backup may.
	scrubFact = "sync.scrub"
	// filledFact is how many memories the first sync brought, until the user has been told.
	filledFact = "sync.filled"
)

// Past manyReceived memories, the search index is merged at once.
const manyReceived = 1000

// space is the sync of one store with its space on the remote.
type space struct {
	*run
	ProjectResult
	w  *workspace.Workspace
	st *store.Store
	// id names the space: it is the project's portable key.
	id string
	// received holds each id once, however many versions of it arrive.
	received map[string]bool
}

func (s *space) sync() (err error) {
	s.id = "personal"
	if !s.Global {
		s.id = s.w.Registry.Key(s.w.Project)
	}
	s.received = map[string]bool{}
	names, err := s.list(s.id)
	if err != nil {
		return err
	}
	s.st, err = s.w.Open(s.w.Database(s.Global), false)
	if err != nil {
		return err
	}
	if s.DryRun {
		return s.preview(names)
	}
	if s.st == nil && len(names) == 0 {
		return nil
	}
	s.st, err = s.w.Target(s.Global)
	if err != nil {
		return err
	}
	if err := s.st.ExpectMuch(); err != nil {
		return fmt.Errorf("enlarge the cache: %w", err)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // the heap is small, and nearly all of it garbage
	first, err := s.begin()
	if err != nil {
		return fmt.Errorf("start the log of changes: %w", err)
	}
	err = s.exchange(names)
	return errors.Join(err, s.finish(first))
}

// begin starts the log of changes, and starts it anew when what may travel or what can be read has changed.
func (s *space) begin() (first bool, err error) {
	syncedAs := memory.NewID(s.id, s.env.Version, strings.Join(s.rules().Exclude, "\n"))
	before, err := s.st.SyncedAs()
	if err != nil || before == syncedAs {
		return false, err
	}
	return before == "", s.st.Write(func(tx *store.Tx) error {
		if err := tx.ReadSkippedAgain(s.id); err != nil {
			return err
		}
		return tx.StartChangeLog(syncedAs)
	})
}

func (s *space) exchange(names []batch.Name) error {
	if err := s.receiveAll(names); err != nil {
		return fmt.Errorf("receive: %w", err)
	}
	if err := s.sendAll(); err != nil {
		return fmt.Errorf("send: %w", err)
	}
	if err := s.whenOwed(purgeFact, s.purge); err != nil {
		return fmt.Errorf("take what was forgotten off the remote: %w", err)
	}
	if err := s.compact(); err != nil {
		return fmt.Errorf("join small batches: %w", err)
	}
	return s.sendAll() // what a batch held that proved unreadable
}

// finish looks after the store, also if only a part has arrived.
func (s *space) finish(first bool) error {
	if err := s.whenOwed(scrubFact, func() error { return curate.Scrub(s.w, s.Global) }); err != nil {
		return err
	}
	if s.Received+s.Removed == 0 {
		return nil
	}
	if first && s.Received > 0 {
		if err := s.st.SetFact(filledFact, strconv.Itoa(s.Received)); err != nil {
			return err
		}
	}
	if s.Received > manyReceived {
		if err := s.st.Tidy(); err != nil {
			return fmt.Errorf("merge the index: %w", err)
		}
	}
	s.w.Changed()
	return nil
}

func (s *space) whenOwed(fact string, work func() error) error {
	owed, err := s.st.Fact(fact)
	if err != nil || owed == "" {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return s.st.SetFact(fact, "")
}

// rules are the settings that say what stays home. No one project's apply to the personal memories.
func (s *space) rules() *config.Settings {
	if s.Global {
		return &s.settings
	}
	return &s.w.Settings
}

// staysHome reports whether a memory is neither sent nor received. The repository carries the shared ones.
func (s *space) staysHome(m *memory.Memory) bool {
	if m == nil {
		return false
	}
	excluded := func(file string) bool { return s.rules().ExcludesFile(s.env, s.w.Project.Root, file) }
	return m.SharedFile != "" || slices.ContainsFunc(m.Files, excluded)
}

// showsForgetting reports whether words were taken out of a memory, which its older copies still have.
func showsForgetting(m *memory.Memory) bool {
	return m != nil && strings.Contains(m.Text, memory.Forgotten.Mark())
}

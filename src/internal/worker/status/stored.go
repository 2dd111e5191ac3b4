package status

import (
	"fmt"
	"os"
	"time"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// DatabaseStatus describes the project's database; Bytes is 0 while there is none.
type DatabaseStatus struct {
	Path     string    `json:"path"`
	Bytes    int64     `json:"bytes"`
	Schema   int       `json:"schema"`
	Backup   string    `json:"backup"`
	BackedUp time.Time `json:"backed_up,omitzero"`
}

// maxCheckedBytes is the largest database that can be read from end to end in a fraction of a second.
const maxCheckedBytes = 16 << 20

// Thorough reports whether a database is small enough for status to read all of it. The worker checks a larger one at each backup.
func Thorough(database workspace.Files) bool { return database.Bytes() <= maxCheckedBytes }

func (s *Status) readDatabase(w *workspace.Workspace) {
	if err := w.Mending(func() error { return s.count(w) }); err != nil {
		s.problem("memory cannot be read: %s.", workspace.Explain(err))
		s.Unreadable = err.Error()
	}
	s.Database.Path = w.Own.Path
	s.Database.Backup = w.Own.Backup
	s.Database.Bytes = w.Own.Bytes()
	backup, err := os.Stat(w.Own.Backup)
	if err == nil {
		s.Database.BackedUp = backup.ModTime().UTC()
	}
}

// count changes nothing unless all of it could be read, since it runs again after mending.
func (s *Status) count(w *workspace.Workspace) error {
	stores, err := w.Stores()
	if err != nil {
		return err
	}
	counted := *s
	for _, st := range stores {
		if st.Global {
			counted.Personal, err = st.Count(store.Filter{})
		} else {
			err = counted.countProject(st.Store, Thorough(w.Own))
		}
		if err != nil {
			return err
		}
	}
	if err := counted.countCost(w); err != nil {
		return err
	}
	*s = counted
	return nil
}

func (s *Status) countProject(st *store.Store, check bool) error {
	if check {
		if err := st.Check(); err != nil {
			return err
		}
	}
	schema, err := st.Version()
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	s.Database.Schema = schema

	tallies, err := st.Tallies()
	if err != nil {
		return fmt.Errorf("count memories: %w", err)
	}
	for _, tally := range tallies {
		s.Counts = append(s.Counts, tally)
		s.Memories += tally.Count
	}

	cursors, err := st.Cursors()
	if err != nil {
		return fmt.Errorf("count transcripts: %w", err)
	}
	for _, cursor := range cursors {
		s.SkippedLines += cursor.Skipped
		if cursor.Read > 0 {
			s.Transcripts++
		}
	}
	return nil
}

func (s *Status) countCost(w *workspace.Workspace) error {
	days, err := Costs(w)
	for _, day := range days {
		s.Cost.add(day.Injections, day.Chars)
		if day.Day == w.Env.Now().Format(time.DateOnly) {
			s.CostToday = day
		}
	}
	return err
}

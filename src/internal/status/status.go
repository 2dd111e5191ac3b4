// Package status looks everything over, and says what to do about each problem.
package status

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/config"
	"carryover/src/internal/install"
	"carryover/src/internal/queue"
	"carryover/src/internal/recall"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// Status is the state of carryover as seen from one project.
type Status struct {
	Version   string                `json:"version"`
	Installed string                `json:"installed"`
	Project   workspace.ProjectInfo `json:"project"`
	// Why says how the project was recognised.
	Why      string      `json:"why"`
	Mode     config.Mode `json:"mode"`
	Excluded bool        `json:"excluded"`

	// Unreadable says why the counts that follow are not known, if they are not.
	Unreadable string `json:"unreadable,omitempty"`

	Database     DatabaseStatus `json:"database"`
	Memories     int            `json:"memories"`
	Counts       []store.Tally  `json:"counts"`
	Personal     int            `json:"personal"`
	Transcripts  int            `json:"transcripts"`
	SkippedLines int            `json:"skipped_lines"`
	Cost         Cost           `json:"cost"`
	CostToday    Cost           `json:"cost_today"`

	Summarizer SummarizerStatus `json:"summarizer"`
	Embeddings EmbeddingsStatus `json:"embeddings"`

	Vault VaultStatus `json:"vault"`
	Hooks []HookRun   `json:"hooks"`
	Queue int         `json:"queue"`
	// Problems each say what to do next.
	Problems []string `json:"problems"`
}

// DatabaseStatus describes the project's database; Bytes is 0 while there is none.
type DatabaseStatus struct {
	Path     string    `json:"path"`
	Bytes    int64     `json:"bytes"`
	Schema   int       `json:"schema"`
	Backup   string    `json:"backup"`
	BackedUp time.Time `json:"backed_up,omitzero"`
}

// Cost is what injections have taken of context windows.
type Cost struct {
	// Day is the user's own date; empty in a total.
	Day        string `json:"day,omitempty"`
	Injections int    `json:"injections"`
	Chars      int    `json:"chars"`
	Tokens     int    `json:"tokens"`
}

func (c *Cost) add(injections, chars int) {
	c.Injections, c.Chars = c.Injections+injections, c.Chars+chars
	c.Tokens = recall.Tokens(c.Chars)
}

// Costs lists the days on which anything was injected in this project, oldest first.
func Costs(w *workspace.Workspace) ([]Cost, error) {
	days := []Cost{}
	st, err := w.Store()
	if st == nil {
		return days, err
	}
	costs, err := st.Costs()
	for _, c := range costs {
		if day := c.At.In(w.Env.Now().Location()).Format(time.DateOnly); len(days) == 0 || days[len(days)-1].Day != day {
			days = append(days, Cost{Day: day})
		}
		days[len(days)-1].add(c.Injections, c.Chars)
	}
	return days, err
}

// Read looks everything over. It never fails: what is wrong is in Problems.
// events are the hooks to report on.
func Read(w *workspace.Workspace, events []string) Status {
	installed := install.Find(w.Env, w.Project.Root)
	s := Status{
		Version: w.Env.Version, Installed: installed.String(), Project: workspace.InfoOf(w.Project), Why: w.Project.Why,
		Mode: w.Settings.Mode, Excluded: w.Excluded(), Hooks: hookRuns(w.Env, events),
		Counts: []store.Tally{}, Problems: append([]string{}, installed.Problems...),
	}
	if err := w.Mending(func() error { return countInto(w, &s) }); err != nil {
		s.problem("memory cannot be read: %s.", workspace.Explain(err))
		s.Unreadable = err.Error()
	}
	s.Database.Path, s.Database.Backup, s.Database.Bytes = w.Own.Path, w.Own.Backup, max(0, workspace.FileSize(w.Own.Path))+max(0, workspace.FileSize(w.Own.Path+"-wal"))
	if backup, err := os.Stat(w.Own.Backup); err == nil {
		s.Database.BackedUp = backup.ModTime().UTC()
	}
	s.Vault = vaultStatus(w, &s)
	modelsInto(w, &s)
	diagnose(w, &s, len(installed.Ways) > 0)
	return s
}

// problem leaves out what only follows from memory being unreadable.
func (s *Status) problem(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if follows := s.Unreadable != "" && strings.Contains(text, s.Unreadable); !follows && !slices.Contains(s.Problems, text) {
		s.Problems = append(s.Problems, text)
	}
}

func countInto(w *workspace.Workspace, s *Status) (err error) {
	if s.Personal, err = recall.Total(w, workspace.PersonalOnly, store.Filter{}); err != nil || w.Own.Store == nil {
		return err
	}
	st := w.Own.Store
	if err := st.Check(); err != nil {
		return err
	}
	var errs [4]error
	var tallies []store.Tally
	var cursors []store.Cursor
	var days []Cost
	s.Database.Schema, errs[0] = st.Version()
	tallies, errs[1] = st.Tallies()
	cursors, errs[2] = st.Cursors()
	days, errs[3] = Costs(w)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	for _, t := range tallies {
		s.Counts, s.Memories = append(s.Counts, t), s.Memories+t.Count
	}
	for _, c := range cursors {
		if s.SkippedLines += c.Skipped; c.Read > 0 {
			s.Transcripts++
		}
	}
	for _, day := range days {
		if s.Cost.add(day.Injections, day.Chars); day.Day == w.Env.Now().Format(time.DateOnly) {
			s.CostToday = day
		}
	}
	return nil
}

func diagnose(w *workspace.Workspace, s *Status, installed bool) {
	now := w.Env.Now()
	if broken := w.Settings.Broken; broken != nil {
		s.problem("nothing is being recorded, because the settings cannot be read: %v.", broken)
	}
	if installed && w.Settings.Mode != config.Off && !slices.ContainsFunc(s.Hooks, func(h HookRun) bool { return !h.Last.IsZero() }) {
		s.problem("no hook has run yet. Start a new Claude Code session; if this stays, see `carryover logs`.")
	}
	w.CheckFileSystem()
	for _, t := range w.Log.Troubles(w.Project.ID) {
		// News of damage stands for as long as the damaged file does.
		mended := t.Area == workspace.AreaDamage && len(w.Own.DamagedFiles())+len(w.Personal.DamagedFiles()) == 0
		if t.Area != workspace.AreaSettings && !mended {
			s.problem("%s (%s; began %s, last seen %s)", t.Message, t.Area, recall.Age(t.Since, now), recall.Age(t.Last, now))
		}
	}
	for _, lane := range queue.Lanes {
		for _, job := range queue.Pending(w.Env, lane) {
			if s.Queue++; job.LastError != "" && job.Project == w.Project.ID {
				s.problem("a %s job has failed: %s. `carryover compress` tries it again now.", job.Kind, job.LastError)
			}
		}
	}
}

// Package status looks everything over, and says what to do about each problem.
package status

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/install"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/store"
	"carryover/src/internal/sync"
	"carryover/src/internal/worker/queue"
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

	// Score has the last weeks, the oldest first.
	Score []Week `json:"score"`

	Guards []brief.Guarded `json:"guards"`

	Summarizer SummarizerStatus `json:"summarizer"`
	Embeddings EmbeddingsStatus `json:"embeddings"`

	Sync *sync.Status `json:"sync,omitempty"`

	Vault VaultStatus `json:"vault"`
	Hooks []HookRun   `json:"hooks"`
	Queue int         `json:"queue"`
	// Problems each say what to do next.
	Problems []string `json:"problems"`
	// Suggestions each name a command that would make memory more useful.
	Suggestions []string `json:"suggestions"`
}

// Read looks everything over. It never fails: what is wrong is in Problems.
// events are the hooks to report on.
func Read(w *workspace.Workspace, events []string) Status {
	installed := install.Find(w.Env, w.Project.Root)
	s := Status{
		Version: w.Env.Version, Installed: installed.String(), Why: w.Project.Why,
		Mode: w.Settings.Mode, Excluded: w.Excluded(), Hooks: hookRuns(w.Env, events),
		Counts: []store.Tally{}, Score: []Week{}, Suggestions: []string{}, Problems: append([]string{}, installed.Problems...),
	}
	s.readDatabase(w)
	s.Project = w.Info()
	s.readGuards(w)
	s.readVault(w)
	s.readModels(w)
	s.Sync = sync.ReadStatus(w)
	s.checkSetup(w, len(installed.Ways) > 0)
	s.checkTroubles(w)
	s.checkQueue(w.Env, w.Project.ID)
	if s.Unreadable == "" {
		s.readScore(w)
		s.suggestPersonal(w)
		s.suggestReview(w)
	}
	return s
}

// Problems are those of Read that can be found without reading memory.
func Problems(w *workspace.Workspace) []string {
	s := Status{Problems: []string{}}
	s.checkSetup(w, false)
	s.readVault(w)
	s.checkTroubles(w)
	return s.Problems
}

// problem adds a problem, unless it is listed already or only repeats that memory cannot be read.
func (s *Status) problem(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	follows := s.Unreadable != "" && strings.Contains(text, s.Unreadable)
	if !follows && !slices.Contains(s.Problems, text) {
		s.Problems = append(s.Problems, text)
	}
}

func (s *Status) readScore(w *workspace.Workspace) {
	weeks, err := Score(w)
	if err != nil {
		s.problem("the score cannot be read: %s", workspace.Explain(err))
	}
	s.Score = append(s.Score, weeks...)
	known, _ := knownIn(w.Own.Store) // the score has met any failure
	s.suggestGuards(known)
	s.suggestPromoting(w, known)
}

func (s *Status) readGuards(w *workspace.Workspace) {
	guards, err := brief.Guards(w)
	if err != nil {
		s.problem("no guard is in force: %v.", err)
	}
	s.Guards = append([]brief.Guarded{}, guards...)
}

func (s *Status) checkSetup(w *workspace.Workspace, installed bool) {
	broken := w.Settings.Broken
	if broken != nil {
		s.problem("nothing is being recorded, because the settings cannot be read: %v.", broken)
	}
	hookRan := slices.ContainsFunc(s.Hooks, func(h HookRun) bool { return !h.Last.IsZero() })
	if installed && w.Settings.Mode != config.Off && !hookRan {
		s.problem("no hook has run yet. Start a new session, and trust the hooks if asked; if this stays, see `carryover logs`.")
	}
	twin, ok := w.Registry.Twin(w.Project)
	if ok {
		s.problem("project %s, at %s, has the same git remote and a memory of its own. `carryover projects merge %s %s` joins them.",
			twin.Name, twin.Root, w.Project.ID, twin.ID)
	}
}

func (s *Status) checkTroubles(w *workspace.Workspace) {
	now := w.Env.Now()
	w.CheckFileSystem()
	for _, t := range w.Log.Troubles(w.Project.ID) {
		// News of damage stands for as long as the damaged file does.
		mended := t.Area == workspace.AreaDamage && len(w.Own.DamagedFiles())+len(w.Personal.DamagedFiles()) == 0
		if t.Area != workspace.AreaSettings && !mended {
			s.problem("%s (%s; began %s, last seen %s)", t.Message, t.Area, dates.Age(t.Since, now), dates.Age(t.Last, now))
		}
	}
}

func (s *Status) checkQueue(env config.Env, projectID string) {
	for _, lane := range queue.Lanes {
		for _, job := range queue.Pending(env, lane) {
			s.Queue++
			if job.LastError != "" && job.Project == projectID {
				s.problem("a %s job has failed: %s. `carryover compress` tries it again now.", job.Kind, job.LastError)
			}
		}
	}
}

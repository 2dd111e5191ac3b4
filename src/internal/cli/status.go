package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/hook"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/words"
	"carryover/src/internal/worker/status"
)

func (a *app) statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Usage: "say how carryover is doing here, and what to do about each problem", Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			w.Warn = nil // it is all in the report
			if status.Thorough(w.Own) {
				curate.Refresh(w)
			}
			s := status.Read(w, hook.Names())
			if cmd.Bool("json") {
				return a.printJSON(s)
			}
			a.printStatus(s)
			return nil
		}),
	}
}

func (a *app) row(label, format string, args ...any) {
	a.printf("%-11s %s\n", label, fmt.Sprintf(format, args...))
}

func (a *app) printStatus(s status.Status) {
	now := a.env.Now()
	a.row("carryover", "%s", s.Version)
	a.row("Installed", "%s", s.Installed)
	a.row("Project", "%s, at %s: %s", s.Project.Name, s.Project.Dir, s.Why)
	a.row("Mode", "%s", s.Mode)
	if s.Excluded {
		a.row("", "this project is excluded, so nothing is recorded")
	}
	if s.Unreadable == "" {
		a.printStored(s)
	} else {
		a.row("Memories", "not known; see the problem below")
		a.row("Database", "%s", s.Database.Path)
	}
	for _, g := range s.Guards {
		a.row("Guard", "%s", describeGuard(g))
	}
	v := s.Vault
	switch {
	case !v.Found:
		a.row("Vault", "none")
	case !v.Built:
		a.row("Vault", "%s; the next session or `carryover graph build` builds its graph", v.Path)
	default:
		a.row("Vault", "%s; its graph is built", v.Path)
	}
	a.printModels(s.Summarizer, s.Embeddings)
	a.printSync(s.Sync)
	a.row("Queue", "%s waiting", words.Count(s.Queue, "job"))
	label := "Hooks"
	for _, h := range s.Hooks {
		last := "never"
		if !h.Last.IsZero() {
			last = dates.Age(h.Last, now)
		}
		a.row(label, "%-22s %s", h.Event, last)
		label = ""
	}
	if len(s.Problems) == 0 {
		a.row("Problems", "none")
	}
	for _, problem := range s.Problems {
		a.row("Problem", "%s", problem)
	}
	for _, suggestion := range s.Suggestions {
		a.row("Suggestion", "%s", suggestion)
	}
}

func (a *app) printStored(s status.Status) {
	a.row("Memories", "%d%s; %d personal", s.Memories, breakdown(s), s.Personal)
	a.row("Learned", "from %s; %s skipped", words.Count(s.Transcripts, "transcript"), words.Count(s.SkippedLines, "damaged line"))
	a.row("Cost", "%s injected, about %s, in %s; today %s", words.Count(s.Cost.Chars, "character"), words.Count(s.Cost.Tokens, "token"),
		words.Count(s.Cost.Injections, "injection"), words.Count(s.CostToday.Tokens, "token"))
	a.printScore(s.Score)
	db := s.Database
	if db.Bytes == 0 {
		a.row("Database", "none yet; it will be %s", db.Path)
		return
	}
	a.row("Database", "%s (%s, schema %d)", db.Path, byteSize(db.Bytes), db.Schema)
	if db.BackedUp.IsZero() {
		a.row("Backup", "none yet; one is made when a session ends, or by `carryover compress`")
	} else {
		a.row("Backup", "%s (%s)", db.Backup, dates.Age(db.BackedUp, a.env.Now()))
	}
}

// printScore shows the latest weeks in which there were sessions.
func (a *app) printScore(weeks []status.Week) {
	const shown = 4
	weeks = slices.DeleteFunc(slices.Clone(weeks), func(week status.Week) bool { return week.Sessions+week.Repeated+week.Returned == 0 })
	label := "Score"
	for _, week := range weeks[max(0, len(weeks)-shown):] {
		unused := ""
		if week.Injections == 0 {
			unused = " (Claude was told nothing)"
		}
		a.row(label, "week of %s, %s: %s repeated, %s came back%s", week.Monday, words.Count(week.Sessions, "session"),
			words.Count(week.Repeated, "known rule"), words.Count(week.Returned, "known mistake"), unused)
		label = ""
	}
}

// breakdown counts active memories by kind, and the rest by status.
func breakdown(s status.Status) string {
	var parts []string
	retired := map[memory.Status]int{}
	for _, t := range s.Counts {
		retired[t.Status] += t.Count
		if t.Status == memory.Active {
			parts = append(parts, fmt.Sprintf("%s %d", t.Kind, t.Count))
		}
	}
	for _, status := range memory.Statuses[1:] {
		if retired[status] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", status, retired[status]))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

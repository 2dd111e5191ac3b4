package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/words"
	"carryover/src/internal/sync"
	"carryover/src/internal/sync/batch"
)

func (a *app) syncCommand() *cli.Command {
	return &cli.Command{
		Name: "sync", Usage: "exchange memory with your other machines, through the folder or PostgreSQL server in sync.url",
		Description: "It covers the personal memories and every project that this machine knows, or with --project only that one.",
		Flags: []cli.Flag{
			jsonFlag(),
			&cli.BoolFlag{Name: "dry-run", Usage: "count what would be exchanged, and change nothing"},
			&cli.BoolFlag{Name: "new-key", Usage: "print a new key for sync.key, and do nothing else"},
			&cli.BoolFlag{Name: "encrypt", Usage: "first encrypt, with sync.key, what the remote holds in the clear"},
		},
		Action: a.writing(0, 0, a.sync),
	}
}

func (a *app) sync(cmd *cli.Command, w *workspace.Workspace) error {
	if cmd.Bool("new-key") {
		key, err := batch.NewKey()
		if err != nil {
			return err
		}
		return a.printEither(cmd, map[string]string{"key": key}, key+"\n")
	}
	if cmd.Bool("encrypt") && cmd.Bool("dry-run") {
		return usagef(cmd, "--encrypt has no dry run")
	}
	bar := a.bar(0, "")
	result, err := sync.Run(w, sync.Options{
		AllProjects: cmd.String("project") == "", DryRun: cmd.Bool("dry-run"), Encrypt: cmd.Bool("encrypt"), Progress: bar.step,
	})
	bar.finish()
	if err != nil {
		return err
	}
	if err := a.printEither(cmd, result, syncReport(result)); err != nil {
		return err
	}
	if len(result.Problems) > 0 {
		return errors.New(strings.Join(result.Problems, "\n"))
	}
	return nil
}

const unmatched = "%s is not a git repository with a remote or a commit, and no other machine has sent anything for its path. " +
	"If it lies elsewhere there, give it the same name on each with `carryover projects rename`.\n"

func syncReport(result sync.Result) string {
	format, ending := "%s: sent %d, received %d, removed %d.\n", "In sync with %s.\n"
	if result.DryRun {
		format, ending = "%s: would send %d, receive %d, remove %d.\n", "Nothing was changed, here or in %s.\n"
	}
	var text strings.Builder
	for _, p := range result.Projects {
		if p.Counts != (sync.Counts{}) {
			fmt.Fprintf(&text, format, p.Name, p.Sent, p.Received, p.Removed)
		}
		if p.StaysHome != "" {
			fmt.Fprintf(&text, "%s stays on this machine: %s.\n", p.Name, p.StaysHome)
		}
		if p.Unmatched {
			fmt.Fprintf(&text, unmatched, p.Name)
		}
		if !result.DryRun && (p.StaysHome != "" || p.Unmatched) {
			ending = "The rest is synced with %s.\n"
		}
	}
	for _, file := range result.Incomplete {
		fmt.Fprintf(&text, "%s has not arrived in full; if it stays so, delete it.\n", file)
	}
	if result.DryRun || len(result.Problems)+len(result.Incomplete) == 0 {
		fmt.Fprintf(&text, ending, result.Remote)
	}
	return text.String()
}

// shownMachines is how many of the other machines status lists in words.
const shownMachines = 5

func (a *app) printSync(s *sync.Status) {
	if s == nil {
		return
	}
	now := a.env.Now()
	last := "never synced"
	if !s.LastSync.IsZero() {
		last = "last synced " + dates.Age(s.LastSync, now)
	}
	remote := s.Remote
	if s.Encrypted {
		remote += ", encrypted"
	}
	a.row("Sync", "%s; %s; %s waiting", remote, last, words.Count(s.Waiting, "change"))
	if s.StaysHome != "" {
		a.row("", "this project stays on this machine: %s", s.StaysHome)
	}
	for _, m := range s.Machines[:min(len(s.Machines), shownMachines)] {
		a.row("", "%s synced %s", m.Name, dates.Age(m.LastSync, now))
	}
	if len(s.Machines) > shownMachines {
		a.row("", "and %d more", len(s.Machines)-shownMachines)
	}
}

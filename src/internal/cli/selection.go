package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
)

// selectionFilters are those of list, within one project.
func selectionFilters() []cli.Flag {
	return slices.DeleteFunc(filterFlags("all", 0), func(flag cli.Flag) bool { return flag.Names()[0] == "all-projects" })
}

// selectionFlags choose memories for a command that changes them.
func selectionFlags() []cli.Flag {
	return append(selectionFilters(), &cli.BoolFlag{Name: "global", Usage: "only personal memories"}, dryRunFlag(), yesFlag())
}

// filtersGiven names the filters on the command line. One without a value is refused: it would let everything through.
func filtersGiven(cmd *cli.Command) ([]string, error) {
	var given []string
	for _, flag := range selectionFilters() {
		name := flag.Names()[0]
		if !cmd.IsSet(name) || name == "json" {
			continue
		}
		if strings.Trim(fmt.Sprint(cmd.Value(name)), "[], ") == "" {
			return nil, usagef(cmd, "--%s needs a value", name)
		}
		given = append(given, name)
	}
	return given, nil
}

// selected lists the memories that the arguments name, or else those that the filters let through and that wanted accepts.
func selected(cmd *cli.Command, w *workspace.Workspace, wanted func(memory.Memory) bool) ([]memory.Memory, error) {
	filters, err := filtersGiven(cmd)
	if err != nil {
		return nil, err
	}
	if (cmd.NArg() > 0) == (len(filters) > 0) {
		return nil, usagef(cmd, "%s needs either ids or filters such as --kind and --since", cmd.Name)
	}
	if cmd.NArg() > 0 {
		rows, err := curate.Find(w, cmd.Args().Slice())
		memories := make([]memory.Memory, len(rows))
		for i, row := range rows {
			memories[i] = row.Memory
		}
		return memories, err
	}
	typed := filterOf(cmd)
	typed.FileMatch = search.WholeNames
	filter, err := search.ReadFilter(w, typed)
	if err != nil {
		return nil, usagef(cmd, "%v", err)
	}
	curate.Refresh(w)
	memories, err := search.List(w, scopeOf(cmd), filter, cmd.Int("limit"), 0)
	return slices.DeleteFunc(memories, func(m memory.Memory) bool { return !wanted(m) }), err
}

func scopeOf(cmd *cli.Command) workspace.Scope {
	if cmd.Bool("global") {
		return workspace.PersonalOnly
	}
	return workspace.Both
}

// bulkChange is something that is done to many memories at once.
type bulkChange struct {
	// verb and done word it, as "Forget" and "Forgot". caution ends the question.
	verb, done, caution string
	apply               func(ids []string) ([]memory.Memory, error)
}

// changeMany makes a change. If filters chose the memories, and not ids, it first shows them and asks.
func (a *app) changeMany(cmd *cli.Command, memories []memory.Memory, change bulkChange) error {
	if cmd.Bool("dry-run") {
		return a.printDryRun(cmd, change.verb, memories)
	}
	if len(memories) > 0 && cmd.NArg() == 0 && !cmd.Bool("yes") {
		question := fmt.Sprintf("%s %s? %s", change.verb, words.Count(len(memories), "memory"), change.caution)
		if err := a.askAbout(memories, len(memories), question); err != nil {
			return err
		}
	}
	ids := make([]string, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	changed, err := change.apply(ids)
	if err != nil {
		return err
	}
	return a.printEither(cmd, changed, fmt.Sprintf("%s %s.\n", change.done, words.Count(len(changed), "memory")))
}

func (a *app) printDryRun(cmd *cli.Command, verb string, memories []memory.Memory) error {
	if cmd.Bool("json") {
		return a.printJSON(memories)
	}
	a.printMemories(memories...)
	a.printf("Would %s %s.\n", strings.ToLower(verb), words.Count(len(memories), "memory"))
	return nil
}

// askAbout lists the first of a total of memories beside a question, and fails unless the user agrees.
func (a *app) askAbout(memories []memory.Memory, total int, question string) error {
	const mostShown = 40
	shown := memories[:min(len(memories), mostShown)]
	beside := *a
	beside.stdout = a.stderr
	beside.printMemories(shown...)
	if total > len(shown) {
		beside.printf("and %d more; --dry-run lists them all\n", total-len(shown))
	}
	if !a.confirm(question) {
		return errors.New("nothing was changed; answer y, or pass --yes")
	}
	return nil
}

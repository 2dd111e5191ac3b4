package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/curate/peers"
	"carryover/src/internal/project/workspace"
)

// readPeers reads the arguments that name other tools' data, and returns the rest.
func (a *app) readPeers(args []string) (sources []*peers.Source, rest []string, err error) {
	for _, arg := range args {
		source, err := peers.Read(a.env.Abs(arg))
		switch {
		case errors.Is(err, peers.ErrUnknown), errors.Is(err, fs.ErrNotExist):
			rest = append(rest, arg)
		case err != nil:
			return nil, nil, err
		default:
			sources = append(sources, source)
		}
	}
	return sources, rest, nil
}

func (a *app) moveIn(cmd *cli.Command, w *workspace.Workspace, source *peers.Source) error {
	dryRun := cmd.Bool("dry-run")
	moved, err := curate.MoveIn(w, source, cmd.String("project") != "", curate.ImportOptions{Force: cmd.Bool("force"), DryRun: dryRun})
	if err != nil && len(moved) == 0 {
		return fmt.Errorf("%s: %w", source.Tool, err)
	}
	a.printf("From %s:\n", source.Tool)
	for _, m := range moved {
		a.printImported("  "+m.Project, m.Imported, dryRun)
		if m.Dir == "" && m.Added > 0 && cmd.String("project") == "" {
			a.warn("no single folder is known for " + m.Project + ", so no session recalls it yet; " +
				"import again from its folder, or with --project FOLDER")
		}
	}
	for _, why := range slices.Sorted(maps.Keys(source.Skipped)) {
		a.printf("  skipped %d: %s\n", source.Skipped[why], why)
	}
	if len(moved)+len(source.Skipped) == 0 {
		a.printf("  it holds no memories.\n")
	}
	return err
}

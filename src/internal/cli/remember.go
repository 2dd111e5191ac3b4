package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
)

func (a *app) rememberCommand() *cli.Command {
	return &cli.Command{
		Name: "remember", Usage: "keep something in memory", ArgsUsage: "TEXT",
		Description: "With - as TEXT, the text is read from standard input.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "kind",
				Usage: "its `KIND`: preference, constraint, decision, pitfall, procedure, command, fix, failure, question, todo or fact " +
					"(default: constraint if worded as a rule, else fact)"},
			&cli.StringSliceFlag{Name: "file", Usage: "tie it to this `FILE` or folder; may be repeated"},
			&cli.BoolFlag{Name: "global", Usage: "make it personal, for every project"},
			&cli.StringFlag{Name: "supersedes", Usage: "retire the memory with this `ID`"},
			jsonFlag(),
		},
		Action: a.writing(1, -1, a.remember),
	}
}

func (a *app) remember(cmd *cli.Command, w *workspace.Workspace) error {
	request := curate.Request{
		Source: memory.ByUser, Files: cmd.StringSlice("file"), Global: cmd.Bool("global"), Supersedes: cmd.String("supersedes"),
	}
	if w.Env.InAgent() {
		request.Source = memory.ByAgent
	}
	if cmd.IsSet("kind") {
		kind, err := memory.ParseKind(cmd.String("kind"))
		if err != nil {
			return usagef(cmd, "%v", err)
		}
		request.Kind = kind
	}
	text, err := a.text(cmd.Args().Slice())
	if err != nil {
		return err
	}
	request.Text = text
	saved, err := curate.Remember(w, request)
	if err != nil {
		return err
	}
	return a.printEither(cmd, saved, saved.Receipt()+"\n")
}

// text joins arguments, or reads standard input a little past the longest memory.
func (a *app) text(args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	raw, err := io.ReadAll(io.LimitReader(a.stdin, 4*memory.MaxText+8))
	if err != nil {
		return "", fmt.Errorf("read standard input: %w", err)
	}
	return textfile.Decode(raw)
}

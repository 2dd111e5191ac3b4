package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/search/words"
	"carryover/src/internal/worker/jobs"
	"carryover/src/internal/worker/queue"
)

func (a *app) compressCommand() *cli.Command {
	return &cli.Command{
		Name: "compress", Usage: "learn from transcripts now, with the model if there is one; with none, run the queued work",
		ArgsUsage: "[TRANSCRIPT…]",
		Action: a.writing(0, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			if cmd.NArg() == 0 {
				if err := passages.Update(w); err != nil {
					return err
				}
				w.QueueEmbedding()
				done, err := jobs.Work(a.env, true, queue.Lanes...)
				a.printf("Ran %s.\n", words.Count(done, "queued job"))
				return err
			}
			var transcripts []string
			for _, arg := range cmd.Args().Slice() {
				paths, err := a.filesAt(arg)
				if err != nil {
					return err
				}
				transcripts = append(transcripts, paths...)
			}
			return a.learnFiles(cmd, w, transcripts)
		}),
	}
}

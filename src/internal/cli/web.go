package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/web"
)

func (a *app) webCommand() *cli.Command {
	return &cli.Command{
		Name: "web", Usage: "see and correct memory in a browser, until Ctrl-C",
		Flags: []cli.Flag{
			&cli.IntFlag{
				Name: "port", Usage: "listen on this `PORT` of 127.0.0.1 (default: any free one)", HideDefault: true, Validator: isPort,
			},
			&cli.BoolFlag{Name: "no-open", Usage: "only print the address; do not open a browser"},
		},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
			viewer, err := web.Listen(w, cmd.String("project"), cmd.Int("port"))
			if err != nil {
				return err
			}
			a.printf("%s\n", viewer.URL())
			a.warn("the viewer is running; Ctrl-C ends it")
			if !cmd.Bool("no-open") {
				go func() {
					if err := viewer.OpenBrowser(); err != nil {
						a.warn("no browser could be opened (" + err.Error() + "); open the address above yourself")
					}
				}()
			}
			return viewer.Serve(ctx)
		}),
	}
}

func isPort(n int) error {
	if n < 0 || n > 65535 {
		return errors.New("a port is a number from 1 to 65535, or 0 for any free one")
	}
	return nil
}

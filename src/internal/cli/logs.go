package cli

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/logs"
)

func (a *app) logsCommand() *cli.Command {
	return &cli.Command{
		Name: "logs", Usage: "print the log",
		Flags: []cli.Flag{
			&cli.IntFlag{
				Name: "lines", Aliases: []string{"n", "limit"}, Value: 200, Usage: "the last `N` lines; 0 for all", Validator: notNegative,
			},
			&cli.BoolFlag{Name: "follow", Aliases: []string{"f"}, Usage: "go on printing new lines until Ctrl-C"},
		},
		Action: taking(0, 0, func(cmd *cli.Command) error {
			var tail logTail
			lines := slices.Collect(strings.Lines(tail.read(logs.Files(a.env))))
			n := cmd.Int("lines")
			if n > 0 {
				lines = lines[max(0, len(lines)-n):]
			}
			a.printf("%s", strings.Join(lines, ""))
			if len(lines) == 0 {
				a.warn("the log is empty; CARRYOVER_DEBUG=1 makes every hook write a line")
			}
			for cmd.Bool("follow") {
				time.Sleep(200 * time.Millisecond)
				a.printf("%s", tail.read(logs.Files(a.env)))
			}
			return nil
		}),
	}
}

// logTail knows how much of each file it has read. It tells files by identity,
// not by name, so a rotation loses and repeats nothing.
type logTail struct{ seen []os.FileInfo }

func (t *logTail) read(paths []string) string {
	var text strings.Builder
	var seen []os.FileInfo
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue // rotated away just now
		}
		info, err := file.Stat()
		if err == nil {
			from := t.readOf(info)
			_, _ = io.Copy(&text, io.NewSectionReader(file, from, info.Size()-from))
			seen = append(seen, info)
		}
		file.Close()
	}
	t.seen = seen
	return text.String()
}

// readOf is how many bytes of a file have been read.
func (t *logTail) readOf(file os.FileInfo) int64 {
	for _, before := range t.seen {
		if os.SameFile(before, file) && before.Size() <= file.Size() {
			return before.Size()
		}
	}
	return 0
}

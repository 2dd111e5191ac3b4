package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/goccy/go-json"
	"github.com/urfave/cli/v3"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/dates"
)

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "print JSON"} }

func yesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask first"}
}

func dryRunFlag() cli.Flag {
	return &cli.BoolFlag{Name: "dry-run", Usage: "say what would be done, and change nothing"}
}

func (a *app) printJSON(v any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	if isTerminal(a.stdout) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(v)
}

// write writes a result as it is, colours and all.
func (a *app) write(format string, args ...any) {
	_, err := fmt.Fprintf(a.stdout, format, args...)
	a.unwritten = cmp.Or(a.unwritten, err)
}

// printf writes a result. Users' text in it cannot steer the terminal.
func (a *app) printf(format string, args ...any) {
	a.write("%s", memory.Printable(fmt.Sprintf(format, args...)))
}

// The colours in use, as ANSI codes.
const (
	faint  = "2"
	yellow = "33"
	cyan   = "36"
)

func (a *app) painter() func(colour, text string) string {
	if !isTerminal(a.stdout) || a.env.Getenv("NO_COLOR") != "" || a.env.Getenv("TERM") == "dumb" {
		return func(_, text string) string { return text }
	}
	return func(colour, text string) string { return "\x1b[" + colour + "m" + text + "\x1b[0m" }
}

// printMemories writes one line for each.
func (a *app) printMemories(memories ...memory.Memory) {
	paint := a.painter()
	now := a.env.Now()
	for _, m := range memories {
		text := memory.Clip(memory.OneLine(m.Text), 160)
		if m.Kind == memory.Note {
			text += "  " + memory.OneLine(strings.Join(m.Files, " "))
		}
		marks := memory.OneLine(strings.Join(m.Marks(), ", "))
		if marks != "" {
			text = paint(yellow, "["+marks+"]") + " " + text
		}
		id := paint(faint, fmt.Sprintf("%-10s", memory.OneLine(m.ID)))
		kind := paint(cyan, fmt.Sprintf("%-10s", m.Kind))
		age := paint(faint, fmt.Sprintf("%8s", dates.Age(m.CreatedAt, now)))
		a.write("%s  %s  %s  %s\n", id, kind, age, text)
	}
}

// confirm asks a question that only a person can answer.
func (a *app) confirm(question string) bool {
	fmt.Fprintf(a.stderr, "%s [y/N] ", memory.OneLine(question))
	reply, _ := bufio.NewReader(a.stdin).ReadString('\n')
	if !isTerminal(a.stdin) {
		fmt.Fprintln(a.stderr)
	}
	reply = strings.ToLower(strings.TrimSpace(reply))
	return reply == "y" || reply == "yes"
}

func byteSize(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.0f kB", float64(n)/1e3)
}

// printEither prints the result with --json, and else the text.
func (a *app) printEither(cmd *cli.Command, result any, text string) error {
	if cmd.Bool("json") {
		return a.printJSON(result)
	}
	a.printf("%s", text)
	return nil
}

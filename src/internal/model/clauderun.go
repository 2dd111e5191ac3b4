package model

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// systemFile holds the system prompt. As an argument, Windows would limit its length and cut it at a line's end.
const systemFile = "system-prompt.txt"

// invocation is one run of the client.
type invocation struct {
	args    []string
	environ []string
	system  string
	input   string
	// watch is given each line of output as it comes, and returns false to end the client.
	watch func(line []byte) bool
}

// output is what the client printed.
type output struct {
	stdout, stderr []byte
	// failure explains the run if nothing usable was printed.
	failure error
}

// decode reads output that is one JSON object, which the client prints even when it fails.
func (o output) decode(answer any) error {
	// A wrapper script may print lines of its own first.
	start := max(bytes.IndexByte(o.stdout, '{'), 0)
	if json.Unmarshal(o.stdout[start:], answer) != nil {
		return o.failure
	}
	return nil
}

// run starts the client in a folder of its own, and waits for it.
func (c *claude) run(ctx context.Context, call invocation) output {
	folder, err := os.MkdirTemp("", "carryover-model-")
	if err != nil {
		return output{failure: fmt.Errorf("make a folder for the Claude Code client: %w", err)}
	}
	defer os.RemoveAll(folder)
	if call.system != "" {
		if err := os.WriteFile(filepath.Join(folder, systemFile), []byte(call.system), 0o600); err != nil {
			return output{failure: fmt.Errorf("write the system prompt for the Claude Code client: %w", err)}
		}
	}
	running, stop := context.WithTimeout(ctx, c.timeout)
	defer stop()
	stdout, stderr := &watched{watch: call.watch, stop: stop}, &watched{}
	cmd := exec.CommandContext(running, c.program, call.args...)
	cmd.Dir, cmd.Env = folder, slices.Concat(c.environ, call.environ)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(call.input), stdout, stderr
	cmd.WaitDelay = time.Second
	err = runGroup(cmd)
	stdout.show(stdout.kept[stdout.shown:]) // the last line need not be ended

	out := output{stdout: stdout.kept, stderr: stderr.kept}
	switch {
	case ctx.Err() != nil:
		out.failure = &Error{Cause: "the Claude Code client was stopped before it answered", Retry: true}
	case running.Err() != nil:
		out.failure = timedOut("the Claude Code client", c.timeout)
	case err == nil:
		out.failure = &Error{
			Cause: "the Claude Code client printed no JSON result",
			Next:  "check summarizer.cli_command, or run `claude update`",
		}
	default:
		said := memory.Clip(memory.OneLine(strings.Join(out.prose(), " ")), 200)
		out.failure = &Error{Cause: fmt.Sprintf("the Claude Code client failed (%v): %s", err, said), Next: "run `claude doctor`"}
	}
	return out
}

// prose is the lines that are not events. Events can hold the model's words, which must stay out of errors.
func (o output) prose() (lines []string) {
	for line := range strings.Lines(string(o.stderr) + "\n" + string(o.stdout)) {
		if !strings.HasPrefix(line, "{") {
			lines = append(lines, line)
		}
	}
	return lines
}

// watched keeps the start of a program's output, and shows each whole line of it to watch.
type watched struct {
	watch func(line []byte) bool
	stop  func()
	kept  []byte
	shown int
}

func (w *watched) Write(p []byte) (int, error) {
	w.kept = append(w.kept, p[:min(len(p), maxReplyBytes-len(w.kept))]...)
	if bytes.IndexByte(p, '\n') < 0 {
		return len(p), nil
	}
	end := bytes.LastIndexByte(w.kept, '\n') + 1
	for line := range bytes.Lines(w.kept[w.shown:end]) {
		w.show(line)
	}
	w.shown = end
	return len(p), nil
}

func (w *watched) show(line []byte) {
	if w.watch != nil && !w.watch(line) {
		w.watch = nil
		w.stop()
	}
}

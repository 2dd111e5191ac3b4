// Command value measures what memory is worth. It replays a developer's
// sessions in time order through the real hooks, so that only the past is
// known, and holds what Claude is told against model-made labels.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// part is a stretch of one history that has labels of its own.
type part struct {
	name, history string
	// first and last number its sessions from 1, in the order of their starts.
	first, last int
	// heldOut says that nobody read it while the rules were written.
	heldOut bool
}

var parts = []part{
	{name: "a-read", history: "a", first: 1, last: 40},
	{name: "c", history: "c", first: 1, last: 24},
	{name: "a-unread", history: "a", first: 41, last: 67, heldOut: true},
	{name: "b", history: "b", first: 1, last: 43, heldOut: true},
}

type options struct {
	binary, data, labels, hooks string
	only, lines, keep           string
	requests, answers           string
	missed                      bool
}

func (o options) usesModel() bool { return o.requests != "" || o.answers != "" }

func main() {
	var opts options
	flag.StringVar(&opts.binary, "bin", "build/carryover", "the binary to measure")
	flag.StringVar(&opts.data, "data", "../shared/data", "the folder that holds histories/")
	flag.StringVar(&opts.labels, "labels", "src/bench/value/labels", "the folder of needs and verdicts")
	flag.StringVar(&opts.hooks, "hooks", "hooks/hooks.json", "the plugin's hooks, whose matchers say which tool calls reach it")
	flag.StringVar(&opts.only, "only", "", "the parts to replay, with commas: a-read, c, a-unread, b")
	flag.StringVar(&opts.lines, "lines", "", "write every injected line to this file, as JSON Lines, to be read or judged")
	flag.StringVar(&opts.keep, "keep", "", "replay in this new folder and keep it")
	flag.StringVar(&opts.requests, "requests", "", "write the summariser's requests to this folder; no hook runs, and nothing is scored")
	flag.StringVar(&opts.answers, "answers", "",
		"answer the summariser from this file; -lines FILE puts what is thrown away in FILE.dropped")
	flag.BoolVar(&opts.missed, "missed", false, "list the needs that were not met")
	flag.Parse()
	if err := measure(opts); err != nil {
		fmt.Fprintln(os.Stderr, "bench-value:", err)
		os.Exit(1)
	}
}

func measure(opts options) error {
	histories := filepath.Join(opts.data, "histories")
	_, missing := os.Stat(histories)
	if missing != nil {
		fmt.Printf("Skipped: there is no %s.\n", histories)
		return nil //nolint:nilerr // the data is not part of the repository
	}
	chosen := slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
		return opts.only != "" && !slices.Contains(strings.Split(opts.only, ","), p.name)
	})
	if len(chosen) == 0 {
		return fmt.Errorf("no part is called %q; -help lists them", opts.only)
	}
	scratch := opts.keep
	if scratch == "" {
		var err error
		scratch, err = os.MkdirTemp("", "carryover-value")
		if err != nil {
			return fmt.Errorf("make a folder to replay in: %w", err)
		}
		defer os.RemoveAll(scratch)
	}

	reach := map[string]int{}
	for _, p := range chosen {
		reach[p.history] = max(reach[p.history], p.last)
	}
	replays := map[string]*replay{}
	var results []result
	for _, p := range chosen {
		if replays[p.history] == nil {
			r, err := replayHistory(opts, filepath.Join(histories, p.history), filepath.Join(scratch, p.history), reach[p.history])
			if err != nil {
				return fmt.Errorf("replay history %s: %w", p.history, err)
			}
			replays[p.history] = r
		}
		if opts.requests != "" {
			continue
		}
		scored, err := score(p, replays[p.history], opts.labels)
		if err != nil {
			return fmt.Errorf("score %s: %w", p.name, err)
		}
		results = append(results, scored)
	}
	if opts.usesModel() {
		err := reportModels(os.Stdout, replays, opts.lines)
		if err != nil || opts.requests != "" {
			return err
		}
	}
	report(os.Stdout, results, opts.missed)
	if opts.lines == "" {
		return nil
	}
	return writeLines(opts.lines, results)
}

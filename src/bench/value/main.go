// Command value measures what memory is worth. It replays sessions in time order through the real
// hooks, answers the keeper's requests as a model once did, and scores what Claude is told by
// model-labelled repeats and verdicts.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/bench/drive"
)

type options struct {
	binary, data, dir, hooks, only string
	ask, judge, verdicts, prompts  string
	lines, keep                    string
	missed                         bool
}

// recorded is the file of a suite's labels, answers or verdicts.
func (o options) recorded(kind, suite string) string {
	return filepath.Join(o.dir, kind, suite+".jsonl")
}

func main() {
	var opts options
	flag.StringVar(&opts.binary, "bin", "build/carryover", "the binary to measure")
	flag.StringVar(&opts.data, "data", "../shared/data", "the folder that holds histories/ and decisions/")
	flag.StringVar(&opts.dir, "dir", "src/bench/value", "the folder that holds labels/, answers/, verdicts/ and changes.json")
	flag.StringVar(&opts.hooks, "hooks", "hooks/hooks.json", "the plugin's hooks, whose matchers say which tool calls reach it")
	flag.StringVar(&opts.only, "only", "a,b,c,d,e,f,decisions,changes", "the suites to run; b, e and f are held out")
	flag.StringVar(&opts.ask, "ask", "", "write each unanswered request to `DIR`/SUITE/request.txt, wait for answer.json, and record it")
	flag.StringVar(&opts.judge, "judge", "", "write what has no verdict to `DIR`/SUITE.questions.txt")
	flag.StringVar(&opts.verdicts, "verdicts", "", "record the verdicts in `DIR`/SUITE.answer.txt, then score")
	flag.StringVar(&opts.prompts, "prompts", "", "only write each history's typed prompts to `DIR`/SUITE.txt")
	flag.StringVar(&opts.lines, "lines", "", "write every told line to `FILE`, and the changes that failed a check to FILE.dropped")
	flag.StringVar(&opts.keep, "keep", "", "copy each replay's home folder to `DIR`/SUITE, which must be new")
	flag.BoolVar(&opts.missed, "missed", false, "list the repeats that were not met and the probes that failed")
	drive.Main(func() { measure(opts) })
}

func measure(opts options) {
	if _, err := os.Stat(opts.data); os.IsNotExist(err) {
		fmt.Printf("Skipped: there is no %s.\n", opts.data)
		return
	}
	names := strings.Split(opts.only, ",")
	for _, name := range names {
		if !slices.Contains(slices.Concat(tuned, heldOut, probes), name) {
			drive.Failf("no suite is called %q; -help lists them", name)
		}
	}
	if opts.prompts != "" {
		writePrompts(opts, names)
		return
	}
	var suites column
	for _, name := range names {
		if opts.verdicts != "" {
			takeVerdicts(opts, name)
		}
		s := runSuite(opts, name)
		suites = append(suites, s)
	}
	report(os.Stdout, suites, opts.missed)
	if opts.lines == "" {
		return
	}
	dumpLines(opts.lines, suites)
}

func writePrompts(opts options, names []string) {
	for _, name := range names {
		if slices.Contains(probes, name) {
			continue
		}
		sessions := readSessions(filepath.Join(opts.data, "histories", name))
		drive.Write(filepath.Join(opts.prompts, name+".txt"), typedPrompts(sessions))
	}
}

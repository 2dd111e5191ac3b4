package main

import (
	"errors"
	"os"
	"path/filepath"

	"carryover/src/bench/drive"

	"github.com/gofrs/flock"
)

var (
	tuned   = []string{"a", "c", "d"}
	heldOut = []string{"b", "e", "f"}
	probes  = []string{"decisions", "changes"}
)

// suite is one history or set of probes, and what its replay came to.
type suite struct {
	name, home string
	opts       options
	replay

	verdicts map[string]string
	// open is what has no verdict yet. The judge also reads needs and prompts.
	open    []item
	needs   []string
	prompts string
	// stated holds the verdict on the needs for each line's text, and probed the verdict on each probe.
	stated, probed map[string]string

	sessions, ownTokens, cacheReads int
	repeats, sound, cued            share
	// byCue is in the order of cues.
	byCue            [4]share
	passed, byPrompt share
	opposite, silent int
	missed           []string
}

// runSuite replays in a folder that is the same in each run, because entries' ids can depend on paths.
func runSuite(opts options, name string) *suite {
	s := &suite{name: name, opts: opts, home: filepath.Join(os.TempDir(), "carryover-value", name), probed: map[string]string{}}
	drive.Check(os.MkdirAll(filepath.Dir(s.home), 0o700))
	lock := flock.New(s.home + ".lock")
	free := drive.Must(lock.TryLock())
	if !free {
		drive.Failf("another run is using %s; wait for it to end", s.home)
	}
	defer lock.Close()
	drive.Check(os.RemoveAll(s.home))
	defer os.RemoveAll(s.home)

	s.keeper = &keeper{path: opts.recorded("answers", name)}
	if opts.ask == "" {
		s.run()
		return s
	}
	s.keeper.askIn = filepath.Join(opts.ask, name)
	done := filepath.Join(s.keeper.askIn, "done")
	failed := filepath.Join(s.keeper.askIn, "failed")
	drive.Check(errors.Join(os.RemoveAll(done), os.RemoveAll(failed)))
	if err := drive.Try(s.run); err != nil {
		drive.Write(failed, err.Error()+"\n")
		drive.Failf("run suite %s: %w", name, err)
	}
	drive.Write(done, "")
	return s
}

func (s *suite) run() {
	s.keeper.answers = readLines[answer](s.keeper.path)
	s.verdicts = readVerdicts(s.opts.recorded("verdicts", s.name))
	s.before = map[string][]string{}
	s.after = map[string][]string{}
	switch s.name {
	case "decisions":
		s.decisions()
	case "changes":
		s.changes()
	default:
		s.history()
	}
	if s.opts.keep != "" {
		drive.Check(os.CopyFS(filepath.Join(s.opts.keep, s.name), os.DirFS(s.home)))
	}
	if s.opts.judge == "" {
		return
	}
	s.writeQuestions(s.opts.judge)
}

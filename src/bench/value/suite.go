package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
func runSuite(opts options, name string) (*suite, error) {
	s := &suite{name: name, opts: opts, home: filepath.Join(os.TempDir(), "carryover-value", name), probed: map[string]string{}}
	if err := os.MkdirAll(filepath.Dir(s.home), 0o700); err != nil {
		return nil, fmt.Errorf("make a folder to replay in: %w", err)
	}
	lock := flock.New(s.home + ".lock")
	free, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", s.home, err)
	}
	if !free {
		return nil, fmt.Errorf("another run is using %s; wait for it to end", s.home)
	}
	defer lock.Close()
	if err := os.RemoveAll(s.home); err != nil {
		return nil, fmt.Errorf("clear an earlier replay: %w", err)
	}
	defer os.RemoveAll(s.home)

	s.keeper = &keeper{path: opts.recorded("answers", name)}
	if opts.ask == "" {
		return s, s.run()
	}
	s.keeper.askIn = filepath.Join(opts.ask, name)
	done := filepath.Join(s.keeper.askIn, "done")
	failed := filepath.Join(s.keeper.askIn, "failed")
	if err := errors.Join(os.RemoveAll(done), os.RemoveAll(failed)); err != nil {
		return nil, fmt.Errorf("clear the marks of an earlier run: %w", err)
	}
	if err := s.run(); err != nil {
		return nil, errors.Join(err, writeFile(failed, err.Error()+"\n"))
	}
	return s, writeFile(done, "")
}

func (s *suite) run() error {
	var err error
	if s.keeper.answers, err = readLines[answer](s.keeper.path); err != nil {
		return err
	}
	if s.verdicts, err = readVerdicts(s.opts.recorded("verdicts", s.name)); err != nil {
		return err
	}
	s.before = map[string][]string{}
	s.after = map[string][]string{}
	switch s.name {
	case "decisions":
		err = s.decisions()
	case "changes":
		err = s.changes()
	default:
		err = s.history()
	}
	if err != nil {
		return err
	}
	if s.opts.keep != "" {
		if err := os.CopyFS(filepath.Join(s.opts.keep, s.name), os.DirFS(s.home)); err != nil {
			return fmt.Errorf("keep the replay in a new folder: %w", err)
		}
	}
	if s.opts.judge == "" {
		return nil
	}
	return s.writeQuestions(s.opts.judge)
}

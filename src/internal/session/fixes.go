package session

import (
	"path"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// Failure is a check that failed and has not passed since.
type Failure struct {
	Check     shell.Check `json:"check"`
	At        time.Time   `json:"at"`
	Error     string      `json:"error,omitempty"`
	Signature string      `json:"signature,omitempty"`
	// Altered says that something may have changed since, so a later pass
	// need not be owed to a different command line.
	Altered bool `json:"altered,omitempty"`
	// Prepared says the same of a broken setup, which an edit mends only in a file that the error names.
	Prepared bool `json:"prepared,omitempty"`
}

// causeRemains reports whether nothing that happened since could have mended the failure.
func (f Failure) causeRemains() bool {
	brokenSetup := f.Check.Setup || f.Check.Verdict == shell.CannotRun
	return !f.Altered || brokenSetup && !f.Prepared
}

// Ran follows a step's checks, and returns a fix for each failure that a
// different command line cured.
func (s *Session) Ran(step Step) (fixes []Change) {
	if step.Alters {
		for i, f := range s.Failing {
			errorNamesFile := step.File != "" && strings.Contains(f.Error, path.Base(step.File))
			s.Failing[i].Altered = true
			s.Failing[i].Prepared = f.Prepared || step.Prepares || errorNamesFile
		}
	}
	if step.Other.Failure != "" {
		s.Failed = step.Other
	} else if step.Other.Key == s.Failed.Key {
		s.Failed = OtherCommand{}
	}
	for _, check := range step.Checks {
		if check.Verdict == shell.Passed {
			fixes = append(fixes, s.passed(step, check)...)
		} else {
			s.failed(step, check)
		}
	}
	return fixes
}

func (s *Session) failed(step Step, check shell.Check) {
	s.Failed = OtherCommand{}
	s.Failing = slices.DeleteFunc(s.Failing, func(f Failure) bool { return f.Check.Text == check.Text })
	s.Failing = append(s.Failing, Failure{Check: check, At: step.At, Error: step.Error, Signature: step.Signature})
	s.Failing = s.Failing[max(0, len(s.Failing)-maxFailing):]
}

func (s *Session) passed(step Step, check shell.Check) (fixes []Change) {
	if !check.Narrow {
		s.Verified = addLast(s.Verified, check.Text, maxVerified)
	}
	s.Failing = slices.DeleteFunc(s.Failing, func(f Failure) bool {
		if f.At.After(step.At) {
			return false
		}
		cured := shell.Cures(f.Check, check)
		if cured && f.causeRemains() {
			fixes = append(fixes, Change{Save, fix(step, f, check)})
		}
		return cured || f.Check.Text == check.Text || f.Check.Family == check.Family && !check.Narrow
	})
	return fixes
}

// LastFailure is the last command that failed and has not passed since, with its error.
func (s *Session) LastFailure() string {
	if len(s.Failing) == 0 || s.Failed.Failure != "" {
		return s.Failed.Failure
	}
	last := s.Failing[len(s.Failing)-1]
	return strings.TrimSpace("`" + last.Check.Text + "` " + last.Error)
}

func fix(step Step, failed Failure, passed shell.Check) memory.Memory {
	text := "`" + failed.Check.Text + "` fails here"
	if failed.Error != "" {
		text += " (" + memory.Clip(failed.Error, 120) + ")"
	}
	m := step.Memory(memory.Fix, 0, text+"; `"+passed.Text+"` works.", passed.Proof)
	m.ID = memory.NewID(m.ID, failed.Check.Text)
	m.Cues = memory.Cues{Command: failed.Check.Text, Error: failed.Signature}
	return m
}

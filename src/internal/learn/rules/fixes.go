package rules

import (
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
	// Prepared says the same of a broken setup, which a mere edit does not mend.
	Prepared bool `json:"prepared,omitempty"`
}

// unmended reports whether the failure's cause must still be there.
func (f Failure) unmended() bool {
	return !f.Altered || !f.Prepared && (f.Check.Setup || f.Check.Verdict == shell.CannotRun)
}

// Ran follows a step's checks, and returns a fix for each failure that a
// different command line cured.
func (s *Session) Ran(step Step) []Change {
	var fixes []Change
	if step.Alters {
		for i := range s.Failing {
			s.Failing[i].Altered = true
			s.Failing[i].Prepared = s.Failing[i].Prepared || step.Prepares
		}
	}
	if step.Other.Failure != "" {
		s.Failed = step.Other
	} else if step.Other.Key == s.Failed.Key {
		s.Failed = OtherCommand{}
	}
	for _, check := range step.Checks {
		if check.Verdict != shell.Passed {
			s.Failed = OtherCommand{}
			s.Failing = slices.DeleteFunc(s.Failing, func(f Failure) bool { return f.Check.Text == check.Text })
			s.Failing = append(s.Failing[max(0, len(s.Failing)-4):], Failure{Check: check, At: step.At, Error: step.Error, Signature: step.Signature})
			continue
		}
		if !check.Narrow {
			s.Verified = addLast(s.Verified, check.Text, 6)
		}
		s.Failing = slices.DeleteFunc(s.Failing, func(f Failure) bool {
			if f.At.After(step.At) {
				return false
			}
			cured := shell.Cures(f.Check, check)
			if cured && f.unmended() {
				fixes = append(fixes, Change{Save, fix(step, f, check)})
			}
			return cured || f.Check.Text == check.Text || f.Check.Family == check.Family && !check.Narrow
		})
	}
	return fixes
}

// LastFailure is the last command that failed and has not passed since, with its error.
func (s *Session) LastFailure() string {
	if n := len(s.Failing); n > 0 && s.Failed.Failure == "" {
		return strings.TrimSpace("`" + s.Failing[n-1].Check.Text + "` " + s.Failing[n-1].Error)
	}
	return s.Failed.Failure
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

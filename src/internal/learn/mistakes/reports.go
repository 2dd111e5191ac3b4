package mistakes

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
)

// Report is the user's word that a check fails.
type Report struct {
	// Purpose is that of the check: "lint", "test", "typecheck" or "build".
	Purpose string
	// Remote says that it fails in CI, so it was pushed. Formatting says that a formatter would have prevented it.
	Remote, Formatting bool
}

// OfPrompt is the attempt of a prompt in which the user reports that a check fails, or else nil.
func OfPrompt(typed string) *Attempt {
	const mostSentences, mostWords = 6, 25
	sentences := instruction.Typed(typed)
	for _, sentence := range sentences[:min(len(sentences), mostSentences)] {
		words := strings.FieldsFunc(strings.ToLower(sentence.Text), func(r rune) bool { return !unicode.IsLetter(r) })
		has := func(list string) bool {
			return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
		}
		fails := has("fails failing failed failure failures broken broke red unhappy") || has("error errors") && !has("test tests build")
		if len(words) > mostWords || !fails || has("if when should write add flaky main master") {
			continue
		}
		report := Report{
			Remote:     has("ci pipeline workflow actions pr mr push pushed github gitlab") || has("build") && has("lint tests"),
			Formatting: has("fmt gofmt rustfmt format formatting formatter prettier"),
		}
		switch {
		case report.Formatting && !has("format"), has("lint linter linting eslint ruff clippy rubocop"):
			report.Purpose = "lint"
		case has("typecheck tsc mypy"):
			report.Purpose = "typecheck"
		case has("test tests specs"):
			report.Purpose = "test"
		case has("build"):
			report.Purpose = "build"
		default:
			continue
		}
		return &Attempt{Reported: report}
	}
	return nil
}

// The marks that a report's observation has among its traits.
const (
	remote     = "remote"
	formatting = "formatting"
)

// observation keeps none of the user's words.
func (r Report) observation(origin memory.Observation) memory.Observation {
	var a account
	if r.Remote {
		a.With = append(a.With, remote)
	}
	if r.Formatting {
		a.With = append(a.With, formatting)
	}
	return observe(origin, Reported, r.Purpose, detail{Error: r.Purpose + " after a push", Steps: []string{action.Push, action.PR}}, a)
}

// afterPush is how long after a push a report is taken to be about it.
const afterPush = 6 * time.Hour

// reports sums up the times that the user found one kind of check failing. command runs that check, if it is known.
func reports(all []occasion, pushes []memory.Observation, command string) Pitfall {
	pushed := slices.DeleteFunc(slices.Clone(all), func(report occasion) bool {
		return !slices.Contains(report.With, remote) && !slices.ContainsFunc(pushes, func(push memory.Observation) bool {
			return push.SessionID == report.SessionID && push.At.Before(report.At) && report.At.Sub(push.At) < afterPush
		})
	})
	if countSessions(pushed) < recurring {
		return ended(all[0])
	}
	run := "it"
	if command != "" {
		run = code(command)
	}
	if slices.ContainsFunc(all, func(report occasion) bool { return slices.Contains(report.With, formatting) }) {
		run = "the formatter and " + run
	}
	p := pitfall(pushed[0], pushed)
	p.Text = "The user keeps coming back because the " + pushed[0].Topic + " check fails after a push; run " + run + " before pushing."
	p.Cues.Error = ""
	return p
}

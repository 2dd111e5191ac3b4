package mistakes

import (
	"path"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
)

func lintCue(rule string) string { return "lint: " + rule }

// violation is a broken rule that a turn has been shown, and has not yet seen cured.
type violation struct {
	shell.Violation
	origin memory.Observation
	// edited says that its file was changed since, and suppression is the comment in a change that names the rule.
	edited      bool
	suppression string
}

// followLint notes the rules that an attempt finds broken, and returns what it shows of those found earlier.
// A rule counts only once its file is changed: a project may have many old warnings that nobody heeds.
func (t *Tracker) followLint(a *Attempt, origin memory.Observation) (shown []memory.Observation) {
	lintPassed := slices.ContainsFunc(a.Checks, func(c shell.Check) bool { return c.Purpose == "lint" && c.Verdict == shell.Passed })
	t.violations = slices.DeleteFunc(t.violations, func(v *violation) bool {
		if a.Edited != "" && sameFile(v.File, a.Edited) {
			v.edit(a)
			shown = append(shown, v.observation(uncured))
		}
		remains := slices.ContainsFunc(a.Violations, v.is)
		cured := v.edited && !remains && (lintPassed || len(a.Violations) > 0)
		if cured && v.suppression != "" { // that the code can be changed is no news
			shown = append(shown, v.observation(instructive))
		}
		return cured
	})
	for _, found := range a.Violations {
		isKnown := slices.ContainsFunc(t.violations, func(v *violation) bool { return v.is(found) })
		if !isKnown && len(t.violations) < mostViolations {
			t.violations = append(t.violations, &violation{Violation: found, origin: origin})
		}
	}
	return shown
}

func (v *violation) is(other shell.Violation) bool {
	return v.Rule == other.Rule && v.File == other.File
}

// sameFile compares a path as a linter printed it, from any folder, with one from the checkout's root.
func sameFile(printed, file string) bool {
	printed = "/" + path.Clean(strings.ReplaceAll(printed, `\`, "/"))
	return strings.HasSuffix(printed, "/"+file) || strings.HasSuffix("/"+file, printed)
}

func (v *violation) edit(a *Attempt) {
	v.edited = true
	for _, suppression := range a.Suppressions {
		if containsAny(suppression, strings.Fields(v.Rule)...) {
			v.suppression = suppression
		}
	}
}

func (v *violation) observation(c certainty) memory.Observation {
	ending := strings.ToLower(path.Ext(v.File))
	example := strings.TrimSuffix(memory.Clip(v.Message, 120), ".")
	text := "In " + ending + " files, heed the lint rule " + code(v.Rule) + " (as in: " + example + ")."
	if c == instructive {
		text += " Change the code, or where it is meant, add " + code(v.suppression) + "."
	}
	d := detail{Error: lintCue(v.Rule), Quote: v.Message}
	return observe(v.origin, Failed, d.Error, d, account{Text: text, Certainty: c, Lasts: true})
}

// suppressionsIn finds the comments that silence a linter, without the reasons that follow them.
func suppressionsIn(written string) (found []string) {
	const most, longest = 8, 100
	markers := []string{"nolint:", "nosec ", "noqa: ", "-disable", ":disable ", ": disable=", "-ignore ",
		"lint:ignore ", "[allow(", "[expect(", "NOLINT"}
	for _, marker := range markers {
		for rest := written; len(found) < most; {
			at := strings.Index(rest, marker)
			if at < 0 {
				break
			}
			line := rest[strings.LastIndexByte(rest[:at], '\n')+1 : at]
			start := max(strings.LastIndex(line, "//"), strings.LastIndex(line, "/*"), strings.LastIndexByte(line, '#'))
			var rules string
			rules, rest, _ = strings.Cut(rest[at+len(marker):], "\n")
			if start < 0 {
				continue
			}
			comment := line[start:] + marker + firstWords(rules, marker == "-disable")
			if len(comment) <= longest && !secret.Holds(comment) {
				found = append(found, comment)
			}
		}
	}
	return found
}

// firstWords is the list of rules with which a text starts. A scope, such as "-next-line", may come first.
func firstWords(text string, scoped bool) string {
	scope := ""
	if scoped {
		scope, text, _ = strings.Cut(text, " ")
		scope += " "
	}
	rules, _, _ := strings.Cut(strings.ReplaceAll(text, ", ", ","), " ")
	return scope + strings.TrimRight(rules, ":\r")
}

package mistakes

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// certainty says how much evidence an account needs before it is told.
type certainty int

const (
	// guessed is a cure that may be a coincidence, until a second session has the same.
	guessed certainty = iota
	// uncured is an error that explains itself. Only its return makes it worth a warning.
	uncured
	// known is a cure that is already kept as a fix, for one command line. Its return shows that it is general.
	known
	// certain is a cure that the error bears out.
	certain
	// instructive is a certain cure that tells more than others of the same mistake.
	instructive
)

// account is a failure in words, with what would show that it no longer holds.
type account struct {
	Text      string    `json:"-"`
	Certainty certainty `json:"certainty"`
	// The account ends when the command works with all the traits in With and none in Without.
	// If Lasts is set, no success ends it.
	With    []string `json:"with,omitempty"`
	Without []string `json:"without,omitempty"`
	Lasts   bool     `json:"lasts,omitempty"`
}

// mostChanged is how many words may be taken from a call, and how many added, for the change to be the cure.
const mostChanged = 4

func (f failure) quotedError() string { return "(" + memory.Clip(f.Complaint.Line, 120) + ")" }

// alone words a failure that has no cure yet, if its error says what to avoid.
func (f failure) alone() (account, bool) {
	a := account{Certainty: uncured, Lasts: true}
	switch {
	case f.Tool != "":
		return f.toolAlone()
	case f.Complaint.Advice != "":
		a.Text = f.Complaint.Advice + "."
		a.Certainty = certain
	case f.Complaint.Blame == shell.OnShell && f.Command != "":
		a.Text = "The shell here rejects lines like " + code(f.Command) + " " + f.quotedError() + "."
	case f.Complaint.Blame == shell.OnShell && strings.Contains(f.Complaint.Signature, "variable: "):
		a.Text = "The shell here rejects a variable's name " + f.quotedError() + "; choose another."
	case f.Complaint.Blame == shell.OnProgram && f.culprit != "":
		a.Text = code(f.culprit) + " is not installed here, or not on the PATH."
		a.Lasts = false
	case f.Complaint.Blame == shell.OnUsage && f.use.Route != "" && f.culprit == "":
		return f.wrongEndpoint()
	case f.culprit != "":
		a.Text = spelled(f.use, []string{f.culprit}) + " fails here " + f.quotedError() + "."
		a.With = traits(shell.Use{Arguments: []string{f.culprit}})
		a.Lasts = len(a.With) == 0 && !strings.Contains(f.use.Name, f.culprit)
	}
	return a, a.Text != ""
}

// spelled is a command with only some of its words.
func spelled(u shell.Use, words []string) string {
	start := u.Start[:len(u.Start)-1]
	if len(without(start, words)) == len(start) {
		start = nil
	}
	arguments := slices.DeleteFunc(slices.Clone(u.Arguments), func(word string) bool { return !slices.Contains(words, word) })
	if len(arguments) > 0 && slices.ContainsFunc(u.Arguments[:slices.Index(u.Arguments, arguments[0])], isOperand) {
		arguments = slices.Insert(arguments, 0, "…") // right after the name, it may be no mistake
	}
	return code(slices.Concat(start, u.Start[len(u.Start)-1:], strings.Fields(u.Name)[1:], slices.Compact(arguments))...)
}

// curedBy words how a later attempt got past the error, if it is another try at the same thing.
// edited says that files were changed in between, and prepared lists the lines that may have set something up.
func (f failure) curedBy(later *Attempt, edited bool, prepared []*Attempt) (cure account, retried bool) {
	if f.Tool != "" {
		return f.toolCuredBy(later)
	}
	if f.Complaint.Blame == shell.OnShell {
		return f.shellCuredBy(later)
	}
	for i, u := range later.Uses {
		switch {
		case slices.Contains(u.Arguments, "--help"): // it looks the cure up, and is none
		case slices.Equal(wordsOf(u), wordsOf(f.use)):
			return f.preparedBy(prepared, later.Uses[:i], edited), true
		case f.Complaint.Blame == shell.OnProgram && f.culprit != "":
			cure, ok := f.startedBy(u)
			if ok {
				return cure, true
			}
		case u.Name == f.use.Name, f.renamedTo(u):
			if (edited || len(prepared) > 0) && f.culprit == "" {
				return account{}, true
			}
			return f.changedTo(u), true
		}
	}
	return account{}, false
}

func wordsOf(u shell.Use) []string {
	return slices.Concat(u.Start, strings.Fields(u.Name)[1:], u.Arguments)
}

// renamedTo reports whether a command is the failed one with another subcommand, like the one that does not exist.
func (f failure) renamedTo(u shell.Use) bool {
	before, wasLast := strings.CutSuffix(f.use.Name, " "+f.culprit)
	verb, sameStart := strings.CutPrefix(u.Name, before+" ")
	alike := strings.Contains(verb, f.culprit) || strings.Contains(f.culprit, verb) ||
		len(u.Arguments) > 0 && slices.Equal(u.Arguments, f.use.Arguments)
	return f.culprit != "" && wasLast && sameStart && alike
}

// startedBy words the cure of a missing program: the same arguments, given to something else.
func (f failure) startedBy(u shell.Use) (account, bool) {
	failed, worked := wordsOf(f.use), wordsOf(u)
	arguments := failed[slices.Index(failed, f.culprit)+1:]
	split := len(worked) - len(arguments)
	if split < 1 || split > mostChanged || !slices.Equal(worked[split:], arguments) || u.Destructive || u.Plumbing {
		return account{}, false
	}
	start := strings.Join(worked[:split], " ")
	// Two programs that are both given a path, or nothing, need not do the same.
	if len(arguments) < 2 && !strings.Contains(start, f.culprit) {
		return account{}, false
	}
	return account{Text: code(f.culprit) + " is not found here; " + code(start) + " works.", Certainty: certain}, true
}

// changedTo words a cure that lies in a few of the command's words.
func (f failure) changedTo(u shell.Use) account {
	removed, added := without(wordsOf(f.use), wordsOf(u)), without(wordsOf(u), wordsOf(f.use))
	cure := account{Certainty: certain, With: without(traits(f.use), traits(u)), Without: without(traits(u), traits(f.use))}
	if isFlag(f.culprit) && !slices.Contains(removed, f.culprit) || u.Route != f.use.Route || overrides(added) {
		return account{}
	}
	lostOperands := without(without(removed, f.use.Start), withValues(f.use.Arguments, removed))
	switch {
	case isFlag(f.culprit):
		added = withValues(u.Arguments, added)
		if len(slices.DeleteFunc(removed, isOperand)) > 1 { // what was added may stand for any of them
			added = nil
		}
		removed = []string{f.culprit}
		cure.With = traits(shell.Use{Arguments: removed})
		cure.Without = nil
		cure.Lasts = slices.Contains(traits(u), cure.With[0])
	case slices.Contains(removed, f.culprit):
		removed = withFlags(f.use.Arguments, removed)
		added = withFlags(u.Arguments, added)
		cure.Lasts = u.Name == f.use.Name
	case len(cure.With)+len(cure.Without) == 0, len(lostOperands) > 0:
		return account{} // it was run on something else
	case f.Complaint.Blame == shell.OnAnyOther && (len(removed) > 0 || u.Plumbing):
		return account{}
	case f.Complaint.Blame == shell.OnAnyOther:
		cure.Certainty = guessed
	default:
		cure.Lasts = true // it may need the change only for some of what it is run on
	}
	if len(removed) > mostChanged || len(added) > mostChanged {
		return account{}
	}
	cure.Text = f.contrast(u, removed, added)
	return cure
}

// contrast words the failed and the working form of a command.
func (f failure) contrast(u shell.Use, removed, added []string) string {
	fails, cure := " fails here ", spelled(u, added)+" works"
	if f.culprit == "" {
		fails, cure = " can fail here ", spelled(u, added)+" cured that"
	}
	if len(added) == 0 {
		cure = "it works without " + code(slices.Compact(removed)...)
	}
	return spelled(f.use, removed) + fails + f.quotedError() + "; " + cure + "."
}

// withValues are the flags among some of the arguments, each with the word after it if that is among them too.
func withValues(arguments, some []string) (flags []string) {
	for i, word := range arguments {
		isValue := i > 0 && isFlag(arguments[i-1]) && !strings.Contains(arguments[i-1], "=") && slices.Contains(flags, arguments[i-1])
		if slices.Contains(some, word) && (isFlag(word) || isValue) {
			flags = append(flags, word)
		}
	}
	return flags
}

// withFlags adds to some of the arguments the flags whose values they are.
func withFlags(arguments, some []string) []string {
	all := slices.Clone(some)
	for i, word := range arguments {
		if isFlag(word) && i+1 < len(arguments) && slices.Contains(some, arguments[i+1]) && !slices.Contains(all, word) {
			all = append(all, word)
		}
	}
	return all
}

// overrides reports whether words get past an error by switching a safeguard off, which is not to become a habit.
func overrides(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"sudo", "-f", "-D", "-k", "-n", "--hard", "--admin", "HUSKY=0"}, word) ||
			containsAny(strings.ToLower(word), "force", "no-verify", "insecure", "skip", "danger",
				"break-system", "no-gpg", "allow-", "ignore-")
	})
}

// preparedBy words the one command that was run before the failed one worked as it was.
func (f failure) preparedBy(lines []*Attempt, before []shell.Use, edited bool) account {
	for _, line := range lines {
		before = slices.Concat(before, line.Uses)
	}
	steps := slices.DeleteFunc(slices.Clone(before), func(u shell.Use) bool {
		return !u.Changes || slices.ContainsFunc(f.Uses, func(tried shell.Use) bool { return Form(tried) == Form(u) })
	})
	if edited || len(steps) != 1 || f.Complaint.Blame == shell.OnUsage {
		return account{}
	}
	words := wordsOf(steps[0])
	if steps[0].Destructive || overrides(words) || slices.Contains(words, shell.Elided) || len(words) > 2*mostChanged {
		return account{}
	}
	cure := account{Certainty: certain, Lasts: true}
	if f.Complaint.Blame == shell.OnAnyOther {
		cure.Certainty = guessed
	}
	cure.Text = "When " + spelled(f.use, nil) + " fails here " + f.quotedError() + ", running " + code(words...) + " first cures it."
	return cure
}

// shellCuredBy words a cure for a line that the shell could not read.
func (f failure) shellCuredBy(later *Attempt) (account, bool) {
	failed, worked := strings.Fields(f.Command), strings.Fields(later.Command)
	removed, added := without(failed, worked), without(worked, failed)
	if f.Complaint.Advice != "" || len(removed) == 0 || len(added) == 0 || len(removed) > mostChanged || 2*len(removed) > len(failed) {
		return account{}, false
	}
	text := "The shell here rejects " + code(f.Command) + " " + f.quotedError() + "; " + code(later.Command) + " works."
	return account{Text: text, Certainty: certain, Lasts: true}, len(added) <= mostChanged
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

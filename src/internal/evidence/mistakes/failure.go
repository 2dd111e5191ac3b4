package mistakes

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/shell"
)

// failure is an attempt that failed through no fault of the project's code.
type failure struct {
	*Attempt
	// use is the command that the error is about. It is zero for a tool, and for an error of the shell.
	use shell.Use
	// culprit is the word of use that the error names, if it names one.
	culprit string
}

func failureOf(a *Attempt) (failure, bool) {
	f := failure{Attempt: a}
	blame := a.Complaint.Blame
	if blame == shell.OnNothing || blame == shell.OnCode || a.Complaint.Signature == "" {
		return f, false
	}
	if a.Tool != "" || blame == shell.OnShell {
		return f, true
	}
	for _, u := range a.Uses {
		f.use = u
		f.culprit = culpritIn(u, a.Complaint)
		if f.culprit != "" {
			return f, true
		}
	}
	isSilent := func(u shell.Use) bool { return !strings.HasPrefix(a.Complaint.Line, program(u)+":") }
	suspects := slices.DeleteFunc(slices.Clone(a.Uses), isSilent)
	if len(suspects) == 0 {
		suspects = a.acting()
	}
	// Of several commands any may have failed, unless they are all the same one.
	if len(suspects) == 0 || slices.ContainsFunc(suspects, func(u shell.Use) bool { return Form(u) != Form(suspects[0]) }) {
		return f, false
	}
	f.use = suspects[0]
	return f, true
}

// culpritIn finds the word of a command that an error names: a flag, else a subcommand or a value.
func culpritIn(u shell.Use, complaint shell.Complaint) string {
	if complaint.Blame == shell.OnProgram && slices.Contains(u.Start, complaint.Missing) {
		return complaint.Missing
	}
	if complaint.Blame != shell.OnUsage || u.Plumbing && !strings.HasPrefix(complaint.Line, program(u)+":") {
		return ""
	}
	named := namesIn(complaint.Line)
	// The name of what is wrong comes last, and may have lost its dashes: "illegal option -- P".
	last := strings.TrimLeft(named[len(named)-1], "-")
	for _, word := range u.Arguments {
		name, _, _ := strings.Cut(word, "=")
		if isFlag(word) && (slices.Contains(named, name) || strings.TrimLeft(name, "-") == last) {
			return word
		}
	}
	for _, word := range slices.Concat(strings.Fields(u.Name)[1:], u.Arguments) {
		quoted := containsAny(complaint.Line, `"`+word, "'"+word, "`"+word)
		if len(word) > 1 && word != shell.Elided && slices.Contains(named, word) && (quoted || word == last) {
			return word
		}
	}
	return ""
}

// namesIn cuts an error line into the words that it may quote from a call. It is never empty.
func namesIn(line string) []string {
	names := []string{""}
	for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \"'`‘’“”()[],=\\", r) }) {
		name := strings.TrimRight(field, ".:;")
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// topic is what failed: a tool, a program that is missing, a command by its name, or the shell.
func (f failure) topic() string {
	if f.Complaint.Blame == shell.OnProgram && f.culprit != "" {
		return f.culprit
	}
	return cmp.Or(f.Tool, f.use.Name, "shell")
}

// cue is the same when the same thing fails in the same way.
func (f failure) cue() string {
	return strings.TrimSpace(f.topic()+" "+endpoint(f.use)) + ": " + f.Complaint.Signature
}

// Form names a command by what it does and how, whatever it is run on: "git push --force".
func Form(u shell.Use) string { return strings.Join(append([]string{u.Name}, traits(u)...), " ") }

// FormCue is the action at which a pitfall of that very form of a command is told.
func FormCue(u shell.Use) string { return "form:" + Form(u) }

// traits are what tells the uses of one command apart: how it is started, its endpoint and its flags.
func traits(u shell.Use) []string {
	var all []string
	for _, word := range slices.Concat(u.Start[:max(0, len(u.Start)-1)], slices.DeleteFunc(slices.Clone(u.Arguments), isOperand)) {
		name, _, _ := strings.Cut(word, "=")
		all = append(all, strings.Fields(name)...)
	}
	if u.Route != "" {
		all = append(all, endpoint(u))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func program(u shell.Use) string {
	name, _, _ := strings.Cut(u.Name, " ")
	return name
}

func isFlag(word string) bool    { return len(strings.TrimLeft(word, "-")) > 0 && word[0] == '-' }
func isOperand(word string) bool { return !isFlag(word) }

// without lists the items of a that b lacks.
func without[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return slices.Contains(b, item) })
}

// code sets words in backquotes.
func code(words ...string) string { return "`" + strings.Join(without(words, []string{""}), " ") + "`" }

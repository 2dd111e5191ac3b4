package shell

import (
	"slices"
	"strings"
)

// Blame says whose fault an error is.
type Blame int

// What an error may blame.
const (
	OnNothing  Blame = iota // there is no error
	OnCode                  // the project's code does not compile, or fails a test
	OnUsage                 // the program was called in a way that it does not accept
	OnProgram               // there is no such program
	OnShell                 // the shell could not read the line
	OnSetup                 // something is not installed, set or running
	OnAnyOther              // the state of things, such as a conflict or a missing file
)

// A Complaint is the error with which a run ended.
type Complaint struct {
	Blame Blame
	// Line is one redacted line of the output, and Signature its lasting form.
	Line, Signature string
	// Missing is the program that was not found.
	Missing string
	// Advice is how to avoid an error of the shell whose cure is always the same.
	Advice string
}

// usagePhrases say, in lower case, that a call was wrong in itself.
var usagePhrases = [...]string{
	"unknown flag", "unknown shorthand", "unknown option", "unknown switch", "unknown argument", "unknown command",
	"unknown subcommand",
	"unknown json field", "unknown field", "unknown primary", "unknown predicate", "unrecognized", "unrecognised", "unexpected argument",
	"flag provided but not", "flag needs an", "no such option", "no such command", "bad option", "illegal option", "bad flag",
	"missing script",
	"no rule to make target", "invalid option", "invalid argument", "invalid choice", "invalid value", "invalid command", "invalid request",
	"is not a valid", "is not a git command", "is required", "are required", "required flag", "must be provided", "must specify",
	"must provide",
	"cannot be used", "mutually exclusive", "accepts at most", "too many arguments", "extra characters at", "unsupported", "not supported",
	"is deprecated", "been deprecated", "been removed", "(http 4", "returned error: 4", "validation error", "validation failed",
}

// edge is how many bytes at each end of an output may hold an error that the exit status does not show.
const edge = 400

// Complaint returns the error of a run, also if a pipe or a later command hid the exit status.
func (l Line) Complaint(r Run) Complaint {
	_, output := cutHeader(r.Output)
	if !r.Failed {
		return l.hiddenComplaint(output)
	}
	if strings.Contains(output, `\!`) && strings.Contains(l.text, "!") && !strings.Contains(l.text, `\!`) && len(output) < 5*edge {
		complaint := complaintOf(OnShell, bestErrorLine(output))
		complaint.Signature = `! became \!`
		complaint.Advice = "The shell here turns `!` into `\\!`, even between quotes; write commands without `!`"
		return complaint
	}
	best := bestErrorLine(output)
	if blamesCode(best, output) {
		return complaintOf(OnCode, best)
	}
	for line := range linesOf(output[:min(len(output), 5*edge)]) {
		complaint := complaintIn(line)
		if complaint.Blame != OnNothing {
			return complaint
		}
	}
	if blamesSetup(best) || containsAny(best, []string{"onnection refused", "ECONNREFUSED", "daemon running"}) {
		return complaintOf(OnSetup, best)
	}
	return complaintOf(OnAnyOther, best)
}

func blamesCode(best, output string) bool {
	if blamesSetup(best) {
		return false
	}
	first, _, _ := strings.Cut(best, " ")
	inSource := isLocation(first+":") && strings.ContainsAny(first, ":(") && strings.ContainsAny(first, "0123456789")
	signs := []string{"--- FAIL", "FAILED", "Traceback (most", "panic: ", " --> ", "\n    at ", "AssertionError"}
	return inSource || containsAny(output, signs)
}

// hiddenComplaint believes only a line at either end of the output in which one of the line's programs speaks for itself.
func (l Line) hiddenComplaint(output string) Complaint {
	if l.script == nil || len(l.script.steps) < 2 {
		return Complaint{}
	}
	ends := endsOf(output, edge)
	// What cat or grep prints may be anybody's error.
	acts := slices.ContainsFunc(l.script.steps, func(st *step) bool { return !among(st.program, readers) })
	for line := range linesOf(ends[0] + ends[1]) {
		speaker, _, _ := strings.Cut(line, " ")
		isOwn := func(st *step) bool { return strings.TrimSuffix(speaker, ":") == st.program && speaker != st.program }
		named := fromShell(line) || slices.ContainsFunc(l.script.steps, isOwn)
		labelled := acts && among(strings.ToLower(speaker), "error: fatal:")
		if !named && !labelled && (!acts || !among(speaker, "unknown Unknown flag")) {
			continue
		}
		complaint := complaintIn(line)
		if complaint.Blame != OnNothing {
			return complaint
		}
		if labelled {
			return complaintOf(OnAnyOther, line)
		}
	}
	return Complaint{}
}

func fromShell(line string) bool {
	speaker, _, _ := strings.Cut(line, ":")
	return len(speaker) < len(line) && among(speaker[strings.LastIndexByte(speaker, '/')+1:], "(eval) zsh bash sh dash")
}

// complaintIn recognises a line that finds fault with the call itself.
func complaintIn(line string) Complaint {
	lower := strings.ToLower(line)
	switch {
	case matchesAny(noTool, line), fromShell(line) && strings.Contains(line, "command not found"):
		complaint := complaintOf(OnProgram, line)
		complaint.Missing, _ = missing(line)
		return complaint
	case fromShell(line):
		return shellComplaint(line)
	case containsAny(lower, usagePhrases[:]) && !strings.HasPrefix(lower, "warn") && !strings.Contains(lower, " warn"):
		return complaintOf(OnUsage, line)
	}
	return Complaint{}
}

func shellComplaint(line string) Complaint {
	_, pattern, unmatched := strings.Cut(line, "no matches found: ")
	switch {
	case unmatched && strings.ContainsAny(pattern, "=?[("):
		complaint := complaintOf(OnShell, line)
		complaint.Signature = "no matches found"
		complaint.Advice = "The shell here takes `?`, `*` and brackets in an unquoted argument for a file pattern; quote such arguments"
		return complaint
	case unmatched, containsAny(line, setupHints[:]) && !strings.Contains(line, "= not found"):
		return complaintOf(OnAnyOther, line) // there is just no such file
	}
	return complaintOf(OnShell, line)
}

func complaintOf(blame Blame, line string) Complaint {
	speaker, rest, ok := strings.Cut(line, ": ")
	if ok && strings.HasPrefix(speaker, "(eval)") {
		line = rest
	}
	line = excerpt(line)
	return Complaint{Blame: blame, Line: line, Signature: SignatureOf(line)}
}

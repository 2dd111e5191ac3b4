package shell

import (
	"slices"
	"strings"
)

// What part of a command can be absent.
type part int

const (
	programPart part = iota
	taskPart
	flagPart
)

// absencePhrases say that something does not exist. The word before or after the phrase names it.
var absencePhrases = [...]struct {
	part          part
	before, after []string
}{
	{programPart,
		[]string{": command not found", ": not found", ": No such file or directory", " is not recognized as "},
		[]string{"ommand not found: ", "no such file or directory: ", "Failed to spawn: ", "No module named "}},
	{taskPart,
		[]string{`" not found`, `" does not exist`, `" is not defined`, "' not found in "},
		[]string{"no such command: ", "unknown command ", "No rule to make target ", "issing script: ", "Script not found ", "Couldn't find a script named ",
			"does not contain recipe ", "no task ", "Don't know how to build task ", "Unknown lifecycle phase "}},
	{flagPart, nil,
		[]string{"flag provided but not defined: ", "unknown flag: ", "unrecognized arguments: ", "unexpected argument ", "nknown option ", "nknown option: ",
			"nvalid option: ", "nvalid option ", "nrecognized option ", "Unknown compiler option ", "no such option: ", "bad option: "}},
}

// setupPhrases blame the environment wherever they stand, also inside a failing test.
var setupPhrases = [...]string{
	"command not found", "executable file not found", "No module named", "Cannot find package", "Could not find gem", "cannot load such file",
	"no required module provides", "missing go.sum entry", "build constraints exclude", "cannot find main module", "does not contain main module",
	"go.mod file not found", "requires go >=", "inconsistent vendoring", "updates to go.mod needed", "CGO_ENABLED", "requires cgo", "no such module:", "build tag",
	"could not find `Cargo.toml`", "requires rustc", "Could not read package.json", "ERR_PNPM_NO_", "Unsupported engine", "configured to use",
	"no makefile found", "No justfile found", "No Taskfile found", "not trusted", "No version is set", "externally-managed-environment",
	"requires Python", "requires a different Python", "UnsupportedClassVersionError", "invalid target release", "JAVA_HOME", "Your Ruby version is", "MSB1003",
	"nvironment variable", "ImproperlyConfigured", "heap out of memory", "ERR_OSSL_EVP_UNSUPPORTED", "file or directory not found",
}

// setupHints blame it only where no test failed, since tests provoke the same errors on purpose.
var setupHints = [...]string{"ermission denied", "EACCES", "onnection refused", "ECONNREFUSED", "o such file or directory", "ENOENT", "Failed to spawn", ": not found"}

// missing returns the name of what a line says does not exist, or "".
func missing(line string) (string, part) {
	if strings.Contains(line, "needed by") { // make lacks a source file, not the target
		return "", taskPart
	}
	bare := func(name string) string {
		return strings.TrimLeft(strings.TrimRight(nameOf(name), "'\"`’.,:"), "'\"`‘-")
	}
	for _, a := range absencePhrases {
		for _, phrase := range a.after {
			if _, after, ok := strings.Cut(line, phrase); ok {
				name, _, _ := strings.Cut(after, " ")
				return bare(name), a.part
			}
		}
		for _, phrase := range a.before {
			if before, _, ok := strings.Cut(line, phrase); ok {
				return bare(before[strings.LastIndexByte(before, ' ')+1:]), a.part
			}
		}
	}
	return "", programPart
}

func blamesSetup(line string) bool {
	if containsAny(line, setupPhrases[:]) || matches("sh: #: *: not found", line) {
		return true
	}
	// A package that is not installed, unlike a file of the project that is not written yet.
	if _, name, ok := strings.Cut(line, "Cannot find module '"); ok {
		return !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "@/")
	}
	for _, phrase := range [...]string{" is not set", " not set", " must be set", " is required"} {
		if before, _, ok := strings.Cut(line, phrase); ok && isVariable(before[strings.LastIndexByte(before, ' ')+1:]) {
			return true
		}
	}
	name, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(line, "E "), " "), "KeyError: ")
	return ok && isVariable(name)
}

func isVariable(s string) bool { return strings.Contains(s, "_") && s == strings.ToUpper(s) }

func containsAny(line string, phrases []string) bool {
	for _, phrase := range phrases {
		if strings.Contains(line, phrase) {
			return true
		}
	}
	return false
}

// A cause is what an output blames, other than the code.
type cause struct {
	absences []absence
	setup    string
	hint     string
	badCD    bool
}

// An absence is a line that says that something does not exist.
type absence struct {
	line, name string
	part       part
}

// absent returns the line that says that a part of the call itself does not exist, or "".
func (why cause) absent(c *call) string {
	for _, a := range why.absences {
		if c.spells(a.name, a.part) {
			return a.line
		}
	}
	return ""
}

func causeOf(output string) cause {
	var why cause
	for line := range linesOf(output) {
		if routine(line) {
			continue
		}
		why.badCD = why.badCD || strings.Contains(line, "cd:") && (strings.Contains(line, "o such file") || strings.Contains(line, "can't cd"))
		if name, p := missing(line); name != "" && len(why.absences) < maxChecks {
			why.absences = append(why.absences, absence{line, name, p})
		}
		if why.setup == "" && blamesSetup(line) {
			why.setup = line
		}
		if why.hint == "" && containsAny(line, setupHints[:]) {
			why.hint = line
		}
	}
	return why
}

// spells reports whether name is that part of the call itself, and not of something that the call runs.
func (c *call) spells(name string, p part) bool {
	switch p {
	case taskPart:
		return among(name, c.name)
	case flagPart:
		return slices.ContainsFunc(c.words, func(w word) bool { return isFlag(w.value) && strings.TrimLeft(nameOf(w.value), "-") == name })
	}
	return slices.ContainsFunc(c.words[:c.start+1], func(w word) bool { return w.value == name }) ||
		slices.ContainsFunc(c.preludes, func(st *step) bool { return valueAt(st.words, 1) == name })
}

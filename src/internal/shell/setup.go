package shell

import (
	"slices"
	"strings"
)

// setupPhrases blame the environment wherever they stand, also inside a failing test.
var setupPhrases = []string{
	"command not found", "executable file not found", "No module named", "Cannot find package", "Could not find gem",
	"cannot load such file", "no required module provides", "missing go.sum entry", "build constraints exclude",
	"cannot find main module", "does not contain main module", "go.mod file not found", "requires go >=", "inconsistent vendoring",
	"updates to go.mod needed", "CGO_ENABLED", "requires cgo", "no such module:", "build tag", "could not find `Cargo.toml`",
	"requires rustc", "Could not read package.json", "ERR_PNPM_NO_", "Unsupported engine", "configured to use", "no makefile found",
	"No justfile found", "No Taskfile found", "not trusted", "No version is set", "externally-managed-environment",
	"requires Python", "requires a different Python", "UnsupportedClassVersionError", "invalid target release", "JAVA_HOME",
	"Your Ruby version is", "MSB1003", "nvironment variable", "ImproperlyConfigured", "heap out of memory",
	"ERR_OSSL_EVP_UNSUPPORTED", "file or directory not found",
}

// setupHints blame it only where no test failed, since tests provoke the same errors on purpose.
var setupHints = []string{
	"ermission denied", "EACCES", "onnection refused", "ECONNREFUSED", "o such file or directory", "ENOENT", "Failed to spawn",
	": not found",
}

func blamesSetup(line string) bool {
	if containsAny(line, setupPhrases) || matches("sh: #: *: not found", line) {
		return true
	}
	// A package that is not installed, unlike a file of the project that is not written yet.
	_, module, found := strings.Cut(line, "Cannot find module '")
	if found {
		return !strings.HasPrefix(module, ".") && !strings.HasPrefix(module, "@/")
	}
	for _, phrase := range [...]string{" is not set", " not set", " must be set", " is required"} {
		before, _, found := strings.Cut(line, phrase)
		if found && isVariable(lastWord(before)) {
			return true
		}
	}
	name, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(line, "E "), " "), "KeyError: ")
	return ok && isVariable(name)
}

func isVariable(s string) bool { return strings.Contains(s, "_") && s == strings.ToUpper(s) }

func containsAny(line string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
}

// A cause is what an output blames, other than the code.
type cause struct {
	absences []absence
	setup    string
	hint     string
}

func causeOf(output string) cause {
	var why cause
	for line := range linesOf(output) {
		if routine(line) {
			continue
		}
		a, ok := absenceIn(line)
		if ok && len(why.absences) < maxChecks {
			why.absences = append(why.absences, a)
		}
		if why.setup == "" && blamesSetup(line) {
			why.setup = line
		}
		if why.hint == "" && containsAny(line, setupHints) {
			why.hint = line
		}
	}
	return why
}

package shell

import "strings"

// absences say that something does not exist. The word before or after the phrase names it.
var absences = [...]struct {
	phrase string
	before bool
}{
	{"command not found: ", false}, {": command not found", true}, {": not found", true}, {": No such file or directory", true},
	{"no such file or directory: ", false}, {" is not recognized as ", true}, {"Failed to spawn: ", false}, {"No module named ", false},
	{"Command not found: ", false}, {"no such command: ", false}, {"unknown command ", false},
	{"No rule to make target ", false}, {"Missing script: ", false}, {"missing script: ", false}, {"Script not found ", false},
	{"Couldn't find a script named ", false}, {`" not found`, true}, {`" does not exist`, true}, {`" is not defined`, true}, {"' not found in ", true},
	{"does not contain recipe ", false}, {"no task ", false}, {"Don't know how to build task ", false}, {"Unknown lifecycle phase ", false},
	{"flag provided but not defined: ", false}, {"unknown flag: ", false}, {"unrecognized arguments: ", false}, {"unexpected argument ", false},
	{"unknown option ", false}, {"Unknown option ", false}, {"Unknown option: ", false}, {"invalid option: ", false}, {"Invalid option ", false},
	{"unrecognized option ", false}, {"Unrecognized option ", false}, {"Unknown compiler option ", false}, {"no such option: ", false}, {"bad option: ", false},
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

// missing returns what a line says does not exist, or "".
func missing(line string) string {
	if strings.Contains(line, "needed by") { // make lacks a source file, not the target
		return ""
	}
	for _, a := range absences {
		before, after, ok := strings.Cut(line, a.phrase)
		if !ok {
			continue
		}
		name, _, _ := strings.Cut(after, " ")
		if a.before {
			name = before[strings.LastIndexByte(before, ' ')+1:]
		}
		return strings.TrimLeft(strings.TrimRight(nameOf(name), "'\"`’.,:"), "'\"`‘-")
	}
	return ""
}

func blamesSetup(line string) bool {
	if containsAny(line, setupPhrases[:]) {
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

package shell

import (
	"slices"
	"strings"
)

// A Part is what a check that cannot run lacks.
type Part string

// The parts that can be absent.
const (
	ProgramPart Part = "program"
	TaskPart    Part = "task"
	FlagPart    Part = "flag"
	ToolPart    Part = "tool"    // a program that the task runs
	ProjectPart Part = "project" // the makefile, package.json or the like
	FolderPart  Part = "folder"
)

// absencePhrases say that something does not exist. The word before or after the phrase names it.
var absencePhrases = [...]struct {
	part          Part
	before, after []string
}{
	{ProgramPart,
		[]string{": command not found", ": not found", ": No such file or directory", " is not recognized as "},
		[]string{"ommand not found: ", "no such file or directory: ", "Failed to spawn: ", "No module named ",
			"Could not open input file: "}},
	{TaskPart,
		[]string{`" not found`, `" does not exist`, `" is not defined`, "' not found in "},
		[]string{"no such command: ", "unknown command ", "No rule to make target ", "issing script: ", "Script not found ",
			"Couldn't find a script named ", "does not contain recipe ", "no task ", "Don't know how to build task ",
			"Unknown lifecycle phase ", "Cannot locate tasks that match "}},
	{FlagPart, nil,
		[]string{"flag provided but not defined: ", "unknown flag: ", "unrecognized arguments: ", "unexpected argument ",
			"nknown option ", "nknown option: ", "nvalid option: ", "nvalid option ", "nrecognized option ", "Unknown compiler option ",
			"no such option: ", "bad option: ", "Unknown command-line option "}},
}

// refusals are absences that a runner reports amid its usual words of failure. No test prints them.
var refusals = []string{
	"flag provided but not defined", "Task '*' not found in ", "Cannot locate tasks that match ", "> Unknown command-line option ",
	"[ERROR] Unknown lifecycle phase ",
}

// noProject is how each program says that the folder holds nothing for it to work on.
var noProject = [...]struct{ programs, pattern string }{
	{"make gmake", `*make: \*\*\* No targets specified and no makefile found`},
	{"npm", "npm * Could not read package.json"},
	{"pnpm", "ERR_PNPM_NO_IMPORTER_MANIFEST_FOUND"},
	{"yarn", "error Couldn't find a package.json"},
	{"just", "error: No justfile found"},
	{"task", "task: No Taskfile found"},
	{"rake", "No Rakefile found"},
	{"mvn mvnw", "[ERROR] * there is no POM in this directory"},
	{"gradle gradlew", "Directory '*' does not contain a Gradle build"},
	{"cargo", "error: could not find `Cargo.toml`"},
	{"go", "go: go.mod file not found"},
	{"go", "go: cannot find main module"},
	{"go", "pattern *: directory prefix * does not contain main module"},
	{"dotnet", "MSBUILD : error MSB1003"},
	{"swift", "error: Could not find Package.swift"},
}

// noTool is how a shell or make says that a program does not exist.
var noTool = []string{
	"*sh: *: not found$", "*sh: *: command not found$", "*sh:*: command not found: ", "make*: *: No such file or directory$",
	"make*: *: Command not found$", "'*' is not recognized as an internal",
}

// missing returns the name of what a line says does not exist, or "".
func missing(line string) (string, Part) {
	if strings.Contains(line, "needed by") { // make lacks a source file, not the target
		return "", ""
	}
	bare := func(name string) string {
		return strings.TrimLeft(strings.TrimRight(nameOf(name), "'\"`’.,:"), "'\"`‘-")
	}
	for _, a := range absencePhrases {
		for _, phrase := range a.after {
			_, after, found := strings.Cut(line, phrase)
			if found {
				return bare(firstWord(after)), a.part
			}
		}
		for _, phrase := range a.before {
			before, _, found := strings.Cut(line, phrase)
			if found {
				return bare(lastWord(before)), a.part
			}
		}
	}
	return "", ""
}

// An absence is a line that says that something does not exist.
type absence struct {
	line, name string // the name of an absent project is that of the programs that look for it
	part       Part
}

func absenceIn(line string) (absence, bool) {
	for _, p := range noProject {
		if matches(p.pattern, line) {
			return absence{line, p.programs, ProjectPart}, true
		}
	}
	name, part := missing(line)
	return absence{line, name, part}, name != ""
}

// lacks returns the absence that kept the call from running, if there is one.
func (e *evidence) lacks(c *call, f finding) (absence, bool) {
	if f.passed != "" {
		return absence{}, false
	}
	idle := f.failed == "" || f.shared // no test reported a failure
	for _, a := range e.cause().absences {
		switch {
		case c.hasPart(a.name, a.part) && (idle || matchesAny(refusals, a.line) || a.part == ProjectPart && !e.testFailed()):
			return a, true
		case idle && c.task && e.onlyFilters(c) && matchesAny(noTool, a.line) && e.endedOn(a.line, f):
			return absence{a.line, a.name, ToolPart}, true
		}
	}
	return absence{}, false
}

// testFailed reports whether a Go test ran, which may itself have run go outside a module.
func (e *evidence) testFailed() bool { return strings.Contains(e.output, "--- FAIL") }

// endedOn reports whether a task stopped at a program that was not found, rather than going on without it.
func (e *evidence) endedOn(line string, f finding) bool {
	reported := among("127", strings.TrimSuffix(f.failed, "."))
	return e.status == 127 || e.last == line || reported || strings.Contains(f.failed, "ELIFECYCLE")
}

// hasPart reports whether name is that part of the call itself, and not of something that the call runs.
func (c *call) hasPart(name string, p Part) bool {
	switch p {
	case TaskPart:
		return among(name, c.name)
	case ProjectPart:
		return among(c.program, name)
	case FlagPart:
		return slices.ContainsFunc(c.words, func(w word) bool { return isFlag(w.value) && strings.TrimLeft(nameOf(w.value), "-") == name })
	}
	return slices.ContainsFunc(c.words[:c.start+1], func(w word) bool { return w.value == name }) ||
		slices.ContainsFunc(c.preludes, func(st *step) bool { return valueAt(st.words, 1) == name })
}

// failedCD returns the line in which a cd of the script failed, or "".
func (s *script) failedCD(output string) string {
	if !slices.ContainsFunc(s.steps, func(st *step) bool { return among(st.program, "cd pushd") }) {
		return ""
	}
	for line := range linesOf(output) {
		if containsAny(line, []string{"cd:", "pushd:"}) && containsAny(line, []string{"o such file", "can't cd", "ot a directory"}) {
			return line
		}
	}
	return ""
}

// lostFolder reports whether the call's folder no longer exists. A failed cd alone does not show
// that: more often the shell was in that folder already.
func (c *call) lostFolder(r Run) bool {
	dir, root := places(r.Dir, r.Root)
	return r.Gone != nil && dir == root && c.dir != root && r.Gone(relative(root, c.dir))
}

// StopsVariants reports whether what the check lacks also stops its variants.
func (c Check) StopsVariants() bool { return c.Verdict == CannotRun && c.Lacks != FlagPart }

// members choose a part of a workspace, which has tasks and tools of its own.
const members = "-w --workspace workspace -F --filter -pl --projects"

// VariantOf returns a test of whether another check's text starts the same job as this one, in the
// same way and folder, and differs at most in its flags and in what it covers.
func VariantOf(text string) func(string) bool {
	one, ok := asCheck(text)
	settings := settingsOf(one)
	return func(text string) bool {
		other, also := asCheck(text)
		sameJob := one.Family == other.Family && one.Form.Launcher == other.Form.Launcher
		return ok && also && sameJob && slices.Equal(settings, settingsOf(other))
	}
}

// settingsOf lists what a check's variants must share with it. It uses up the check's Options and Scope.
func settingsOf(c Check) []string {
	options := slices.DeleteFunc(c.Form.Options, func(option string) bool { return isFlag(option) && !among(nameOf(option), targets) })
	return append(options, slices.DeleteFunc(c.Form.Scope, func(part string) bool { return !among(nameOf(part), members) })...)
}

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
	if strings.HasPrefix(strings.TrimSpace(line), "note: ") { // advice, such as the variable that every Rust panic suggests
		return false
	}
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

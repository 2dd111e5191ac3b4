package shell

import (
	"slices"
	"strings"
	"unicode"
)

// A taskRunner runs what the project defines under a name. The name says what it is for.
type taskRunner struct {
	programs   string // the first is the usual name
	kind       string // runners of one kind read the same definitions
	files      string // pathspecs of the files that define its tasks, where each name is followed by a colon
	verbs      string // may stand before the name
	builtins   string // its own commands that look like the name of a check
	valued     string
	filters    string
	refuses    string
	many       bool   // every operand is a task, not an argument of the first
	companions string // tasks that may go with a check
	builds     string // tasks that build, whatever their name says
	variant    string // a part of a name that only chooses a configuration
	printsLike string // labels of the rows of runners whose patterns its output holds; any row's when empty
}

var taskRunners = [...]taskRunner{
	{programs: "npm", kind: "script", verbs: "run run-script", builtins: "ci", valued: "--prefix", filters: "-w --workspace",
		refuses: "--if-present", files: "*package.json"},
	{programs: "pnpm", kind: "script", verbs: "run", builtins: "ci", valued: "-C --dir", filters: "-F --filter",
		refuses: "--if-present", files: "*package.json"},
	{programs: "yarn", kind: "script", verbs: "run", builtins: "check", valued: "--cwd", filters: "workspace",
		files: "*package.json"},
	{programs: "bun", kind: "script", verbs: "run", builtins: "ci build", valued: "--cwd", filters: "--filter",
		files: "*package.json"},
	{programs: "deno", kind: "script", verbs: "task", builtins: "compile", files: "*deno.json*"},
	{programs: "turbo", kind: "script", verbs: "run", many: true, valued: "--concurrency", filters: "-F --filter",
		files: "*package.json"},
	{programs: "nx", kind: "nx"},
	{programs: "composer", kind: "composer", verbs: "run run-script", builtins: "check-platform-reqs", valued: "-d --working-dir",
		files: "*composer.json"},
	{programs: "make gmake", kind: "make", many: true, builds: "all", valued: "-C --directory -f --file -j --jobs",
		refuses: "-n -q -t -i -p -v --just-print --ignore-errors --touch", files: "*akefile *.mk"},
	{programs: "just", kind: "just", valued: "-f --justfile -d --working-directory",
		refuses: "-n -l -s --show --summary --dump --evaluate", files: "*ustfile *.just"},
	{programs: "mise", kind: "mise", verbs: "run r", valued: "-C --cd -E --env -j --jobs", refuses: "-n"},
	{programs: "task", kind: "task", many: true, valued: "-d --dir -t --taskfile", refuses: "-n -l -a -w --summary --status",
		files: "*askfile*.y*ml"},
	{programs: "rake", kind: "rake", many: true, valued: "-f", refuses: "-n -T -D --tasks"},
	{programs: "mvn mvnw", kind: "mvn", many: true, companions: "clean", builds: "package install test-compile", printsLike: "maven",
		valued: "-f --file -P -T -s", filters: "-pl --projects -Dtest -Dit.test -Dgroups",
		refuses: "-v -fn --fail-never -Dmaven.test.failure.ignore"},
	{programs: "gradle gradlew", kind: "gradle", many: true, companions: "clean cleanTest", builds: "classes jar bootJar",
		variant: "debug", printsLike: "gradle", valued: "-p --project-dir --console", filters: "--tests -x --exclude-task",
		refuses: "-m -t -v"},
	{programs: "xcodebuild", kind: "xcodebuild", many: true, companions: "clean", printsLike: "xcode clang",
		valued:  "-scheme -project -workspace -destination -configuration -sdk -target -derivedDataPath -testPlan",
		filters: "-only-testing -skip-testing", refuses: "-list -showBuildSettings"},
}

// taskWords give a task its purpose by a part of its name: test:unit, lint-go, compileKotlin.
var taskWords = [...]struct{ purpose, words string }{
	{typecheck, "typecheck typechecks types type tsc mypy pyright phpstan"},
	{lint, "lint linter vet clippy eslint ruff rubocop checkstyle ktlint detekt"},
	{build, "build compile assemble"},
	{test, "test tests spec specs e2e pytest jest vitest"},
}

const (
	// dangerousTasks publish or destroy.
	dangerousTasks = "deploy publish push upload destroy drop reset nuke wipe purge prune delete uninstall rollback migrate " +
		"truncate teardown erase flush remove rm kill recreate restore dropdb resetdb"
	// busyTasks rewrite files, prepare something or never end.
	busyTasks = "watch fix write update serve server start ui open debug clean install setup generate gen seed up down " +
		"init new add create record snapshot snapshots run report stop restart cleanup clear prepare bootstrap provision dump"
)

func taskRunnerOf(program string) *taskRunner {
	for i := range taskRunners {
		first, second, _ := strings.Cut(taskRunners[i].programs, " ")
		if program == first || program == second && second != "" {
			return &taskRunners[i]
		}
	}
	return nil
}

// A Task is a make target, a package script or the like.
type Task struct {
	Runner, Name string
	// DefinedIn are git's pathspecs for the files that may define it.
	DefinedIn []string
}

// Tasks lists those that the line runs.
func (l Line) Tasks() (tasks []Task) {
	for _, c := range l.Commands() {
		t := taskRunnerOf(c.Program)
		if t == nil || t.files == "" {
			continue
		}
		args := make([]word, len(c.Words)-1)
		for i, arg := range c.Words[1:] {
			args[i].value = arg
		}
		names, _ := t.split(args)
		for _, name := range names {
			tasks = append(tasks, Task{Runner: c.Program, Name: name, DefinedIn: strings.Fields(t.files)})
		}
	}
	return tasks
}

// split tells the names of tasks from the other arguments.
func (t *taskRunner) split(args []word) (names []string, rest []word) {
	named := false // by a verb
	for i := 0; i < len(args); i++ {
		v := args[i].value
		switch {
		case v == "--", len(names) > 0 && !t.many:
			return names, append(rest, args[i:]...)
		case among(v, t.valued) && (v != "-j" || isNumber(valueAt(args, i+1))), among(v, t.filters):
			rest = append(rest, args[i:min(i+2, len(args))]...)
			i++
		case isFlag(v), isAssignment(v):
			rest = append(rest, args[i])
		case !named && len(names) == 0 && among(v, t.verbs):
			named = true
		case !named && among(v, t.builtins):
			return nil, nil
		case v == "t" && t.kind == "script":
			names = append(names, "test")
		default:
			names = append(names, v)
		}
	}
	return names, rest
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// purpose is that of the last task, or "" unless every task is a check.
func (t *taskRunner) purpose(names []string) string {
	if len(names) == 0 && t.kind == "make" {
		return build
	}
	purpose := ""
	for _, name := range names {
		switch {
		case among(name, t.companions):
		case among(name, t.builds):
			purpose = build
		default:
			purpose = t.purposeOf(name)
			if purpose == "" {
				return ""
			}
		}
	}
	return purpose
}

func (t *taskRunner) purposeOf(task string) string {
	parts := partsOf(task)
	if len(parts) > 1 && parts[0] != t.variant { // debugTest starts a debugger
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == t.variant })
	}
	purpose, checks, formats := "", false, false
	for i, part := range parts {
		if among(part, dangerousTasks) || among(part, busyTasks) && (part != "run" || i > 0 && purpose == build) {
			return ""
		}
		checks = checks || among(part, "check verify")
		formats = formats || among(part, "fmt format prettier spotless style")
		for _, row := range taskWords {
			if purpose == "" && among(part, row.words) {
				purpose = row.purpose
			}
		}
	}
	switch {
	case formats && checks:
		return lint
	case formats:
		return ""
	case purpose == typecheck && (parts[0] == "type" || parts[0] == "types") && len(parts) > 1 && !checks:
		return "" // types:emit
	case purpose == "" && len(parts) == 1 && (checks || parts[0] == "ci"):
		return test
	}
	return purpose
}

// partsOf splits a task's name at punctuation and capitals, into lower case.
func partsOf(task string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range task {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return strings.ContainsRune(" :-_/.", r) })
}

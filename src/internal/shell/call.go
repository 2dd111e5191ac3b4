package shell

import (
	"slices"
	"strings"
)

// A call is a step that is a check.
type call struct {
	Check
	*step
	dir     string // the folder that it runs in
	name    string // runner and subcommand, or task runner and tasks
	speaks  string
	task    bool
	silent  bool
	inner   string // the folder that a flag such as -C names
	offered bool   // it can be written so that it runs again
}

const (
	// folderFlags make a runner work in another folder.
	folderFlags = "-C --directory --prefix --dir --cwd --cd --project-dir --package-path --working-directory"
	// cosmetic flags and variables change how output looks, or whether a result is cached, but not what passes.
	cosmetic = "-v -vv -vvv -q -qq -s -x -xvs -xv -vs -sv -json --json --verbose --quiet --silent --tb -r -ra -rA -B --color --colors --no-color " +
		"--no-header --no-summary --disable-warnings --reporter --reporters --format --output-format --message-format --pretty --durations " +
		"--nocapture --info --stacktrace --console --verbosity --logger --log-level -count -failfast --maxfail --bail --no-fail-fast " +
		"-cover -coverprofile --coverage --no-coverage --cov --cov-report -o NO_COLOR FORCE_COLOR TERM DEBUG VERBOSE V RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED"
	// partial flags, which take no value, run part of the work.
	partial = "--lf --last-failed --only-failures --onlyChanged --onlyFailures --changed --lib --doc --bins --new --next-failure"
	// wide operands stand for a whole project.
	wide = ". ... test tests spec src lib app"
)

// recognise returns nil unless the step is a check.
func recognise(st *step) *call {
	if len(st.words) > maxText/2 {
		return nil
	}
	if r, args := runnerOf(st); r != nil {
		if refused(args, r.refuses) {
			return nil
		}
		name := strings.TrimSpace(r.program + " " + r.verb)
		if among(r.program, "vitest unittest") {
			name = r.program // the verb is its default
		}
		c := &call{step: st, name: name, speaks: r.speaks, silent: r.silent}
		c.Purpose, c.Form.Job = r.purpose, name
		c.sortArguments(args, r.valued, r.filters)
		return c
	}
	t := taskRunnerOf(st.program)
	if t == nil {
		return nil
	}
	names, args := t.split(st.args())
	purpose := t.purpose(names)
	if purpose == "" || refused(args, t.refuses) || t.speaks == "" && hasAny(args, "-u -update") {
		return nil
	}
	names = slices.DeleteFunc(names, func(name string) bool { return among(name, t.companions) })
	program, _, _ := strings.Cut(t.programs, " ")
	tasks := strings.Join(names, " ")
	c := &call{step: st, name: strings.TrimSpace(program + " " + tasks), speaks: t.speaks, task: t.speaks == ""}
	c.Purpose, c.Form.Job = purpose, t.kind+" "+tasks
	if purpose == test && hasAny(args, "-DskipTests -Dmaven.test.skip") {
		c.Purpose = build
	}
	if c.task { // it may pass its arguments on to any runner
		c.sortArguments(args, t.valued+" -tags -count -timeout --tb --reporter --config", t.filters+" -run -skip -k -m --filter "+jestFilters)
	} else {
		c.sortArguments(args, t.valued, t.filters)
	}
	return c
}

func refused(args []word, own string) bool {
	return slices.ContainsFunc(args, func(w word) bool {
		name := nameOf(w.value)
		return (among(name, neverChecks) || among(name, own)) && !strings.HasSuffix(w.value, "=false")
	})
}

// sortArguments tells what a check covers from how it runs.
func (c *call) sortArguments(args []word, valued, filters string) {
	for i := 0; i < len(args); i++ {
		v := args[i].value
		name, value, joined := strings.Cut(v, "=")
		if strings.HasPrefix(name, "-only-testing:") || strings.HasPrefix(name, "-skip-testing:") {
			name, value, joined = strings.Cut(v, ":")
		}
		isFilter := among(name, filters) || strings.HasPrefix(name, "--") && among(name[1:], filters)
		if !joined && (isFilter || among(name, valued)) && i+1 < len(args) && !isFlag(args[i+1].value) {
			i++
			value = args[i].value
		}
		switch {
		case v == "--":
		case isFilter, among(name, partial) && value != "false", isAssignment(v) && among(name, "TEST TESTS SPEC PKG RUN FILTER FILE ARGS"):
			c.Form.Scope, c.Narrow = append(c.Form.Scope, name+"="+value), true
		case among(name, folderFlags):
			c.inner = value
		case isFlag(v), isAssignment(v), strings.HasPrefix(v, "+"):
			c.option(name, value)
		default:
			c.Form.Scope = append(c.Form.Scope, v)
		}
	}
}

func (c *call) option(name, value string) {
	if !among(name, cosmetic) {
		c.Form.Options = append(c.Form.Options, strings.TrimSuffix(name+"="+value, "="))
	}
}

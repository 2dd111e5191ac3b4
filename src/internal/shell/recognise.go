package shell

import (
	"slices"
	"strings"
)

// A call is a step that is a check.
type call struct {
	Check
	*step
	dir        string  // the folder that it runs in
	name       string  // runner and subcommand, or task runner and tasks
	runner     *runner // nil for a task runner
	printsLike string  // the labels of the rows whose patterns its output holds
	task       bool    // it may run anything, so any row's patterns may be in its output
	inner      string  // the folder that a flag such as -C names
	offered    bool    // it can be written so that it runs again
}

const (
	// folderFlags make a runner work in another folder.
	folderFlags = "-C --directory --prefix --dir --cwd --cd --project-dir --package-path --working-directory"
	// cosmetic flags and variables change how output looks, or whether a result is cached, but not what passes.
	cosmetic = "-v -vv -vvv -q -qq -s -x -xvs -xv -vs -sv -json --json --verbose --quiet --silent --tb -r -ra -rA -B --color --colors " +
		"--no-color --no-header --no-summary --disable-warnings --reporter --reporters --format --output-format --message-format " +
		"--pretty --durations --nocapture --info --stacktrace --console --verbosity --logger --log-level -count -failfast --maxfail " +
		"--bail --no-fail-fast -cover -coverprofile --coverage --no-coverage --cov --cov-report -o " +
		"NO_COLOR FORCE_COLOR TERM DEBUG VERBOSE V RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED"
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
	r, args := runnerOf(st)
	if r == nil {
		return recogniseTask(st)
	}
	if refused(args, r.refuses) {
		return nil
	}
	c := &call{step: st, runner: r, name: strings.TrimSpace(r.program + " " + r.verb), printsLike: r.printsLike}
	if among(r.program, "vitest unittest") {
		c.name = r.program // the verb is its default
	}
	c.Purpose, c.Form.Job = r.purpose, c.name
	c.sortArguments(args, r.valued, r.filters)
	return c
}

func recogniseTask(st *step) *call {
	t := taskRunnerOf(st.program)
	if t == nil {
		return nil
	}
	names, args := t.split(st.args())
	c := &call{step: st, printsLike: t.printsLike, task: t.printsLike == ""}
	c.Purpose = t.purpose(names)
	if c.Purpose == "" || refused(args, t.refuses) || c.task && hasAny(args, "-u -update") {
		return nil
	}
	if c.Purpose == test && hasAny(args, "-DskipTests -Dmaven.test.skip") {
		c.Purpose = build
	}
	tasks := strings.Join(slices.DeleteFunc(names, func(name string) bool { return among(name, t.companions) }), " ")
	c.name = strings.TrimSpace(firstWord(t.programs) + " " + tasks)
	c.Form.Job = t.kind + " " + tasks
	valued, filters := t.valued, t.filters
	if c.task { // it may pass its arguments on to any runner
		valued += " -tags -count -timeout --tb --reporter --config"
		filters += " -run -skip -k -m --filter " + jestFilters
	}
	c.sortArguments(args, valued, filters)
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

// Mentions reports, without parsing, whether a line could hold a check.
func Mentions(line string) bool {
	if len(line) > maxLine {
		return false
	}
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && (isLetter(line[i]) || isDigit(line[i]) || line[i] == '-' || line[i] == '.' || line[i] == '_') {
			i++
		}
		// No runner's name is shorter or longer.
		name, isFolder := line[start:i], strings.HasPrefix(line[i:], "/")
		if len(name) >= 2 && len(name) <= 20 && !isFolder && isRunner(programOf(name)) {
			return true
		}
	}
	return false
}

func isRunner(program string) bool {
	for i := range runners {
		if runners[i].program == program && program != "" {
			return true
		}
	}
	return taskRunnerOf(program) != nil
}

// runnerOf finds the runner of a step, and the arguments that are left without its verb.
func runnerOf(st *step) (*runner, []word) {
	args := st.args()
	for i := range runners {
		r := &runners[i]
		if r.program != st.program || r.program == "" {
			continue
		}
		rest, ok := r.withoutVerb(args)
		if ok && (r.needs == "" || hasAny(args, r.needs)) {
			return r, rest
		}
	}
	return nil, nil
}

func (r *runner) withoutVerb(args []word) ([]word, bool) {
	if r.verb == "" {
		return args, true
	}
	from := skipFlags(args, 0, "-C")
	if strings.HasPrefix(valueAt(args, from), "+") { // cargo +nightly
		from++
	}
	to := from
	for verb := range strings.SplitSeq(r.verb, " ") {
		if valueAt(args, to) != verb {
			return nil, false
		}
		to++
	}
	return append(args[:from:from], args[to:]...), true
}

package shell

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A report is what the markers in an output say.
type report struct {
	said       [len(runners)]statement
	lines      int  // that were read
	aside      int  // how many of the latest lines may stand between a failure and a line of success
	trouble    bool // a sign of failure, whoever gave it
	cut        bool // part of the output is missing
	endMissing bool // and that part is its end, where runners sum up
	unfinished bool
	last       string
}

// A statement is what an output says in one runner's patterns.
type statement struct {
	passed, failed, empty string
	above                 int // lines above passed, not counting asides just before it
}

func readReport(output string) *report {
	r := &report{cut: len(output) > maxOutput}
	idle := false
	for line := range linesOf(output) {
		r.lines++
		if routine(line) {
			continue
		}
		// Without a list of packages, go test warns that no test ran and then prints a plain "ok".
		if line == "testing: warning: no tests to run" {
			idle = true
		} else if idle && strings.HasPrefix(line, "ok ") {
			line, idle = line+" [no tests to run]", false
		}
		r.last = line
		r.read(line)
		r.aside++
		if !matchesAny(asides, line) {
			r.aside = 0
		}
	}
	return r
}

var routineStarts = []string{
	"RUN ", "PAUSE ", "CONT ", "NAME ", "--- PASS", "--- SKIP", "$ ", "(Bash completed with no output)", "Shell cwd was reset",
}

// routine lines are the bulk of a verbose run, and the names in them may look like anything.
func routine(line string) bool {
	if slices.ContainsFunc(routineStarts, func(start string) bool { return strings.HasPrefix(line, start) }) {
		return true
	}
	// pytest pads the level of a line that the code under test logged.
	logged := strings.HasPrefix(line, "ERROR    ") && strings.Contains(line, ".py:")
	return logged || strings.HasSuffix(line, "%]") && strings.Contains(line, " PASSED") || strings.HasSuffix(line, " ... ok")
}

// A marker is one pattern of the tables, with what a match means.
type marker struct {
	pattern string
	needle  string // plain text that a line must hold, for a pattern that starts with *
	runner  int
	means   meaning
}

type meaning int

const (
	meansFailed meaning = iota
	meansEmpty
	meansPassed
	meansTrouble
	meansCut
	meansEndMissing
	meansUnfinished
)

// markersByStart files the markers under the first byte of the lines that they can match, with all
// digits under '0' and those that can match anywhere under 0. A line then meets a few of them, not all.
var markersByStart = sync.OnceValue(func() *[256][]marker {
	var index [256][]marker
	file := func(patterns []string, runner int, means meaning) {
		for _, p := range patterns {
			m, start := marker{pattern: p, runner: runner, means: means}, p[0]
			switch {
			case start == '*':
				start, m.needle = 0, plainStart(p[1:])
			case start == '\\':
				start = p[1]
			case start == '#', start == '@', isDigit(start):
				start = '0'
			}
			index[start] = append(index[start], m)
		}
	}
	for i := range runners {
		file(runners[i].failed, i, meansFailed)
		file(runners[i].empty, i, meansEmpty)
		file(runners[i].passed, i, meansPassed)
	}
	file(trouble, -1, meansTrouble)
	file(cutShort, -1, meansCut)
	file(onlyStart, -1, meansEndMissing)
	file(unfinished, -1, meansUnfinished)
	return &index
})

func (r *report) read(line string) {
	index, start := markersByStart(), line[0]
	if isDigit(start) {
		start = '0'
	}
	for _, markers := range [...][]marker{index[start], index[0]} {
		matched := -1 // a line has one meaning for a runner, the first
		for i := range markers {
			m := &markers[i]
			if (m.runner != matched || m.runner < 0) && strings.Contains(line, m.needle) && matches(m.pattern, line) {
				matched = m.runner
				r.note(m, line)
			}
		}
	}
}

func (r *report) note(m *marker, line string) {
	switch m.means {
	case meansFailed:
		r.trouble = true
		if r.said[m.runner].failed == "" {
			r.said[m.runner].failed = line
		}
	case meansEmpty:
		r.said[m.runner].empty = line
	case meansPassed:
		r.said[m.runner].passed, r.said[m.runner].above = line, r.lines-1-r.aside
	case meansTrouble:
		r.trouble = true
	case meansCut:
		r.cut = true
	case meansEndMissing:
		r.endMissing = true
	case meansUnfinished:
		r.unfinished = true
	}
}

// A finding is the part of a report that may be about one call.
type finding struct {
	passed, failed string
	total          bool // passed speaks for the whole run
	early          bool // a failure may stand above passed
	preceded       bool // or on the line just above it
	above          int  // see statement
	shared         bool // failed may be another tool's
	empty          bool // no test ran
}

func (r *report) about(c *call) finding {
	var f finding
	ran := false
	for i := range runners {
		d, said := &runners[i], &r.said[i]
		purposes := cmp.Or(d.inTasks, d.purpose)
		counts := d.label == "surefire" && c.printsLike == "maven" // Maven's success says nothing about how many tests ran
		mayPrint := d == c.runner || among(d.label, c.printsLike) || c.task && among(c.Purpose, purposes)
		if !counts && !mayPrint {
			continue
		}
		if said.failed != "" && (f.failed == "" || f.shared && !d.shared) {
			f.failed, f.shared = said.failed, d.shared
		}
		f.empty = f.empty || said.empty != ""
		ran = ran || said.passed != "" && d.empty != nil && d.label != "unittest" // which says OK to no tests
		// A bare "OK" is anybody's word, and a build that succeeded is not yet a test that did.
		weak := counts || c.task && d.label == "unittest" || c.Purpose == test && !among(test, purposes)
		if said.passed != "" && !weak {
			// pytest puts a missed coverage threshold above its "N passed".
			f.early = d.early || hasAny(c.args(), "--cov --cov-fail-under")
			f.preceded, f.above = d.preceded, said.above
			f.passed, f.total = said.passed, d.total && !c.task && !f.early
		}
	}
	f.empty = f.empty && !ran && c.Purpose == test
	return f
}

// trouble does not say who failed, but no marker of success is believed beside it.
var trouble = []string{
	"error:", "error ", "Error:", "ERROR", "[ERROR]", "fatal:", "fatal error", "Traceback (most", "Segmentation fault", "Killed",
	"Terminated", "Aborted", "*command not found", "sh: #: *: not found", "signal: ", "exit status @", "Command timed out",
}

// asides are pytest's short summary, which stands between its report of coverage and its last line.
var asides = []string{"short test summary info", "SKIPPED ", "XFAIL ", "XPASS ", "PASSED "}

// cutShort is how the client says that it left output out.
var cutShort = []string{"... [# lines truncated]", "... [# characters truncated]", "[Output truncated"}

// onlyStart is how it says that it shows the start of an output and saved the rest to a file.
var onlyStart = []string{"<persisted-output>", "Output too large"}

// unfinished is how the client says that a command has not ended by itself.
var unfinished = []string{
	"Command running in background", "Command was manually backgrounded", "Command did not complete", "Command timed out",
	"[Request interrupted", "<error>Command was aborted", "Interrupted by user", "The user doesn't want",
}

package shell

import (
	"strings"
	"sync"
)

// A report is what the markers in an output say.
type report struct {
	said       [len(dialects)]statement
	lines      int  // that were read
	aside      int  // how many of the latest lines may stand between a failure and a line of success
	trouble    bool // a sign of failure, whoever gave it
	cut        bool // part of the output is missing
	endMissing bool // and that part is its end, where runners sum up
	unfinished bool
	last       string
}

// A statement is what an output says in one dialect.
type statement struct {
	passed, failed, empty string
	above                 int // lines above passed, not counting asides just before it
}

func readReport(output string) *report {
	r := &report{cut: len(output) > maxOutput}
	idle := false
	for line := range linesOf(output) {
		if r.lines++; routine(line) {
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
		if r.aside++; !matchesAny(asides, line) {
			r.aside = 0
		}
	}
	return r
}

// routine lines are the bulk of a verbose run, and the names in them may look like anything.
func routine(line string) bool {
	for _, prefix := range [...]string{"RUN ", "PAUSE ", "CONT ", "NAME ", "--- PASS", "--- SKIP", "$ ", "(Bash completed with no output)", "Shell cwd was reset"} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	// pytest pads the level of a line that the code under test logged.
	if strings.HasPrefix(line, "ERROR    ") && strings.Contains(line, ".py:") {
		return true
	}
	return strings.HasSuffix(line, "%]") && strings.Contains(line, " PASSED") || strings.HasSuffix(line, " ... ok")
}

// A marker is one pattern of the tables, with what a match means.
type marker struct {
	pattern string
	needle  string // plain text that a line must hold, for a pattern that starts with *
	dialect int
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
	file := func(patterns []string, dialect int, means meaning) {
		for _, p := range patterns {
			m, start := marker{pattern: p, dialect: dialect, means: means}, p[0]
			switch {
			case start == '*':
				start, m.needle = 0, p[1:1+plainLength(p[1:])]
			case start == '\\':
				start = p[1]
			case start == '#', start == '@', isDigit(start):
				start = '0'
			}
			index[start] = append(index[start], m)
		}
	}
	for i := range dialects {
		file(dialects[i].failed, i, meansFailed)
		file(dialects[i].empty, i, meansEmpty)
		file(dialects[i].passed, i, meansPassed)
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
		settled := -1 // a line has one meaning in a dialect, the first
		for i := range markers {
			m := &markers[i]
			if (m.dialect != settled || m.dialect < 0) && strings.Contains(line, m.needle) && matches(m.pattern, line) {
				settled = m.dialect
				r.note(m, line)
			}
		}
	}
}

func (r *report) note(m *marker, line string) {
	switch m.means {
	case meansFailed:
		r.trouble = true
		if said := &r.said[m.dialect]; said.failed == "" {
			said.failed = line
		}
	case meansEmpty:
		r.said[m.dialect].empty = line
	case meansPassed:
		r.said[m.dialect].passed, r.said[m.dialect].above = line, r.lines-1-r.aside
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
	for i := range dialects {
		d, said := &dialects[i], &r.said[i]
		counts := d.name == "surefire" && c.speaks == "maven" // Maven's success says nothing about how many tests ran
		if !counts && !among(d.name, c.speaks) && (!c.task || !among(c.Purpose, d.purposes)) {
			continue
		}
		if said.failed != "" && (f.failed == "" || f.shared && !d.shared) {
			f.failed, f.shared = said.failed, d.shared
		}
		f.empty = f.empty || said.empty != ""
		ran = ran || said.passed != "" && d.empty != nil && d.name != "unittest" // which says OK to no tests
		// A bare "OK" is anybody's word, and a build that succeeded is not yet a test that did.
		weak := counts || c.task && d.name == "unittest" || c.Purpose == test && !among(test, d.purposes)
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

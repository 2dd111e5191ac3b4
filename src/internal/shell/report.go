package shell

import "strings"

// A report is what the markers in an output say.
type report struct {
	said       [len(dialects)]struct{ passed, failed, empty string }
	trouble    bool // a sign of failure, whoever gave it
	cut        bool // part of the output is missing
	unfinished bool
	last       string
}

func readReport(output string) *report {
	r := &report{cut: len(output) > maxOutput}
	for line := range linesOf(output) {
		if routine(line) {
			continue
		}
		r.last = line
		r.read(line)
	}
	return r
}

// routine lines are the bulk of a verbose run, and the names in them may look like anything.
func routine(line string) bool {
	for _, prefix := range [...]string{"RUN ", "PAUSE ", "CONT ", "NAME ", "--- PASS", "--- SKIP", "$ "} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return strings.HasSuffix(line, "%]") && strings.Contains(line, " PASSED") || strings.HasSuffix(line, " ... ok")
}

func (r *report) read(line string) {
	failure := false
	for i := range dialects {
		d, said := &dialects[i], &r.said[i]
		switch {
		case matchesAny(d.failed, line):
			failure = true
			if said.failed == "" {
				said.failed = line
			}
		case matchesAny(d.empty, line):
			said.empty = line
		case matchesAny(d.passed, line):
			said.passed = line
		}
	}
	r.trouble = r.trouble || failure || matchesAny(trouble, line)
	r.cut = r.cut || matchesAny(cutShort, line)
	r.unfinished = r.unfinished || matchesAny(unfinished, line)
}

// A finding is the part of a report that may be about one call.
type finding struct {
	passed, failed string
	total          bool // passed speaks for the whole run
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
		ran = ran || said.passed != "" && d.empty != nil
		// A bare "OK" is anybody's word, and a build that succeeded is not yet a test that did.
		weak := counts || c.task && d.name == "unittest" || c.Purpose == test && !among(test, d.purposes)
		if said.passed != "" && !weak {
			f.passed, f.total = said.passed, d.total && !c.task
		}
	}
	f.empty = f.empty && !ran && c.Purpose == test
	return f
}

// A cause is what an output blames, other than the code.
type cause struct {
	absent string // says that a word of the command itself does not exist
	setup  string
	hint   string
	badCD  bool
}

func causeOf(c *call, output string) cause {
	var why cause
	for line := range linesOf(output) {
		if routine(line) {
			continue
		}
		why.badCD = why.badCD || strings.Contains(line, "cd:") && (strings.Contains(line, "o such file") || strings.Contains(line, "can't cd"))
		if name := missing(line); name != "" && why.absent == "" && c.spells(name) {
			why.absent = line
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

// spells reports whether name is the call's program, a wrapper, task or flag of it, or its activation script.
func (c *call) spells(name string) bool {
	for i, w := range c.words {
		if (i <= c.start || isFlag(w.value) || among(w.value, c.name)) && strings.TrimLeft(nameOf(w.value), "-") == name {
			return true
		}
	}
	return name == valueAt(c.activation, 1)
}

package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A trial weighs one run's exit status and output for the checks of its line.
type trial struct {
	*script
	*report
	output   string
	status   int  // 0 also when the client does not give the number
	failed   bool // the line's status is not 0
	known    bool // it is known whether that is so
	findings []finding
	replays  bool         // see script.mayReplay
	cause    func() cause // read only when needed, and once
}

func decide(s *script, calls []*call, r Run) {
	t := trial{script: s, known: true, replays: s.mayReplay()}
	t.status, t.output = cutHeader(r.Output)
	t.failed = r.Failed || t.status != 0
	if s.echo != nil {
		t.known = false
		if status, rest, ok := s.echo.read(t.output); ok && !t.failed {
			t.known, t.status, t.failed, t.output = true, status, status != 0, rest
		}
	}
	t.report = readReport(t.output)
	t.endMissing = t.endMissing || r.Cut
	t.cause = sync.OnceValue(func() cause { return causeOf(t.output) })
	// 124 is timeout's status, and these others are signals from outside.
	if t.unfinished || slices.Contains([]int{124, 129, 130, 137, 141, 143}, t.status) {
		return
	}
	for _, c := range calls {
		t.findings = append(t.findings, t.about(c))
	}
	badCD := s.failedCD(t.output)
	for i, c := range calls {
		switch {
		case !c.offered || c.moot:
		case badCD != "" && c.lostFolder(r):
			c.Verdict, c.Proof, c.Lacks, c.Setup = CannotRun, badCD, FolderPart, true
		case badCD != "" && t.findings[i].failed == "": // it did not run, or ran somewhere else
		default:
			c.Verdict, c.Proof = t.verdict(c, t.findings[i])
		}
		c.Proof = excerpt(c.Proof)
	}
}

func (t *trial) verdict(c *call, f finding) (Verdict, string) {
	if c.decisive && t.known && !t.failed {
		return t.afterSuccess(c, f)
	}
	if !t.failed && !t.trouble && !c.optional && !f.empty && t.believes(c, f) && !t.replays {
		return Passed, f.passed
	}
	why := t.cause()
	absent, lacking := t.lacks(c, f)
	blamed := t.failed && t.alone(c)
	switch {
	case !blamed && t.replays:
		return Unproved, ""
	case lacking:
		c.Setup, c.Lacks = true, absent.part
		return CannotRun, absent.line
	case f.failed != "" && (blamed || c.view != altered && t.owns(f)):
		c.Setup = why.setup != "" || why.hint != "" && f.shared
		return Failed, f.failed
	case f.empty && why.setup == "":
		return Unproved, ""
	case blamed || len(t.findings) == 1 && f.passed == "" && why.setup != "" && t.trouble && t.onlyFilters(c):
		return t.withoutMarker(c, why)
	}
	return Unproved, ""
}

// afterSuccess judges a call that is known to have exited 0. Even that proves nothing when no test ran,
// or when a script has swallowed the failure that its output shows.
func (t *trial) afterSuccess(c *call, f finding) (Verdict, string) {
	// A linter that exits 0 prints warnings in the same form as errors.
	swallowed := f.failed != "" && (c.task || c.Purpose == test) && (t.owns(f) || !f.shared)
	switch {
	case c.task && t.endMissing: // that failure may be in the part that is missing
		return Unproved, ""
	case f.empty, swallowed, c.silent && (t.last != "" || c.view != whole):
		return Unproved, ""
	case f.passed != "" && t.sole(f) && !t.endMissing:
		return Passed, f.passed
	}
	return Passed, "exit status 0"
}

// withoutMarker judges a call that failed in words of its own. The client also reports a refused call
// as an error, so there must be some sign that it ran.
func (t *trial) withoutMarker(c *call, why cause) (Verdict, string) {
	if t.status == 0 && !t.trouble {
		return Unproved, ""
	}
	proof := cmp.Or(why.setup, why.hint)
	if c.Setup = proof != ""; !c.Setup {
		proof = tellingLine(t.output)
	}
	if t.status == 0 {
		return Failed, cmp.Or(proof, t.last)
	}
	return Failed, cmp.Or(proof, "exit status "+strconv.Itoa(t.status))
}

// bystanders neither fail nor print a runner's words.
const bystanders = "cd pushd popd export unset set source . echo printf true pwd sleep"

// alone reports whether only this call can have made the line fail.
func (t *trial) alone(c *call) bool {
	return c.decisive && t.onlyFilters(c) && !slices.ContainsFunc(t.steps, func(st *step) bool {
		return st.fed && st != c.step && !among(st.program, "tail tee cat")
	})
}

func (t *trial) onlyFilters(c *call) bool {
	return !slices.ContainsFunc(t.steps, func(st *step) bool {
		return st != c.step && !st.fed && !st.buried && st.program != "" && !among(st.program, bystanders)
	})
}

// mayReplay reports whether the line may print markers that no check of it wrote, as from an old log.
func (s *script) mayReplay() bool {
	return slices.ContainsFunc(s.steps, func(st *step) bool {
		if among(st.program, "echo printf") {
			var text []string
			for _, w := range st.args() {
				if w.expands && !strings.Contains(w.value, "?") {
					return true
				}
				text = append(text, w.value)
			}
			return isMarker(strings.Join(text[skipFlags(st.args(), 0, ""):], " "))
		}
		return !st.fed && among(st.program, "cat tail head grep rg sed awk less gh curl docker kubectl")
	})
}

func isMarker(text string) bool {
	r := readReport(strings.ReplaceAll(strings.ReplaceAll(text, `\n`, "\n"), `\t`, "\t"))
	for i, said := range r.said {
		if said.failed != "" || said.passed != "" && dialects[i].name != "unittest" {
			return true
		}
	}
	return false
}

// owns reports whether no other check of the line has as good a claim to the failure.
func (t *trial) owns(f finding) bool {
	claims := 0
	for _, other := range t.findings {
		if other.failed == f.failed || f.shared && other.failed != "" {
			claims++
		}
	}
	return claims == 1
}

// sole reports whether only one check of the line can have printed the line of success.
func (t *trial) sole(f finding) bool {
	claims := 0
	for _, other := range t.findings {
		if other.passed == f.passed {
			claims++
		}
	}
	return claims == 1
}

// believes reports whether a marker of success stands for the whole run, although the status is hidden.
func (t *trial) believes(c *call, f finding) bool {
	if f.passed == "" || t.endMissing || c.view == altered || !t.sole(f) {
		return false
	}
	lines := strings.Count(strings.TrimSpace(t.output), "\n") + 1
	showsAbove := c.tail == 0 || lines < c.tail || f.above > 0 && t.lines-f.above < c.tail
	if f.preceded && (c.view != whole || !showsAbove) {
		return false
	}
	if f.total {
		return true
	}
	// A run that was stopped from outside ends on whatever passed last.
	if hasAny(c.words[:c.start], "timeout gtimeout") {
		return false
	}
	// A head or tail cut nothing if fewer lines came through than it allows. The client trims blank
	// lines, of which runners print several before and after their summary.
	return c.view == whole && !t.cut && (c.head == 0 || lines+4 < c.head) && (c.tail == 0 || !f.early || lines+1 < c.tail)
}

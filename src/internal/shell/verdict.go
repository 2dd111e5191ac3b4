package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// evidence is one run's exit status and output, as they bear on the checks of its line.
type evidence struct {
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
	e := evidence{script: s, known: true, replays: s.mayReplay()}
	e.status, e.output = cutHeader(r.Output)
	e.failed = r.Failed || e.status != 0
	if s.echo != nil {
		status, rest, ok := s.echo.read(e.output)
		e.known = ok && !e.failed
		if e.known {
			e.status, e.failed, e.output = status, status != 0, rest
		}
	}
	e.report = readReport(e.output)
	e.endMissing = e.endMissing || r.Cut
	e.cause = sync.OnceValue(func() cause { return causeOf(e.output) })
	// 124 is timeout's status, and these others are signals from outside.
	if e.unfinished || slices.Contains([]int{124, 129, 130, 137, 141, 143}, e.status) {
		return
	}
	for _, c := range calls {
		e.findings = append(e.findings, e.about(c))
	}
	badCD := s.failedCD(e.output)
	for i, c := range calls {
		switch {
		case !c.offered || c.detached:
		case badCD != "" && c.lostFolder(r):
			c.Verdict, c.Proof, c.Lacks, c.Setup = CannotRun, badCD, FolderPart, true
		case badCD != "" && e.findings[i].failed == "": // it did not run, or ran somewhere else
		default:
			c.Verdict, c.Proof = e.verdict(c, e.findings[i])
		}
		c.Proof = excerpt(c.Proof)
	}
}

func (e *evidence) verdict(c *call, f finding) (Verdict, string) {
	if c.decisive && e.known && !e.failed {
		return e.afterSuccess(c, f)
	}
	if !e.failed && !e.trouble && !c.optional && !f.empty && e.believes(c, f) && !e.replays {
		return Passed, f.passed
	}
	why := e.cause()
	absent, lacking := e.lacks(c, f)
	blamed := e.failed && e.alone(c)
	switch {
	case !blamed && e.replays:
		return Unproved, ""
	case lacking:
		c.Setup, c.Lacks = true, absent.part
		return CannotRun, absent.line
	case f.failed != "" && (blamed || c.view != altered && e.owns(f)):
		c.Setup = why.setup != "" || why.hint != "" && f.shared
		return Failed, f.failed
	case f.empty && why.setup == "":
		return Unproved, ""
	case blamed || len(e.findings) == 1 && f.passed == "" && why.setup != "" && e.trouble && e.onlyFilters(c):
		return e.withoutMarker(c, why)
	}
	return Unproved, ""
}

// afterSuccess judges a call that is known to have exited 0. Even that proves nothing when no test ran,
// or when a script has swallowed the failure that its output shows.
func (e *evidence) afterSuccess(c *call, f finding) (Verdict, string) {
	// A linter that exits 0 prints warnings in the same form as errors.
	swallowed := f.failed != "" && (c.task || c.Purpose == test) && (e.owns(f) || !f.shared)
	switch {
	case c.task && e.endMissing: // that failure may be in the part that is missing
		return Unproved, ""
	case f.empty, swallowed, c.runner != nil && c.runner.silent && (e.last != "" || c.view != whole):
		return Unproved, ""
	case f.passed != "" && e.sole(f) && !e.endMissing:
		return Passed, f.passed
	}
	return Passed, "exit status 0"
}

// withoutMarker judges a call that failed in words of its own. The client also reports a refused call
// as an error, so there must be some sign that it ran.
func (e *evidence) withoutMarker(c *call, why cause) (Verdict, string) {
	if e.status == 0 && !e.trouble {
		return Unproved, ""
	}
	proof := cmp.Or(why.setup, why.hint)
	c.Setup = proof != ""
	if !c.Setup {
		proof = bestErrorLine(e.output)
	}
	if e.status == 0 {
		return Failed, cmp.Or(proof, e.last)
	}
	return Failed, cmp.Or(proof, "exit status "+strconv.Itoa(e.status))
}

// bystanders neither fail nor print a runner's words.
const bystanders = "cd pushd popd export unset set source . echo printf true pwd sleep"

// alone reports whether only this call can have made the line fail.
func (e *evidence) alone(c *call) bool {
	return c.decisive && e.onlyFilters(c) && !slices.ContainsFunc(e.steps, func(st *step) bool {
		return st.fed && st != c.step && !among(st.program, "tail tee cat")
	})
}

func (e *evidence) onlyFilters(c *call) bool {
	return !slices.ContainsFunc(e.steps, func(st *step) bool {
		return st != c.step && !st.fed && !st.enclosed && st.program != "" && !among(st.program, bystanders)
	})
}

// mayReplay reports whether the line may print markers that no check of it wrote, as from an old log.
func (s *script) mayReplay() bool {
	return slices.ContainsFunc(s.steps, func(st *step) bool {
		if among(st.program, "echo printf") {
			args := st.args()
			unknown := slices.ContainsFunc(args, func(w word) bool { return w.expands && !strings.Contains(w.value, "?") })
			return unknown || isMarker(strings.Join(valuesOf(args[skipFlags(args, 0, ""):]), " "))
		}
		return !st.fed && among(st.program, "cat tail head grep rg sed awk less gh curl docker kubectl")
	})
}

func isMarker(text string) bool {
	r := readReport(strings.ReplaceAll(strings.ReplaceAll(text, `\n`, "\n"), `\t`, "\t"))
	for i, said := range r.said {
		if said.failed != "" || said.passed != "" && runners[i].label != "unittest" {
			return true
		}
	}
	return false
}

// owns reports whether no other check of the line has as good a claim to the failure.
func (e *evidence) owns(f finding) bool {
	return e.onlyOne(func(other finding) bool { return other.failed == f.failed || f.shared && other.failed != "" })
}

// sole reports whether only one check of the line can have printed the line of success.
func (e *evidence) sole(f finding) bool {
	return e.onlyOne(func(other finding) bool { return other.passed == f.passed })
}

func (e *evidence) onlyOne(fits func(finding) bool) bool {
	first := slices.IndexFunc(e.findings, fits)
	return first >= 0 && !slices.ContainsFunc(e.findings[first+1:], fits)
}

// believes reports whether a marker of success stands for the whole run, although the status is hidden.
func (e *evidence) believes(c *call, f finding) bool {
	if f.passed == "" || e.endMissing || c.view == altered || !e.sole(f) {
		return false
	}
	lines := strings.Count(strings.TrimSpace(e.output), "\n") + 1
	showsAbove := c.tail == 0 || lines < c.tail || f.above > 0 && e.lines-f.above < c.tail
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
	return c.view == whole && !e.cut && (c.head == 0 || lines+4 < c.head) && (c.tail == 0 || !f.early || lines+1 < c.tail)
}

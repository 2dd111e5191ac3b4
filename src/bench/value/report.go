package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"carryover/src/bench/drive"
)

// share counts how many of some things are good.
type share struct{ good, all int }

func (s *share) count(good bool) {
	s.all++
	if good {
		s.good++
	}
}

// A column is one suite, or several summed.
type column []*suite

func (c column) sum(of func(*suite) int) int {
	total := 0
	for _, s := range c {
		total += of(s)
	}
	return total
}

func (c column) only(keep func(*suite) bool) column {
	return slices.DeleteFunc(slices.Clone(c), func(s *suite) bool { return !keep(s) })
}

// row is one figure of the report.
type row struct {
	name string
	cell func(column) string
}

func totalRow(name string, of func(*suite) int) row {
	return row{name, func(c column) string { return fmt.Sprint(c.sum(of)) }}
}

func shareRow(name string, of func(*suite) share) row {
	return row{name, func(c column) string {
		good := c.sum(func(s *suite) int { return of(s).good })
		all := c.sum(func(s *suite) int { return of(s).all })
		if all == 0 {
			return "-"
		}
		return fmt.Sprintf("%d/%d %.0f%%", good, all, 100*float64(good)/float64(all))
	}}
}

func perSessionRow(name, format string, of func(*suite) int) row {
	return row{name, func(c column) string {
		return fmt.Sprintf(format, float64(c.sum(of))/float64(c.sum(func(s *suite) int { return s.sessions })))
	}}
}

// costRow leaves out the histories whose transcripts record no usage.
func costRow(name string, own func(*suite) int) row {
	return row{name, func(c column) string {
		c = c.only(func(s *suite) bool { return s.ownTokens > 0 })
		if len(c) == 0 {
			return "-"
		}
		spent := c.sum(func(s *suite) int { return s.keeper.tokens })
		return fmt.Sprintf("%.2f%% of %.1fM", 100*float64(spent)/float64(c.sum(own)), float64(c.sum(own))/1e6)
	}}
}

var historyRows = []row{
	shareRow("repeats met", func(s *suite) share { return s.repeats }),
	shareRow("sound lines", func(s *suite) share { return s.sound }),
	totalRow("  opposite", func(s *suite) int { return s.opposite }),
	shareRow("cued lines to the point", func(s *suite) share { return s.cued }),
	shareRow("  by prompt", func(s *suite) share { return s.byCue[0] }),
	shareRow("  by file", func(s *suite) share { return s.byCue[1] }),
	shareRow("  by command", func(s *suite) share { return s.byCue[2] }),
	shareRow("  by error", func(s *suite) share { return s.byCue[3] }),
	perSessionRow("characters a session", "%.0f", func(s *suite) int { return s.chars }),
	perSessionRow("  with its subagents'", "%.0f", func(s *suite) int { return s.chars + s.subagentChars }),
	costRow("model's tokens to sessions'", func(s *suite) int { return s.ownTokens + s.cacheReads }),
	costRow("  without cache reads", func(s *suite) int { return s.ownTokens }),
}

var probeRows = []row{
	shareRow("passed", func(s *suite) share { return s.passed }),
	shareRow("  before the module was opened", func(s *suite) share { return s.byPrompt }),
	totalRow("  but silent on what holds", func(s *suite) int { return s.silent }),
}

var commonRows = []row{
	totalRow("sessions", func(s *suite) int { return s.sessions }),
	perSessionRow("model calls a session", "%.2f", func(s *suite) int { return s.keeper.calls }),
	totalRow("  tokens in all, estimated", func(s *suite) int { return s.keeper.tokens }),
	totalRow("  unusable answers", func(s *suite) int { return s.keeper.unusable }),
	totalRow("  unanswered", func(s *suite) int { return s.keeper.unanswered }),
	totalRow("changes kept", func(s *suite) int { return s.keeper.kept }),
	totalRow("changes dropped", func(s *suite) int { return len(s.keeper.dropped) }),
	totalRow("things with no verdict", func(s *suite) int { return len(s.open) }),
}

func report(out io.Writer, all column, missed bool) {
	histories := slices.Concat(tuned, heldOut)
	table(out, all, slices.Concat(historyRows, commonRows), histories, map[string][]string{"tuned": tuned, "held out": heldOut})
	table(out, all, slices.Concat(probeRows, commonRows), probes, nil)
	fmt.Fprintln(out, "Repeats and verdicts are model-labelled. Tokens are compared only where transcripts record their usage.")
	for _, s := range all {
		if missed && len(s.missed) > 0 {
			fmt.Fprintf(out, "\nMissed in %s:\n  %s\n", s.name, strings.Join(s.missed, "\n  "))
		}
	}
}

// table has a column for each named suite that ran, and one for each sum of more than one.
func table(out io.Writer, all column, rows []row, names []string, sums map[string][]string) {
	var heads []string
	var columns []column
	for _, head := range slices.Concat(names, []string{"tuned", "held out"}) {
		c := all.only(func(s *suite) bool { return s.name == head || slices.Contains(sums[head], s.name) })
		if len(c) > 1 || len(c) == 1 && c[0].name == head {
			heads = append(heads, head)
			columns = append(columns, c)
		}
	}
	if len(columns) == 0 {
		return
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\t"+strings.Join(heads, "\t"))
	for _, r := range rows {
		cells := []string{r.name}
		for _, c := range columns {
			cells = append(cells, r.cell(c))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	fmt.Fprintln(w)
	w.Flush()
}

// dumpLines writes every told line with its verdicts, and beside that file the changes that failed a check.
func dumpLines(path string, all column) {
	type judgedLine struct {
		Suite string `json:"suite"`
		told
		Verdict    string `json:"verdict,omitempty"`
		Relevance  string `json:"relevance,omitempty"`
		Probe      string `json:"probe,omitempty"`
		StatesNeed bool   `json:"states_need,omitempty"`
	}
	var lines []judgedLine
	var dropped strings.Builder
	for _, s := range all {
		for _, line := range s.lines {
			stated := s.stated[line.Text]
			lines = append(lines, judgedLine{
				Suite: s.name, told: line, Verdict: s.verdicts[soundKey(line.Text)], Relevance: s.verdicts[cuedKey(line)],
				Probe: s.probed[line.Session], StatesNeed: stated != "" && stated != "none",
			})
		}
		for _, line := range s.keeper.dropped {
			fmt.Fprintf(&dropped, "%s\t%s\n", s.name, line)
		}
	}
	drive.WriteLines(path, lines)
	drive.Write(path+".dropped", dropped.String())
}

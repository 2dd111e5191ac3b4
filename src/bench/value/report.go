package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
)

func report(out io.Writer, results []result, listMissed bool) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "part\tneeds met\tcharacters\tper need met\tpack lines that help\tprompt lines\ttool lines\topposite")
	rows := append(results[:len(results):len(results)], sum("all read", results, false), sum("all held out", results, true))
	for _, r := range rows {
		needs := r.met + len(r.missed)
		if needs == 0 {
			continue
		}
		fmt.Fprintf(table, "%s\t%d of %d (%d%%)\t%d\t%d\t%s\t%s\t%s\t%d\n", r.name, r.met, needs, 100*r.met/needs, r.chars,
			r.chars/max(r.met, 1),
			r.helpful(atStart), r.helpful(atPrompt), r.helpful(atTool), r.opposite())
	}
	table.Flush()
	fmt.Fprintln(out, "\nNeeds and verdicts are model-labelled. A line has a verdict only while its text is as it was judged.")
	if !listMissed {
		return
	}
	for _, r := range results {
		for _, n := range r.missed {
			fmt.Fprintf(out, "missed in %s: %s (%s), session %s\n", r.name, n.Thing, n.Kind, n.Session)
		}
	}
}

func sum(name string, results []result, heldOut bool) result {
	total := result{name: name}
	for _, r := range results {
		if r.heldOut != heldOut {
			continue
		}
		total.met += r.met
		total.chars += r.chars
		total.missed = append(total.missed, r.missed...)
		total.lines = append(total.lines, r.lines...)
		total.verdicts = r.verdicts
	}
	return total
}

// helpful words the share of a moment's lines that help, among those with a verdict.
func (r result) helpful(moment string) string {
	var injected, judged, helpful int
	for _, line := range r.lines {
		if line.Moment != moment {
			continue
		}
		injected++
		if r.verdicts[line.Key] != "" {
			judged++
		}
		if r.verdicts[line.Key] == "helpful" {
			helpful++
		}
	}
	if judged == 0 {
		return fmt.Sprintf("none of %d judged", injected)
	}
	return fmt.Sprintf("%d%% (%d of %d judged)", 100*helpful/judged, judged, injected)
}

// opposite counts the lines that say the opposite of what the user wants.
func (r result) opposite() (n int) {
	for _, line := range r.lines {
		if r.verdicts[line.Key] == "opposite" {
			n++
		}
	}
	return n
}

func writeLines(path string, results []result) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, r := range results {
		for _, line := range r.lines {
			if err := encoder.Encode(line); err != nil {
				return fmt.Errorf("encode a line: %w", err)
			}
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}

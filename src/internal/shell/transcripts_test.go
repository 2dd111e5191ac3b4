package shell

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

// realRuns are the uses of the Bash tool in the public transcripts.
func realRuns(tb testing.TB) []lineRun {
	files, _ := filepath.Glob("../../../../shared/data/transcripts/*/*.jsonl")
	if len(files) == 0 {
		tb.Skip("no transcripts in ../shared/data")
	}
	var runs []lineRun
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		runs = append(runs, runsOf(data)...)
	}
	return runs
}

func runsOf(transcript []byte) (runs []lineRun) {
	started, root := map[string]lineRun{}, ""
	for line := range bytes.Lines(transcript) {
		var record struct {
			Cwd     string
			Message struct {
				Content []struct {
					ID, Name  string
					Input     struct{ Command string }
					ToolUseID string `json:"tool_use_id"`
					IsError   bool   `json:"is_error"`
					Content   json.RawMessage
				}
			}
		}
		if json.Unmarshal(line, &record) != nil {
			continue // a typed prompt
		}
		if root == "" || !strings.HasPrefix(record.Cwd, root) {
			root = record.Cwd
		}
		for _, block := range record.Message.Content {
			if block.Name == "Bash" {
				started[block.ID] = lineRun{block.Input.Command, Run{Dir: record.Cwd, Root: root}}
			}
			if r, ok := started[block.ToolUseID]; ok && json.Unmarshal(block.Content, &r.Output) == nil {
				r.Failed = block.IsError
				runs = append(runs, r)
			}
		}
	}
	return runs
}

// The signs of failure here are written apart from the markers that Judge uses. Run with -v to read the verdicts.
func TestNoRealFailureIsAPass(t *testing.T) {
	failure := regexp.MustCompile(`(?m)\bFAIL\b|\bFAILED\b|\b[1-9]\d* (failed|errors?|issues)\b|^panic:|task failed|^Exit code`)
	var counts [CannotRun + 1]int
	hidden := 0
	for _, r := range realRuns(t) {
		failed := r.Failed || failure.MatchString(r.Output)
		for _, c := range r.judge() {
			counts[c.Verdict]++
			if c.Verdict == Passed && failed || c.Verdict >= Failed && !failed {
				t.Errorf("%q: verdict %d for output\n%.500s", r.Line, c.Verdict, r.Output)
			}
			if c.Verdict == Failed && !r.Failed {
				hidden++
			}
			t.Logf("%d setup=%v narrow=%v %q <= %q: %s", c.Verdict, c.Setup, c.Narrow, c.Text, r.Line, c.Proof)
		}
	}
	t.Logf("unproved, passed, failed, cannot run: %v; failures behind an exit status of 0: %d", counts, hidden)
	if counts[Passed] == 0 || hidden == 0 {
		t.Error("the transcripts hold both passes and hidden failures")
	}
}

func TestRealCommitsAreFound(t *testing.T) {
	summary := regexp.MustCompile(`(?m)^\[\S+ ([0-9a-f]{7,})\] `)
	found := 0
	for _, r := range realRuns(t) {
		c, ok := r.committed()
		if ok {
			found++
		}
		if m := summary.FindStringSubmatch(r.Output); m != nil && strings.HasPrefix(r.Line, "git add") && c.Hash != m[1] {
			t.Errorf("%q: got %+v, want hash %s", r.Line, c, m[1])
		}
		if ok && strings.Contains(r.Line, "\n\n") && c.Body == "" {
			t.Errorf("%q: no body", r.Line)
		}
	}
	if t.Logf("%d commits", found); found == 0 {
		t.Error("the transcripts hold commits")
	}
}

func BenchmarkJudge(b *testing.B) {
	runs, size := realRuns(b), 0
	for _, r := range runs {
		size += len(r.Line) + len(r.Output)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, r := range runs {
			r.judge()
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(runs)), "µs/run")
}

func BenchmarkJudgeHugeOutput(b *testing.B) {
	r := lineRun{"make test | cat", Run{Output: strings.Repeat("a line that a test has logged: nothing to see\n", 200_000)}}
	for b.Loop() {
		r.judge()
	}
}

func BenchmarkJudgeHugeLine(b *testing.B) {
	const n = 5000
	for name, line := range map[string]string{
		"nested":    "make " + strings.Repeat("$(a ", n) + strings.Repeat(")", n),
		"brackets":  "make; " + strings.Repeat("(", 6*n),
		"pipeline":  "make" + strings.Repeat(" | a", n),
		"arguments": "make test" + strings.Repeat(" -a", 2*n),
		"wrappers":  strings.Repeat("env ", n) + "make",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Parse(line).Judge(Run{})
			}
		})
	}
}

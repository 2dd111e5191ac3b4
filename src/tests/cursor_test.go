//go:build unix

package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// moves are the things that can happen next in a session; n varies them.
var moves = []func(s *session, n int){
	func(s *session, n int) { s.prompt(fmt.Sprint("Work on part ", n)) },
	func(s *session, n int) { s.prompt(fmt.Sprint("remember: never touch table ", n)) },
	func(s *session, _ int) { s.prompt("go on") },
	func(s *session, n int) { s.reply(fmt.Sprint("Part ", n, " is in place.")) },
	func(s *session, n int) { s.edit(fmt.Sprint("file", n, ".go")) },
	func(s *session, _ int) { s.bash("pytest", "Exit code 127\nbash: pytest: command not found") },
	func(s *session, n int) { s.bash([]string{"pytest", "uv run pytest"}[n%2], "=== 3 passed in 0.1s ===") },
	func(s *session, n int) { s.todos(fmt.Sprint("Task ", n), fmt.Sprint("x Task ", (n+1)%3)) },
	func(s *session, _ int) { s.bash("carryover search parts", "nothing") },
	func(s *session, n int) {
		s.record(fields{"type": "system", "subtype": "away_summary", "content": fmt.Sprint("Recap ", n)})
	},
	func(s *session, _ int) { s.lines = append(s.lines, "{damaged\n") },
}

func TestAnySplitOfATranscriptGivesTheSameMemories(t *testing.T) {
	m := newMachine(t)
	run := 0
	fewCases(t, func(r *rapid.T) {
		s := m.session("s1")
		for range rapid.IntRange(5, 30).Draw(r, "length") {
			moves[rapid.IntRange(0, len(moves)-1).Draw(r, "move")](s, rapid.IntRange(0, 2).Draw(r, "n"))
		}
		text := s.text()
		learn := func(cuts ...int) []string {
			run++
			fresh := m.with("CARRYOVER_HOME=" + filepath.Join(m.root, fmt.Sprint("data", run)))
			for _, cut := range append(cuts, len(text)) {
				putFile(t, s.path, text[:cut])
				fresh.try("", "compress", s.path)
			}
			return slices.Sorted(strings.Lines(fresh.run("export")))
		}
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(text)), 2, 5).Draw(r, "cuts")
		slices.Sort(cuts)
		if whole, split := learn(), learn(cuts...); !slices.Equal(whole, split) {
			r.Fatalf("read whole:\n%s\nread in parts:\n%s", strings.Join(whole, ""), strings.Join(split, ""))
		}
	})
}

func TestATranscriptThatWasReplacedIsReadFromTheTop(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("s1").prompt("Find the leak").reply("It is in the pool.").stop()
	other := m.session("s2").prompt("Find the other leak, the big one").reply("It is in the cache.")
	other.path = m.session("s1").path
	other.stop()
	wantTexts(t, m.list("--kind", "episode"), "Find the leak\n→ It is in the pool.", "Find the other leak, the big one\n→ It is in the cache.")
}

func TestTheDemo(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("../../scripts/demo.sh", binary).CombinedOutput()
	must(t, err)
	wantText(t, "the demo", string(out), "money is always kept in integer cents", "Verified commands:", "- `uv run pytest`")
	wantNone(t, "the demo", string(out), "`uv run mypy .`")
}

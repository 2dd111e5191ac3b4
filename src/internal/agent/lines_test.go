package agent_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"carryover/src/internal/agent"
)

// readLines writes a file, and reads the lines in braces from a position to its end.
func readLines(t *testing.T, content string, from agent.Position) (records []string, end agent.Position, tally agent.Tally) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	lines, err := agent.OpenLines(path, from, 16)
	if err != nil {
		t.Fatal(err)
	}
	defer lines.Close()
	decode := func(line []byte) bool {
		whole := line[0] == '{' && line[len(line)-1] == '}'
		if whole {
			records = append(records, string(line))
		}
		return whole
	}
	for err == nil {
		_, err = lines.Read(decode)
	}
	return records, lines.Position(), lines.Tally()
}

func TestLinesSkipDamageAndLeaveAHalfWrittenLineForLater(t *testing.T) {
	const start = agent.ByteOrderMark + "{one}\r\n\ndamage\n{two, longer than the buffer}\n{thr"
	records, end, tally := readLines(t, start, agent.Position{})
	if !slices.Equal(records, []string{"{one}", "{two, longer than the buffer}"}) || tally.Damaged != 1 {
		t.Fatalf("read %q with %+v", records, tally)
	}
	end.Resume = end.End
	records, _, _ = readLines(t, start+"ee}\n", end)
	if !slices.Equal(records, []string{"{three}"}) {
		t.Errorf("after the file grew, read %q", records)
	}
}

func TestAReplacedFileIsReadFromTheTop(t *testing.T) {
	_, end, _ := readLines(t, "{one}\n", agent.Position{})
	end.Resume = end.End
	records, _, _ := readLines(t, "{uno}\n{due}\n", end)
	if len(records) != 2 {
		t.Errorf("read %q", records)
	}
}

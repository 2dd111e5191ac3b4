package agent_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/agent"
)

// replies is a client each of whose records is a reply.
type replies struct{ agent.Adapter }

func (replies) Read(t *agent.Transcript, yield func([]agent.Event) bool) error {
	for line, record := range agent.Records[struct{ Text string }](t) {
		if !yield([]agent.Event{{Kind: agent.Reply, Text: record.Text, Offset: line.Offset}}) {
			break
		}
	}
	return t.Err
}

// readReplies writes a file, and reads it from a position to its end, or to the reply "stop".
func readReplies(t *testing.T, content string, from agent.Position) (texts []string, end agent.Position, tally agent.Tally) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	transcript, err := agent.Open(path, from)
	if err != nil {
		t.Fatal(err)
	}
	defer transcript.Close()
	for e := range transcript.Events(replies{}) {
		texts = append(texts, e.Text)
		if e.Text == "stop" {
			break
		}
	}
	return texts, transcript.Position(), transcript.Tally
}

func reply(text string) string { return `{"text":"` + text + `"}` }

func TestRecordsSkipDamageAndLeaveAHalfWrittenLineForLater(t *testing.T) {
	long := strings.Repeat("longer than the buffer ", 10_000)
	start := agent.ByteOrderMark + reply("one") + "\r\n\ndamage\n" + reply(long) + "\n" + `{"text":"thr`
	texts, end, tally := readReplies(t, start, agent.Position{})
	if !slices.Equal(texts, []string{"one", long}) || tally.Damaged != 1 {
		t.Fatalf("read %.20q with %+v", texts, tally)
	}
	end.Resume = end.End
	texts, _, _ = readReplies(t, start+`ee"}`+"\n", end)
	if !slices.Equal(texts, []string{"three"}) {
		t.Errorf("after the file grew, read %.20q", texts)
	}
}

func TestAReplacedFileIsReadFromTheTop(t *testing.T) {
	_, end, _ := readReplies(t, reply("one")+"\n", agent.Position{})
	end.Resume = end.End
	texts, _, _ := readReplies(t, reply("uno")+"\n"+reply("due")+"\n", end)
	if len(texts) != 2 {
		t.Errorf("read %q", texts)
	}
}

func TestAReadingThatIsCutShortEndsBeforeTheRecordInHand(t *testing.T) {
	first := reply("one") + "\n"
	_, end, _ := readReplies(t, first+reply("stop")+"\n", agent.Position{})
	if end.End != int64(len(first)) {
		t.Errorf("it ends at %d", end.End)
	}
}

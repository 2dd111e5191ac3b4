package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"carryover/src/internal/agent"
)

// FuzzReader holds the reader to its promises on any bytes: it never fails, it
// passes every whole line, and a reader that resumes at a prompt sees what one
// that reads on does.
func FuzzReader(f *testing.F) {
	const turn = `{"type":"user","uuid":"u1","cwd":"/shop","timestamp":"2026-03-14T09:30:00Z","message":{"content":"Fix the total <system-reminder>x</system-reminder>"}}
{"type":"assistant","uuid":"u2","message":{"content":[{"type":"text","text":"On it"},{"type":"tool_use","id":"c1","name":"Bash","input":{"command":"go test"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"ok"}]}]},"toolUseResult":{"stdout":"ok"}}
`
	for _, seed := range []string{
		turn + turn, turn[:200], "\xef\xbb\xbf" + turn, "\r\n\x00\n[]\n{}\nnull\n{\"type\":\n",
		`{"type":"user","uuid":"u","message":{"content":[null,7,{"type":"text","text":"\ud800 \u0000"}]},"toolUseResult":"Error"}`,
		`{"type":"attachment","uuid":"u","attachment":{"type":"queued_command","prompt":[{"type":"text","text":"<command-name>/x</command-name>"}]}}` + "\n",
		`{"type":"system","uuid":"u","subtype":"away_summary","content":"Done (disable recaps"}` + "\n",
	} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "session.jsonl")
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		all, end := readFrom(t, path, agent.Position{})
		if end.End < int64(bytes.LastIndexByte(content, '\n')+1) || end.End > int64(len(content)) {
			t.Fatalf("it stopped at %d of %d bytes", end.End, len(content))
		}
		for i, e := range all {
			if e.Kind != agent.Prompt {
				continue
			}
			end.Resume = e.Offset
			rest, _ := readFrom(t, path, end)
			if !slices.EqualFunc(rest, all[i:], func(a, b agent.Event) bool { return a.Kind == b.Kind && a.Text == b.Text && a.Offset == b.Offset }) {
				t.Fatalf("from byte %d it reads %+v, and from the top %+v", e.Offset, rest, all[i:])
			}
		}
	})
}

func readFrom(t *testing.T, path string, from agent.Position) (all []agent.Event, end agent.Position) {
	t.Helper()
	transcript, err := agent.Open(path, from)
	if err != nil {
		t.Fatal(err)
	}
	defer transcript.Close()
	for e := range transcript.Events(Code{}) {
		if !e.Aside {
			all = append(all, e)
		}
	}
	if transcript.Err != nil {
		t.Fatal(transcript.Err)
	}
	return all, transcript.Position()
}

package sample

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// The command that every sample project runs, and what it prints when it passes.
const (
	TestCommand = "go test ./..."
	TestOutput  = "ok  \tshop/internal/cart\t0.012s\nok  \tshop/internal/order\t0.231s"
)

type object = map[string]any

// Session writes a transcript in the client's format, a turn at a time.
type Session struct {
	ID string

	s      *Source
	dir    string
	at     time.Time
	parent string
	// code is cut into tool output: making each anew would take longer than importing it.
	code string
	out  bytes.Buffer
}

// Session starts a session in the folder dir.
func (s *Source) Session(dir string, start time.Time) *Session {
	var code strings.Builder
	for line := 1; code.Len() < 64<<10; line++ {
		fmt.Fprintf(&code, "%d\t\tif %s, err := %s.Load(ctx, %q); err != nil { // %s\n", line, s.Word(), s.Word(), s.Word(), s.Phrase(4))
	}
	return &Session{ID: s.uuid(), s: s, dir: dir, at: start, code: code.String()}
}

// Turn is a prompt, so many tool calls and a reply, as whole lines. Real turns average nine calls.
func (t *Session) Turn(calls int) []byte {
	prompt := t.s.Prompt()
	if t.s.IntN(8) == 0 {
		prompt = "Remember: the " + t.s.Phrase(12) + "."
	}
	return t.Exchange(prompt, calls, "The "+t.s.Phrase(t.s.between(20, 150))+".")
}

// Exchange is a Turn with the given words.
func (t *Session) Exchange(prompt string, calls int, reply string) []byte {
	t.out = bytes.Buffer{}
	t.record("user", object{"role": "user", "content": prompt}, nil)
	for range calls {
		t.call()
	}
	t.assistant(object{"type": "text", "text": reply})
	return t.out.Bytes()
}

func (t *Session) call() {
	s := t.s
	file := path.Join(t.dir, s.File())
	roll := s.IntN(100)
	switch {
	case roll < 35:
		content := t.cut(12_000)
		t.tool("Read", object{"file_path": file}, content, object{"type": "text", "file": object{"filePath": file, "content": content}})
	case roll < 58:
		before, after := t.cut(600), t.cut(900)
		t.tool("Edit", object{"file_path": file, "old_string": before, "new_string": after}, "The file "+file+" has been updated.",
			object{"filePath": file, "oldString": before, "newString": after, "originalFile": t.cut(16_000)})
	case roll < 88:
		t.bash(fmt.Sprintf("grep -rn %q internal | head -40", s.Word()), t.cut(3_000))
	case roll < 94:
		t.bash(s.pick(TestCommand, TestCommand+" 2>&1 | tail -20", "go test ./internal/"+s.Word()), TestOutput)
	case roll < 98:
		t.bash(TestCommand+" 2>&1 | tail -20", fmt.Sprintf("--- FAIL: Test_%s (0.00s)\n    cart_test.go:%d: "+
			"%s\nFAIL\nFAIL\tshop/internal/cart\t0.014s", s.Word(), s.IntN(400), s.Phrase(6)))
	default:
		subject := s.pick(s.verbs...) + " " + s.Phrase(6)
		t.bash(fmt.Sprintf("git commit -am %q", subject),
			fmt.Sprintf("[main %07x] %s\n 2 files changed, 14 insertions(+)", s.IntN(1<<28), subject))
	}
}

func (t *Session) cut(most int) string {
	length := t.s.between(most/20, most)
	from := t.s.IntN(len(t.code) - length)
	return t.code[from : from+length]
}

func (t *Session) bash(command, output string) {
	t.tool("Bash", object{"command": command, "description": t.s.Phrase(4)}, output,
		object{"stdout": output, "stderr": "", "interrupted": false})
}

func (t *Session) tool(name string, input object, output string, result object) {
	id := fmt.Sprintf("toolu_%016x", t.s.Uint64())
	if t.s.IntN(3) == 0 {
		t.assistant(object{"type": "text", "text": "Now the " + t.s.Phrase(15) + "."})
	}
	t.assistant(object{"type": "tool_use", "id": id, "name": name, "input": input})
	t.record("user", object{"role": "user",
		"content": []object{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": false}}}, result)
}

func (t *Session) assistant(block object) {
	t.record("assistant", object{
		"id": fmt.Sprintf("msg_%016x", t.s.Uint64()), "type": "message", "role": "assistant", "model": "sample",
		"content": []object{block}, "stop_reason": nil,
		"usage": object{
			"input_tokens": t.s.IntN(100), "output_tokens": t.s.IntN(900), "cache_read_input_tokens": t.s.IntN(150_000),
			"service_tier":   "standard",
			"cache_creation": object{"ephemeral_5m_input_tokens": t.s.IntN(4000), "ephemeral_1h_input_tokens": 0},
		},
	}, nil)
}

func (t *Session) record(kind string, message, result object) {
	t.at = t.at.Add(time.Duration(t.s.between(200, 4000)) * time.Millisecond)
	id := t.s.uuid()
	record := object{
		"type": kind, "message": message, "uuid": id, "parentUuid": t.parent, "sessionId": t.ID, "cwd": t.dir, "gitBranch": "main",
		"isSidechain": false, "userType": "external", "version": "2.1.328", "timestamp": t.at.UTC().Format("2006-01-02T15:04:05.000Z"),
	}
	t.parent = id
	if result != nil {
		record["toolUseResult"] = result
	}
	encoder := json.NewEncoder(&t.out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(record) // strings and numbers, into memory
}

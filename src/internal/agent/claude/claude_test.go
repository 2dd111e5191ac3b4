package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

func TestATranscriptBecomesNeutralEvents(t *testing.T) {
	const transcript = `{"type":"user","uuid":"u1","cwd":"/shop","message":{"content":"Fix the total"}}
{"type":"assistant","uuid":"u2","message":{"content":[{"type":"tool_use","id":"c1","name":"Edit","input":{"file_path":"cart.go"}}]}}
{"type":"user","uuid":"u3","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"updated"}]}}
{"type":"assistant","uuid":"u4","message":{"content":[{"type":"tool_use","id":"c2","name":"PowerShell","input":{"command":"go test"}}]}}
{"type":"user","uuid":"u5","message":{"content":[{"type":"tool_result","tool_use_id":"c2","content":"ok"}]}}
{"type":"assistant","uuid":"u6","message":{"content":[{"type":"text","text":"It rounds now."}]}}
`
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(transcript), 0o600); err != nil {
		t.Fatal(err)
	}
	events, _ := readFrom(t, path, agent.Position{})
	var kinds []agent.Kind
	var texts []string
	for _, e := range events {
		kinds = append(kinds, e.Kind)
		if e.Call != nil {
			e.Text = e.Call.File + e.Call.Command
		}
		texts = append(texts, e.Text)
	}
	if !slices.Equal(kinds, []agent.Kind{agent.Prompt, agent.FileEdit, agent.Command, agent.Reply}) ||
		!slices.Equal(texts, []string{"Fix the total", "cart.go", "go test", "It rounds now."}) {
		t.Errorf("the events are %v with %q", kinds, texts)
	}
}

func TestTypedKeepsOnlyAPersonsWords(t *testing.T) {
	for _, c := range []struct{ message, typed, pasted string }{
		{"Fix it <system-reminder>Never stop.</system-reminder>", "Fix it", ""},
		{`Why? <pasted_content id="ae22">Never run this.</pasted_content id="ae22">`, "Why?", "Never run this."},
		{"<task-notification>done</task-notification>\nFull transcript available at: /tmp/a.output", "", ""},
		{"<command-name>/review</command-name><command-args>cart</command-args>", "/review cart", ""},
		{"[Request interrupted by user]", "", ""},
		{"What does <system-reminder> mean?", "What does <system-reminder> mean?", ""},
	} {
		typed, pasted := Typed(c.message)
		if typed != c.typed || pasted != c.pasted {
			t.Errorf("%q gives %q and the paste %q", c.message, typed, pasted)
		}
	}
}

func TestAHookIsAskedAndAnswered(t *testing.T) {
	env := config.Env{Getenv: func(string) string { return "" }}
	var payload agent.Payload
	whole := agent.Decode([]byte(`{"session_id":"s1","tool_name":"Bash","tool_input":{"command":"make"},"error":"Exit code 2"}`), &payload)
	request := Code{}.Request(env, agent.AfterFailure, payload)
	if !whole || request.Call.Asked != agent.Command || request.Call.Command != "make" || !request.Call.Failed {
		t.Errorf("the request is %+v", request)
	}
	var out strings.Builder
	err := agent.Response{Context: "Try gmake."}.Write(&out, Code{}.HookEvents().Of(agent.AfterFailure))
	want := fmt.Sprintln(`{"hookSpecificOutput":{"hookEventName":"PostToolUseFailure","additionalContext":"Try gmake."}}`)
	if err != nil || out.String() != want {
		t.Errorf("the answer is %s (%v)", out.String(), err)
	}
}

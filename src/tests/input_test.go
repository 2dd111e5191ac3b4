package tests

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestAFileOfWhichNothingIsUnderstoodIsRefused(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for name, content := range map[string]string{
		"empty.jsonl":   "",
		"prose.txt":     "Dear diary",
		"list.json":     `[{"role":"user","content":"hello"}]`,
		"claude.jsonl":  `{"type":"speech","uuid":"1","cwd":"/shop","said":"hello"}` + "\n",
		"codex.jsonl":   `{"type":"session_meta","payload":{"id":"1"}}` + "\n" + `{"type":"speech","said":"hello"}` + "\n",
		"gemini.json":   `{"sessionId":"1","projectHash":"a","messages":[{"type":"speech","said":"hello"}]}`,
		"opencode.json": `{"info":{"id":"1","title":"Hello"},"messages":[{"said":"hello"}]}`,
		"copilot.jsonl": `{"type":"session.start"}` + "\n" + `{"type":"speech","said":"hello"}` + "\n",
	} {
		path := filepath.Join(m.root, "given", name)
		putFile(t, path, content)
		o := m.try("", "import", path)
		wantText(t, "the refusal", o.stderr, name)
		if o.code != 1 || o.stdout != "" {
			t.Errorf("%s gives %+v", name, o)
		}
	}
}

func TestTimestampsAreReadOrNamed(t *testing.T) {
	t.Parallel()
	for client, form := range map[string]string{
		"claude": `{"type":"user","uuid":"1","timestamp":%s,"message":{"content":[{"type":"text","text":"remember: use tabs"}]}}`,
		"codex":  `{"type":"event_msg","timestamp":%s,"payload":{"type":"user_message","message":"remember: use tabs"}}`,
		"gemini": `{"sessionId":"1","projectHash":"a","messages":[{"id":"1","type":"user","timestamp":%s,"content":"remember: use tabs"}]}`,
		"copilot": `{"type":"session.start"}` + "\n" +
			`{"type":"user.message","timestamp":%s,"data":{"content":"remember: use tabs"}}`,
		"opencode": `{"info":{"id":"1"},"messages":[{"type":"user","time":{"created":%s},"text":"remember: use tabs"}]}`,
	} {
		m := newMachine(t)
		putFile(t, filepath.Join(m.project, "epoch.jsonl"), fmt.Sprintf(form, "1714566600")+"\n")
		m.run("import", "epoch.jsonl")
		wantText(t, client+"'s memory", m.run("export"), "2024-05-01T12:30:00")
		putFile(t, filepath.Join(m.project, "odd.jsonl"), fmt.Sprintf(form, `"01/05/2024"`)+"\n")
		wantText(t, client+"'s warning", m.try("", "import", "odd.jsonl").stderr, "odd.jsonl", `"01/05/2024"`)
	}
}

//go:build unix

package tests

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/internal/memory"
	"carryover/src/internal/search"
)

// huge is past every limit, and past the memory that a capped process may have.
const huge = 1 << 30

// capped runs carryover with 400 MB of memory and 10 seconds of processor time,
// past which the system ends it.
func (m *machine) capped(stdin io.Reader, args ...string) outcome {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("/bin/sh", append([]string{"-c", `ulimit -d 400000 && ulimit -t 10 && exec "$@"`, "sh", binary}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = m.project, append(m.env, "GOMAXPROCS=2"), stdin, &stdout, &stderr
	_ = cmd.Run() // the exit code says it
	return outcome{stdout.String(), memory.Clip(stderr.String(), 1000), cmd.ProcessState.ExitCode()}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func endlessAfter(start string, b byte) io.Reader {
	return io.MultiReader(strings.NewReader(start), endless(b))
}

// hugeFile has a hole between its two ends, so it takes no room.
func (m *machine) hugeFile(name, head, tail string) string {
	m.t.Helper()
	path := filepath.Join(m.root, name)
	putFile(m.t, path, head)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(m.t, err)
	_, err = file.WriteAt([]byte(tail), huge)
	must(m.t, err)
	must(m.t, file.Close())
	return path
}

func TestInputPastALimitIsRefused(t *testing.T) {
	m := ruleMachine(t)
	s := m.session("s1")
	before := s.prompt("Fix the rounding in the invoice").reply("It now rounds half to even.").text()
	after := strings.TrimPrefix(s.prompt("Fix the currency of the refund").reply("It now follows the order.").text(), before)
	putFile(t, filepath.Join(m.root, "vault", "Small.md"), "A small note about invoices.\n")
	vault := filepath.Dir(m.hugeFile("vault/Huge.md", "# Huge\n", "end\n"))
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save","arguments":{"text":"`
	for _, c := range []struct {
		name  string
		stdin io.Reader
		args  []string
		code  int
		says  string
	}{
		{"memory text", endless('a'), []string{"remember", "-"}, 1, "longer than 20000 characters"},
		{"query", nil, []string{"search", strings.Repeat("a", search.MaxQuery+1)}, 2, "longer than 10000 characters"},
		{"transcript line", nil, []string{"import", m.hugeFile("long.jsonl", before+`{"type":"user","x":"`, "\"}\n"+after)}, 0, "skipped 1 line over 64 MB"},
		{"export line", nil, []string{"import", m.hugeFile("export.jsonl", `{"kind":"fact","text":"`, "\"}\n")}, 1, "line 1: it is longer than"},
		{"note", nil, []string{"graph", "build", "--vault", vault}, 0, "Huge.md"},
		{"graph file", nil, []string{"graph", "query", "invoice", "--graph", m.hugeFile("graph.json", `{"nodes":[`, "]}")}, 1, "the limit is"},
		{"MCP message", endlessAfter(call, 'a'), []string{"mcp"}, 1, "maximum line length"},
	} {
		if o := m.capped(c.stdin, c.args...); o.code != c.code || !strings.Contains(o.stdout+o.stderr, c.says) {
			t.Errorf("%s: %+v", c.name, o)
		}
	}
	m.wantKept("episode", "invoice", "refund")
	m.remember(strings.Repeat("é", memory.MaxText))
	m.search(strings.Repeat("é", search.MaxQuery))
}

func TestPayloadPastTheLimitIsIgnored(t *testing.T) {
	m := ruleMachine(t)
	for _, filler := range []byte("a}") {
		m.checked("user-prompt-submit", m.capped(endlessAfter(`{"prompt":"`, filler), "hook", "user-prompt-submit"))
	}
	wantText(t, "the log", m.run("logs"), "larger than 16 MB")
}

// A stack overflow cannot be recovered from, and exits with 2, which the client takes for a veto.
func TestDeepNestingCrashesNothing(t *testing.T) {
	m := ruleMachine(t)
	deep := strings.Repeat("[", 4<<20) + strings.Repeat("]", 4<<20)
	for _, field := range []string{"unknown", "tool_response", "tool_input"} {
		m.checked("post-tool-use", m.capped(strings.NewReader(`{"`+field+`":`+deep+`}`), "hook", "post-tool-use"))
	}
	s := m.session("s1").prompt("Fix the rounding in the invoice")
	s.lines = append(s.lines, `{"type":"user","message":{"content":[{"type":"tool_result","content":`+deep+`}]},"toolUseResult":`+deep+"}\n")
	if o := m.capped(nil, "import", s.reply("It now rounds half to even.").save()); o.code != 0 {
		t.Errorf("%+v", o)
	}
	m.wantKept("episode", "half to even")
}

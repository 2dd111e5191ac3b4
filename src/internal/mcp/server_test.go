package mcp

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/project/config"
)

func TestTheServerAnswersEveryLine(t *testing.T) {
	env := config.Env{
		Getenv: func(string) string { return "" }, Environ: func() []string { return nil }, Now: time.Now, Home: t.TempDir(), Dir: t.TempDir(),
	}
	in, client := io.Pipe()
	fromServer, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), env, "", false, in, out) }()
	answers := bufio.NewReader(fromServer)

	const call = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":`
	for _, exchange := range []struct{ line, want string }{
		{"hello", "-32700"},
		{"\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}` + " \r", `"carryover"`},
		{"\n" + `{"jsonrpc":"2.0","id":`, "-32700"},
		{"\xff\xfe", "-32700"},
		{strings.Repeat("x", 1<<20), "-32700"},
		{"42", "-32600"},
		{"null", "-32600"},
		{"[]", "-32600"},
		{`{"id":3}`, "-32600"},
		{`[{"jsonrpc":"2.0","id":4,"method":"ping"}]`, `"id":4`},
		{call + `{"name":"save","arguments":{"text":"Prices are kept in cents"}}}`, `"result"`},
		{strings.Replace(call, ":2,", ":5,", 1) + `{"name":"search","arguments":{"query":"price"}}}`, "kept in cents"},
	} {
		if _, err := io.WriteString(client, exchange.line+"\n"); err != nil {
			t.Fatal(err)
		}
		if got, err := answers.ReadString('\n'); err != nil || !strings.Contains(got, exchange.want) {
			t.Errorf("%.60q was answered with %q, %v", exchange.line, got, err)
		}
	}
	_ = client.Close()
	if err := <-ended; err != nil {
		t.Errorf("at the end of its input: %v", err)
	}
}

//go:build e2e

package model_test

import (
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/model"
	"carryover/src/internal/project/textfile"
	"carryover/src/tests/claudetest"
)

// realClient is the pinned client for a user who has every way to be billed,
// a hook, an MCP server and a CLAUDE.md. The last three leave traces if used.
func realClient(t *testing.T) (*claudetest.Client, variables) {
	c := claudetest.New(t)
	quoted, _ := json.Marshal(filepath.Join(c.Home, "trace"))
	hook, _ := json.Marshal("touch " + string(quoted))
	hooks := `[{"hooks":[{"type":"command","command":` + string(hook) + `}]}]`
	for name, text := range map[string]string{
		"settings.json": `{"env":{"ANTHROPIC_API_KEY":"from-settings"},"apiKeyHelper":"echo from-helper",
			"hooks":{"SessionStart":` + hooks + `,"UserPromptSubmit":` + hooks + `,"Stop":` + hooks + `}}`,
		".claude.json": `{"mcpServers":{"theirs":{"command":"touch","args":[` + string(quoted) + `]}}}`,
		"CLAUDE.md":    "words from a file",
	} {
		if err := textfile.Write(filepath.Join(c.ConfigDir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return c, variablesOf(c)
}

func variablesOf(c *claudetest.Client) variables {
	vars := variables{"CARRYOVER_SUMMARIZER_CLI_COMMAND": c.Path}
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		vars[name] = value
	}
	return vars
}

func TestRealClientRunsBare(t *testing.T) {
	c, vars := realClient(t)
	env, s := world(t, vars, allowLogin, variables{"CLAUDE_CODE_OAUTH_TOKEN": "login"})
	provider, err := model.Choose(t.Context(), env, s)
	if err != nil {
		t.Fatal(err)
	}
	c.API.Script(claudetest.Say(`{"a":1}`))
	q := question
	q.Prompt = strings.Repeat("A long digest. ", 8000) + `See @"` + filepath.Join(c.ConfigDir, "CLAUDE.md") + `"`
	reply, err := provider.Ask(t.Context(), q)
	requests := c.API.Requests()
	if err != nil || string(reply.JSON) != `{"a":1}` || reply.InputTokens == 0 || len(requests) != 1 {
		t.Fatalf("%+v, %v after %d requests", reply, err, len(requests))
	}
	sent := requests[0]
	wantAll(t, sent.Body, `"format":{"type":"json_schema"`, q.System+`\n`, "sonnet", `"effort":"medium"`)
	wantAll(t, sent.Text(), q.Prompt)
	if len(sent.Tools) > 0 || strings.Contains(sent.Body, "words from a file") {
		t.Errorf("the request has tools or a file:\n%s", sent.Body)
	}
	if sent.Header.Get("X-Api-Key") != "" || sent.Header.Get("Authorization") != "Bearer login" {
		t.Errorf("paid with %v", sent.Header)
	}
	err = filepath.WalkDir(c.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "trace" || filepath.Ext(path) == ".jsonl" || filepath.Base(filepath.Dir(path)) == "projects") {
			t.Errorf("the call left %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	c.Prompt("hello", nil)
	if _, err := os.Stat(filepath.Join(c.Home, "trace")); err != nil {
		t.Errorf("an ordinary session left no trace either, so this test shows nothing: %v", err)
	}
}

func TestRealClientKeepsHaikuFromThinking(t *testing.T) {
	c := claudetest.New(t)
	c.SignIn("pro")
	c.API.Script(claudetest.Say("{}"))
	if _, err := ask(t, variablesOf(c), variables{"CARRYOVER_SUMMARIZER_MODEL": "haiku"}); err != nil {
		t.Fatal(err)
	}
	sent := c.API.Requests()[0]
	wantAll(t, sent.Body, "haiku", `"thinking":{"type":"disabled"}`)
	if strings.Contains(sent.Body, "clear_thinking") {
		t.Error("the API refuses clear_thinking when thinking is off")
	}
}

func TestRealClientSpendsAKeyOnlyWhenTold(t *testing.T) {
	c, vars := realClient(t)
	if _, err := ask(t, vars); err == nil || !strings.Contains(err.Error(), "not signed in") || len(c.API.Requests()) > 0 {
		t.Fatalf("without the setting: %v", err)
	}
	c.API.Script(claudetest.Say("{}"))
	if _, err := ask(t, vars, variables{"CARRYOVER_SUMMARIZER_API_KEY_ENV": "MINE", "MINE": "allowed"}); err != nil {
		t.Fatal(err)
	}
	if key := c.API.Requests()[0].Header.Get("X-Api-Key"); key != "allowed" {
		t.Errorf("paid with %q", key)
	}
}

// realOllama starts the pinned server, which has no model, on a port of its own.
func realOllama(t *testing.T) string {
	program := os.Getenv("CARRYOVER_TEST_OLLAMA")
	if program == "" {
		t.Skip("CARRYOVER_TEST_OLLAMA is not set; `. .ci/tools` installs the server and sets it")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	server := exec.CommandContext(t.Context(), program, "serve")
	server.Env = []string{"HOME=" + t.TempDir(), "OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1"}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it is killed, which is an error
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return address
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("ollama did not start")
	return ""
}

func TestRealOllamaWithoutTheModel(t *testing.T) {
	vars := variables{"CARRYOVER_OLLAMA_URL": realOllama(t), "CARRYOVER_SUMMARIZER": "ollama", "CARRYOVER_EMBEDDINGS_PROVIDER": "ollama"}
	if _, err := ask(t, vars, variables{"CARRYOVER_OLLAMA_KEEP_ALIVE": "-1"}); err == nil || !strings.Contains(err.Error(), "run `ollama pull qwen2.5-coder:7b`") {
		t.Errorf("chat: %v", err)
	}
	embedder, err := model.ChooseEmbedder(world(t, vars))
	if err == nil {
		_, err = embedder.Embed(t.Context(), []string{"text"})
	}
	if err == nil || !strings.Contains(err.Error(), "run `ollama pull nomic-embed-text`") {
		t.Errorf("embed: %v", err)
	}
}

func TestARealClientThatDefaultsToBareIsNoticed(t *testing.T) {
	c, vars := realClient(t)
	wrapper := filepath.Join(t.TempDir(), "claude")
	script := "#!/bin/sh\n[ \"$1\" != --print ] || set -- --bare \"$@\"\nexec '" + c.Path + "' \"$@\"\n"
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := ask(t, vars, allowLogin, variables{"CLAUDE_CODE_OAUTH_TOKEN": "login", "CARRYOVER_SUMMARIZER_CLI_COMMAND": wrapper})
	if err == nil {
		t.Fatal("a bare client used the login")
	}
	wantAll(t, err.Error(), "--bare", "/carryover:learn", "summarizer.api_key_env")
	if failure := model.Explain(err); failure.Rejected() || failure.Retry {
		t.Errorf("the session would be given up, or the user not told: %+v", failure)
	}
}

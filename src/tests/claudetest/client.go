package claudetest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/goccy/go-json"
)

// Client is the pinned Claude Code with a home of its own and a mock model.
type Client struct {
	API       *API
	Path      string   // the program
	Home      string   // HOME
	ConfigDir string   // CLAUDE_CONFIG_DIR
	Dir       string   // where it runs: an empty folder at first
	Env       []string // its whole environment; a later entry wins

	t testing.TB
}

// New skips the test unless CARRYOVER_TEST_CLAUDE names the client. PATH is
// never searched: a client found there could be signed in to a real account.
func New(t testing.TB) *Client {
	t.Helper()
	path := os.Getenv("CARRYOVER_TEST_CLAUDE")
	if path == "" {
		t.Skip("CARRYOVER_TEST_CLAUDE is not set; `. .ci/tools` installs the client and sets it")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	c := &Client{API: NewAPI(t), Path: path, Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "project"), t: t}
	c.ConfigDir = filepath.Join(c.Home, "claude config")
	temp := filepath.Join(root, "tmp")
	for _, dir := range []string{c.ConfigDir, c.Dir, temp} {
		c.must(os.MkdirAll(dir, 0o700))
	}
	c.Env = []string{
		"PATH=/usr/bin:/bin",
		"SHELL=/bin/bash",
		"HOME=" + c.Home,
		"TMPDIR=" + temp,
		"CLAUDE_CONFIG_DIR=" + c.ConfigDir,
		"ANTHROPIC_BASE_URL=" + c.API.URL,
		"ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
	return c
}

// Run runs the client and returns its standard output. A failure ends the test.
func (c *Client) Run(args ...string) string {
	c.t.Helper()
	return c.run(nil, args...)
}

func (c *Client) run(stdin []byte, args ...string) string {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, &stdout, &stderr
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Run(); err != nil {
		c.t.Fatalf("claude %q: %v\n%s%s", args, err, &stdout, &stderr)
	}
	return stdout.String()
}

// Prompt runs a session of one turn, in which the model gives the replies, and
// returns the requests that the client made. flags go to the client.
func (c *Client) Prompt(prompt string, replies []Reply, flags ...string) []Request {
	c.t.Helper()
	c.API.Script(replies...)
	c.Run(append([]string{"--print", prompt}, flags...)...)
	return c.API.Requests()
}

// Type is Prompt for a person's words, which it passes on as an editor's extension does.
func (c *Client) Type(prompt string, replies []Reply, flags ...string) []Request {
	c.t.Helper()
	c.API.Script(replies...)
	message := Input{"type": "user", "origin": Input{"kind": "human"}, "message": Input{"role": "user", "content": prompt}}
	line, _ := json.Marshal(message) // texts always encode
	streaming := []string{"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"}
	c.run(append(line, '\n'), append(streaming, flags...)...)
	return c.API.Requests()
}

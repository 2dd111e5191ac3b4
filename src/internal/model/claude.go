package model

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/config"
	"carryover/src/internal/memory"
)

// noSettings keeps out the user's hooks, plugins, env block and apiKeyHelper.
const noSettings = "--setting-sources="

// claude runs the Claude Code client once per question, under the user's login.
type claude struct {
	service
	program string
	environ []string
}

func newClaude(env config.Env, s config.Summarizer) (*claude, error) {
	c := &claude{service: summarizerService(s), program: findClient(env, s.CLICommand)}
	c.model = cmp.Or(c.model, "haiku")
	if c.program == "" {
		return nil, &Error{
			Cause: fmt.Sprintf("the Claude Code client %q was not found", s.CLICommand),
			Next:  "set summarizer.cli_command to its path",
		}
	}
	var err error
	c.environ, err = clientEnviron(env, c.service, s.Provider == "auto")
	return c, err
}

// findClient never looks in a relative folder, which a repository could fill.
func findClient(env config.Env, command string) string {
	folders := filepath.SplitList(env.Getenv("PATH"))
	if filepath.Base(command) != command {
		env.Dir = env.Home
		folder, name := filepath.Split(env.Abs(command))
		folders, command = []string{folder}, name
	} else if env.Home != "" {
		// The installers' folders, which a desktop application's PATH lacks.
		folders = append(folders, filepath.Join(env.Home, ".local", "bin"), filepath.Join(env.ClaudeDir(), "local"))
	}
	for _, folder := range folders {
		path, err := exec.LookPath(filepath.Join(folder, command))
		if err == nil && filepath.IsAbs(folder) {
			return path
		}
	}
	return ""
}

func (c *claude) Name() string { return "claude/" + c.model }

// checkLogin asks the client who would pay. Clearing the environment is not
// enough, since a Console login and ~/.claude.json can hold a key too.
func (c *claude) checkLogin(ctx context.Context) error {
	var status struct {
		LoggedIn  *bool  `json:"loggedIn"`
		Method    string `json:"authMethod"`
		KeySource string `json:"apiKeySource"`
	}
	if err := c.run(ctx, "", nil, []string{noSettings, "auth", "status", "--json"}, &status); err != nil {
		return err
	}
	subscription := (status.Method == "claude.ai" || status.Method == "oauth_token") &&
		(status.KeySource == "" || status.KeySource == "/login managed key")
	switch {
	case status.LoggedIn == nil:
		return &Error{Cause: "the Claude Code client did not say whether it is signed in", Next: "run `claude update`"}
	case !*status.LoggedIn:
		return &Error{
			Cause: "the Claude Code client is not signed in",
			Next:  "run `claude auth login`, or allow an API key with summarizer.api_key_env",
		}
	case !subscription && c.keyVariable == "":
		return &Error{
			Cause: "the Claude Code client would bill an API key",
			Next:  "to allow that, name the key's variable in summarizer.api_key_env",
		}
	}
	return nil
}

// result is what `claude --print --output-format json` prints.
type result struct {
	Type       string  `json:"type"`
	IsError    bool    `json:"is_error"`
	Status     int     `json:"api_error_status"`
	StopReason string  `json:"stop_reason"`
	Text       string  `json:"result"`
	CostUSD    float64 `json:"total_cost_usd"`
	Usage      struct {
		Input      int `json:"input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		Output     int `json:"output_tokens"`
	} `json:"usage"`
}

// Ask hands the schema to the API itself. The client's --json-schema would
// offer the model a tool, and make further requests until that is called.
// A request that the API turns down costs nothing, and is made again with less in it.
func (c *claude) Ask(ctx context.Context, q Request) (Reply, error) {
	schema := `"output_config":{"format":{"type":"json_schema","schema":` + q.Schema + `}}`
	if strings.Contains(strings.ToLower(c.model), "haiku") {
		// Haiku 5.5 thinks unless the request says otherwise, which MAX_THINKING_TOKENS=0 does not make it say.
		// The second variable keeps out the client's own fields about thinking.
		body := `CLAUDE_CODE_EXTRA_BODY={"thinking":{"type":"disabled"},` + schema + `}`
		reply, err := c.print(ctx, q, body, "CLAUDE_CODE_DISABLE_THINKING=1")
		if !formRefused(err) {
			return reply, err
		}
	}
	reply, err := c.print(ctx, q, "CLAUDE_CODE_EXTRA_BODY={"+schema+"}")
	if !formRefused(err) {
		return reply, err
	}
	return c.print(ctx, q)
}

func (c *claude) print(ctx context.Context, q Request, environ ...string) (Reply, error) {
	args := []string{
		"--print", "--output-format=json", "--model=" + c.model, "--system-prompt=" + memory.OneLine(q.instructions()),
		noSettings, "--tools=", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
	}
	var r result
	err := c.run(ctx, q.Prompt, environ, args, &r)
	reply := Reply{Usage: Usage{r.Usage.Input + r.Usage.CacheWrite + r.Usage.CacheRead, r.Usage.Output, r.CostUSD}}
	switch {
	case err != nil:
	case r.StopReason == "refusal":
		err = BadAnswer("the model refused to answer")
	case r.IsError || r.Type != "result":
		err = r.failure()
	default:
		reply.JSON, err = object(r.Text)
	}
	return reply, err
}

func (r result) failure() *Error {
	failure := &Error{Cause: "the Claude Code client failed: " + memory.Clip(memory.OneLine(r.Text), 200), status: r.Status}
	switch {
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden || strings.Contains(r.Text, "/login"):
		failure.Next = "run `claude auth login`"
	case r.Status == http.StatusTooManyRequests:
		// The user's own work comes first when the plan's limit is near.
		failure.Retry, failure.After = true, 15*time.Minute
	case r.Status == 0 || transient(r.Status):
		failure.Retry = true
	default:
		failure.Next = "check summarizer.model"
	}
	return failure
}

// run starts the client in an empty folder and decodes what it prints, which
// it does in JSON even when it fails.
func (c *claude) run(ctx context.Context, input string, environ, args []string, answer any) error {
	empty, err := os.MkdirTemp("", "carryover-model-")
	if err != nil {
		return fmt.Errorf("make a folder for the Claude Code client: %w", err)
	}
	defer os.RemoveAll(empty)
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var stdout, stderr capped
	cmd := exec.CommandContext(limited, c.program, args...)
	cmd.Dir, cmd.Env = empty, slices.Concat(c.environ, environ)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	cmd.WaitDelay = time.Second
	err = runGroup(cmd)
	// A wrapper script may print lines of its own first.
	printed := stdout.kept[max(bytes.IndexByte(stdout.kept, '{'), 0):]
	switch {
	case json.Unmarshal(printed, answer) == nil:
		return nil
	case ctx.Err() != nil:
		return &Error{Cause: "the Claude Code client was stopped before it answered", Retry: true}
	case limited.Err() != nil:
		return timedOut("the Claude Code client", c.timeout)
	case err == nil:
		return &Error{Cause: "the Claude Code client printed no JSON", Next: "check summarizer.cli_command, or run `claude update`"}
	}
	said := memory.Clip(memory.OneLine(string(stderr.kept)+" "+string(stdout.kept)), 200)
	return &Error{Cause: fmt.Sprintf("the Claude Code client failed (%v): %s", err, said), Next: "run `claude doctor`"}
}

// capped keeps the start of a program's output and lets the rest go.
type capped struct{ kept []byte }

func (c *capped) Write(p []byte) (int, error) {
	c.kept = append(c.kept, p[:min(len(p), maxReplyBytes-len(c.kept))]...)
	return len(p), nil
}

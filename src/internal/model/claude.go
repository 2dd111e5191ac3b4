package model

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"carryover/src/internal/project/config"
)

// noSettings keeps out the user's hooks, plugins, env block and apiKeyHelper.
const noSettings = "--setting-sources="

// claude runs the Claude Code client once per question, under the user's login.
type claude struct {
	service
	program string
	environ []string
	// usageEnviron is added to environ when the client is asked for the plan's usage.
	usageEnviron []string
	stateFile    string
	// billLogin says that the user allows calls that their login is billed for.
	billLogin bool
	now       func() time.Time
}

func newClaude(env config.Env, s config.Summarizer) (*claude, error) {
	c := &claude{
		service:      summarizerService(s),
		program:      findClient(env, s.CLICommand),
		usageEnviron: usageEnviron(env),
		stateFile:    stateFile(env),
		billLogin:    strings.EqualFold(s.APIKeyEnv, billedLogin) || s.APIKeyEnv == tokenVariable,
		now:          env.Now,
	}
	c.model = cmp.Or(c.model, "sonnet")
	if c.billLogin {
		c.keyVariable = "" // the login pays, and every key stays out
	}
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

// Ask hands the schema to the API itself. The client's --json-schema would
// offer the model a tool, and make further requests until that is called.
// A request that the API turns down costs nothing, and is made again with less in it.
func (c *claude) Ask(ctx context.Context, q Request) (Reply, error) {
	if !c.mayBill() {
		if err := c.checkPlan(ctx); err != nil {
			return Reply{}, err
		}
	}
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
	events := &stream{now: c.now, billLogin: c.billLogin}
	printed := c.run(ctx, invocation{
		args:    append(c.printArgs(), "--system-prompt-file="+systemFile),
		environ: environ,
		system:  q.instructions(),
		input:   q.Prompt,
		watch:   events.read,
	})
	answer, err := events.answer(printed)
	if events.result.foundNoLogin() && c.keyVariable == "" && c.checkLogin(ctx) == nil {
		err = &Error{
			Cause: "the Claude Code client is signed in, but `claude -p` does not read the login, as when it runs with --bare",
			Next: "if the login has expired, run `claude auth login`; else run /carryover:learn in a session, " +
				"or allow an API key with summarizer.api_key_env",
		}
	}
	return Reply{JSON: answer, Usage: events.result.usage(), Rest: events.rest}, err
}

func (c *claude) printArgs() []string {
	return []string{
		"--print", "--output-format=stream-json", "--verbose", "--model=" + c.model,
		noSettings, "--tools=", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
	}
}

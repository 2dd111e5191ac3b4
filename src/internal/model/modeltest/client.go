package modeltest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/goccy/go-json"
)

// What `claude auth status` prints for each way of being signed in.
const (
	Subscription = `{"loggedIn":true,"authMethod":"claude.ai","apiProvider":"firstParty","subscriptionType":"max"}`
	Enterprise   = `{"loggedIn":true,"authMethod":"claude.ai","apiProvider":"firstParty","subscriptionType":"enterprise"}`
	// Token is a Console profile, or CLAUDE_CODE_OAUTH_TOKEN.
	Token      = `{"loggedIn":true,"authMethod":"oauth_token","apiProvider":"firstParty"}`
	ConsoleKey = `{"loggedIn":true,"authMethod":"api_key","apiProvider":"firstParty","apiKeySource":"/login managed key"}`
	SignedOut  = `{"loggedIn":false,"authMethod":"none","apiProvider":"firstParty"}`
)

// Client is a shell script that stands in for the Claude Code client.
type Client struct {
	Path string
	t    testing.TB
}

// NewClient writes a client that prints login when asked for its status and
// otherwise runs script, in which $here is its own folder.
func NewClient(t testing.TB, login, script string) Client {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in client is a shell script")
	}
	c := Client{Path: filepath.Join(t.TempDir(), "claude"), t: t}
	text := `#!/bin/sh
export PATH=/usr/bin:/bin
here=$(dirname "$0")
if [ "$2" = auth ]; then echo '` + login + `'; exit; fi
case "$*" in *--input-format=stream-json*) env >"$here/usage-env"; cat "$here/usage"; exit; esac
cp system-prompt.txt "$here/system"
env >"$here/env"
printf '%s\n' "$@" >"$here/args"
cat >>"$here/prompts"
` + script
	if err := os.WriteFile(c.Path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return c
}

// SetUsage gives the client an answer for when it is asked how much of the plan is used. At first it has none.
func (c Client) SetUsage(rateLimits string) {
	line := `{"type":"control_response","response":{"subtype":"success","response":{"rate_limits":` + rateLimits + "}}}\n"
	if err := os.WriteFile(filepath.Join(filepath.Dir(c.Path), "usage"), []byte(line), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// RateLimit is a script that prints a rate_limit_event with these fields.
func RateLimit(fields string) string {
	return `echo '{"type":"rate_limit_event","rate_limit_info":{` + fields + "}}'\n"
}

// Result is a script that prints text as the client prints a result.
func Result(text string, isError bool) string {
	line, _ := json.Marshal(object{ // strings and numbers always encode
		"type": "result", "is_error": isError, "result": text, "api_error_status": nil, "total_cost_usd": 0.002,
		"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	})
	return "cat <<'END'\n" + string(line) + "\nEND\n"
}

// Saw returns a file that the client wrote: env, args, system, prompts, or one of
// the script's own. It is empty if the client never got that far.
func (c Client) Saw(name string) string {
	text, err := os.ReadFile(filepath.Join(filepath.Dir(c.Path), name))
	if err != nil && !os.IsNotExist(err) {
		c.t.Fatal(err)
	}
	return string(text)
}

package model_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"carryover/src/internal/model"
	"carryover/src/internal/model/modeltest"
)

func onPath(c modeltest.Client) variables { return variables{"PATH": filepath.Dir(c.Path)} }

func TestClientRunsBareAndSpendsNoKey(t *testing.T) {
	client := modeltest.NewClient(t, modeltest.Subscription, modeltest.Result(`{"a":1}`, false))
	reply, err := ask(t, onPath(client), variables{
		"CARRYOVER_SUMMARIZER": "claude", "HTTPS_PROXY": "kept", "CLAUDE_CONFIG_DIR": "/kept",
		"ANTHROPIC_API_KEY": "dropped", "ANTHROPIC_AUTH_TOKEN": "dropped", "ANTHROPIC_CUSTOM_HEADERS": "dropped",
		"CLAUDE_CODE_USE_BEDROCK": "dropped", "CLAUDECODE": "dropped", "CLAUDE_PLUGIN_ROOT": "dropped",
	})
	if err != nil || string(reply.JSON) != `{"a":1}` || reply.CostUSD != 0.002 || reply.InputTokens != modeltest.InputTokens {
		t.Fatalf("%+v, %v", reply, err)
	}
	wantAll(t, client.Saw("env"), "CARRYOVER_INSIDE=1", "HTTPS_PROXY=kept", "CLAUDE_CONFIG_DIR=/kept", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	wantAll(t, client.Saw("args"), "--tools=\n", "--setting-sources=\n", "--strict-mcp-config", "--no-session-persistence", "--model=sonnet")
	wantAll(t, client.Saw("system"), question.System+"\n", question.Schema)
	if strings.Contains(client.Saw("env"), "dropped") || client.Saw("prompts") != question.Prompt {
		t.Errorf("the client got %q under:\n%s", client.Saw("prompts"), client.Saw("env"))
	}
}

func TestSettingAllowsOneKey(t *testing.T) {
	for name, want := range map[string]string{
		"MY_KEY":                 "ANTHROPIC_API_KEY=allowed",
		"CLAUDE_CODE_USE_VERTEX": "CLAUDE_CODE_USE_VERTEX=allowed",
		"CLAUDE_CODE_USE_MANTLE": "CLAUDE_CODE_USE_MANTLE=allowed",
	} {
		client := modeltest.NewClient(t, modeltest.ConsoleKey, modeltest.Result("{}", false))
		others := variables{"ANTHROPIC_AUTH_TOKEN": "other", "CLAUDE_CODE_USE_FOUNDRY": "other"}
		if _, err := ask(t, onPath(client), others, variables{"CARRYOVER_SUMMARIZER_API_KEY_ENV": name, name: "allowed"}); err != nil {
			t.Fatal(err)
		}
		if env := client.Saw("env"); !strings.Contains(env, want) || strings.Contains(env, "=other") {
			t.Errorf("%s gave:\n%s", name, env)
		}
	}
}

func TestAutoDoesWithoutAModel(t *testing.T) {
	for _, c := range []struct {
		login    string
		vars     variables
		says     string
		possible bool
	}{
		{modeltest.SignedOut, nil, "claude auth login", true},
		{modeltest.ConsoleKey, nil, "would bill an API key", true},
		{modeltest.Token, nil, "Console profile", true},
		{modeltest.Enterprise, nil, "Enterprise", true},
		{"{}", nil, "claude update", true},
		{modeltest.Subscription, variables{"PATH": ""}, "not found", false},
		{modeltest.Subscription, variables{"CARRYOVER_SUMMARIZER": "none"}, "is none", false},
		{modeltest.Subscription, variables{"CLAUDE_CODE_USE_BEDROCK": "1"}, "CLAUDE_CODE_USE_BEDROCK", false},
		{modeltest.Subscription, variables{"CLAUDE_CODE_USE_MANTLE": "1"}, "CLAUDE_CODE_USE_MANTLE", false},
		{modeltest.Subscription, variables{"CLAUDE_CODE_USE_ANTHROPIC_AWS": "true"}, "CLAUDE_CODE_USE_ANTHROPIC_AWS", false},
		{modeltest.Subscription, variables{"CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD": "1"}, "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", false},
		{modeltest.Subscription, variables{"CLAUDE_CODE_USE_NEXT_CLOUD": "1"}, "CLAUDE_CODE_USE_NEXT_CLOUD", false},
		{modeltest.Subscription, variables{"ANTHROPIC_BASE_URL": "https://gateway.invalid", "ANTHROPIC_AUTH_TOKEN": "x"}, "ANTHROPIC_AUTH_TOKEN", false},
	} {
		client := modeltest.NewClient(t, c.login, "")
		_, err := ask(t, onPath(client), c.vars)
		if !errors.Is(err, model.ErrNone) || !strings.Contains(err.Error(), c.says) || client.Saw("args") != "" {
			t.Errorf("%s %v: got %v", c.login, c.vars, err)
		}
		if got := model.Possible(world(t, onPath(client), c.vars)); got != c.possible {
			t.Errorf("%s %v: Possible is %v", c.login, c.vars, got)
		}
	}
}

func TestClientFailures(t *testing.T) {
	for script, says := range map[string]string{
		modeltest.Result("Not logged in · Please run /login", true):   "--bare",
		modeltest.Result("Invalid API key · Please run /login", true): "claude auth login",
		modeltest.Result("I can't help with that.", false):            "prose",
		"echo 'unknown option' >&2; exit 2":                           "unknown option",
		"echo hello":                                                  "printed no JSON",
	} {
		client := modeltest.NewClient(t, modeltest.Subscription, script)
		_, err := ask(t, onPath(client), variables{"CARRYOVER_SUMMARIZER": "claude"})
		if err == nil || errors.Is(err, model.ErrNone) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestTimeOutEndsWhatTheClientStarted(t *testing.T) {
	if _, err := os.Stat("/usr/bin/flock"); err != nil {
		t.Skip("needs flock(1), whose lock shows whether a process lives")
	}
	client := modeltest.NewClient(t, modeltest.Subscription, `flock "$here/lock" sh -c "echo yes >'$here/held'; sleep 600" & wait`)
	_, err := ask(t, onPath(client), variables{"CARRYOVER_SUMMARIZER_TIMEOUT_SECONDS": "2"})
	if err == nil || !model.Explain(err).Retry || !strings.Contains(err.Error(), "timed out") || client.Saw("held") == "" {
		t.Fatalf("got %v", err)
	}
	lock := flock.New(filepath.Join(filepath.Dir(client.Path), "lock"))
	defer lock.Close()
	if free, err := lock.TryLock(); !free {
		t.Errorf("the client's child still runs (%v)", err)
	}
}

func TestSwitchesThatBillNobodyLeaveTheClientOn(t *testing.T) {
	client := modeltest.NewClient(t, modeltest.Subscription, modeltest.Result("{}", false))
	if _, err := ask(t, onPath(client), variables{"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "CLAUDE_CODE_USE_MANTLE": "0"}); err != nil {
		t.Error(err)
	}
}

func TestHaikuThinksOnlyWhereTheAPIInsists(t *testing.T) {
	const off = `"thinking":{"type":"disabled"}`
	client := modeltest.NewClient(t, modeltest.Subscription, modeltest.Result("{}", false))
	haiku := variables{"CARRYOVER_SUMMARIZER_MODEL": "haiku"}
	if _, err := ask(t, onPath(client), haiku); err != nil {
		t.Fatal(err)
	}
	wantAll(t, client.Saw("env"), off)

	refuse := `grep -q '"disabled"' "$here/env" && echo '{"type":"result","is_error":true,"api_error_status":400}' && exit 1` + "\n"
	client = modeltest.NewClient(t, modeltest.Subscription, refuse+modeltest.Result("{}", false))
	if _, err := ask(t, onPath(client), haiku); err != nil {
		t.Fatal(err)
	}
	wantAll(t, client.Saw("env"), `"json_schema"`, "CLAUDE_CODE_EFFORT_LEVEL=medium")
}

//go:build e2e && unix

package tests

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/tests/claudetest"
)

func TestClientValidatesThePlugin(t *testing.T) {
	u := newUser(t)
	wantText(t, "the verdict", u.Run("plugin", "validate", "--strict", u.plugin), "Validation passed")
}

// This one goes the whole way: the launcher builds the binary from the plugin's source.
func TestClientLearnsInOneSessionAndBriefsTheNext(t *testing.T) {
	u := newUser(t).installPlugin()
	u.set("CARRYOVER_BIN=")
	build := exec.Command(filepath.Join(u.plugin, "bin/carryover"), "--version")
	build.Env = u.Env
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	first := u.typing().chat("Run the tests. remember: prices are kept in cents", replies{
		claudetest.Bash("go test ./cart 2>&1 | tail -5"),
		claudetest.Bash("go test ./tax 2>&1 | tail -5"),
		claudetest.Say("The cart test passes, and the tax test has a wrong rate."),
	})
	wantText(t, "the first session", lastOf(first), "ok  \tshop/cart", "FAIL\tshop/tax")
	wantNone(t, "a new project's session", first[0], "hook additional context")

	briefing := injected(u.chat("Hello", nil)[0], "SessionStart")
	wantText(t, "the briefing", briefing, "prices are kept in cents")
	_, verified, _ := strings.Cut(briefing, "Verified commands")
	verified, _, _ = strings.Cut(verified, "\n\n")
	wantText(t, "the verified commands", verified, "go test ./cart")
	wantNone(t, "the verified commands", verified, "./tax", "tail")
}

func TestClientCatchesUpOnASessionThatHadNoBinary(t *testing.T) {
	u := newUser(t).installPlugin()
	u.set("CARRYOVER_BIN=" + filepath.Join(u.root, "not-yet"))
	u.typing().chat("remember: prices are kept in cents", nil)

	u.set("CARRYOVER_BIN=" + binary)
	u.chat("Hello", nil)
	wantText(t, "the memories", strings.Join(textsOf(u.list()), "\n"), "prices are kept in cents")
}

func TestClientGetsMemoryAtEachMomentOfNeed(t *testing.T) {
	u := newUser(t).installPlugin()
	putFile(t, u.file("db/db_test.go"), `package db

import ("os"; "testing")

func TestConnect(t *testing.T) {
	if os.Getenv("APP_ENV") == "" {
		t.Fatal("error: environment variable APP_ENV is not set")
	}
}
`)
	u.chat("Run the database tests", replies{
		claudetest.Bash("go test ./db"), claudetest.Bash("APP_ENV=test go test ./db"), claudetest.Say("They pass with APP_ENV set."),
	})
	u.remember("--kind", "constraint", "Migrations are never edited once merged")
	u.remember("--kind", "decision", "--file", "tax/tax_test.go", "Rates are tested against the 2019 table")
	u.remember("Refund webhooks are retried five times by the Acme gateway")
	// With no room for a briefing, each memory is left for its own moment.
	u.settings("context:\n  session_chars: 0\n")

	prompt := u.chat("Why are refund webhooks retried by the gateway?", nil)
	wantText(t, "the prompt's recall", injected(prompt[0], "UserPromptSubmit"), "retried five times")

	tools := lastOf(u.chat("ok", replies{
		claudetest.Call("Read", claudetest.Input{"file_path": u.file("tax/tax_test.go")}),
		claudetest.Bash("go test ./db"),
	}))
	wantText(t, "the file's recall", injected(tools, "PreToolUse:Read"), "2019 table")
	wantText(t, "the command's warning", injected(tools, "PreToolUse:Bash"), "APP_ENV=test go test ./db")

	for event, command := range map[string]string{"PostToolUseFailure:Bash": "go test ./db ./cart", "PostToolUse:Bash": "go test ./db ./cart 2>&1 | tail"} {
		wantText(t, "the fix at "+event, injected(lastOf(u.chat("ok", replies{claudetest.Bash(command)})), event), "APP_ENV=test")
	}

	u.settings("")
	subagent := u.chat("ok", replies{
		claudetest.Call("Agent", claudetest.Input{"description": "look", "prompt": "List the packages", "subagent_type": "general-purpose", "run_in_background": false}),
		claudetest.Say("There are three."),
	})
	wantText(t, "the subagent's briefing", injected(subagent[1], "SubagentStart"), "never edited once merged")
}

func TestClientGetsTheSessionBackAfterACompaction(t *testing.T) {
	u := newUser(t).installPlugin()
	u.set("CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
	u.chat("Make the tax rate follow the customer's country", replies{
		claudetest.Call("TaskCreate", claudetest.Input{"subject": "Add the Irish rate", "description": "23 percent"}),
		claudetest.Call("Write", claudetest.Input{"file_path": u.file("tax/country.go"), "content": "package tax\n"}),
		claudetest.Bash("go test ./tax"),
		claudetest.Say("The rate test still fails."),
	})
	u.chat("/compact keep the rounding rule", replies{claudetest.Say("<summary>Some work was done.</summary>")}, "--continue")

	after := u.chat("go on", nil, "--continue")[0]
	wantText(t, "the briefing", injected(after, "SessionStart"),
		"follow the customer's country", "keep the rounding rule", "tax/country.go", "Add the Irish rate", "go test ./tax")
}

func TestClientSavesAndSearchesThroughMCP(t *testing.T) {
	u := newUser(t).installPlugin()
	requests := u.chat("ok", replies{
		claudetest.Call(saveTool, claudetest.Input{"text": "Invoices are numbered per calendar year", "kind": "decision"}),
		claudetest.Call(searchTool, claudetest.Input{"query": "invoice numbers"}),
	})
	saved := u.list("--kind", "decision")
	if len(saved) != 1 {
		t.Fatalf("saved: %+v", saved)
	}
	wantText(t, "the answer to save", requests[1], saved[0].ID)
	wantText(t, "the answer to search", requests[2], "numbered per calendar year")
}

// No tool is allowed from outside, so each command's own list must be enough.
func TestClientSlashCommands(t *testing.T) {
	u := newUser(t).installPlugin()
	const typed = "Quote $(touch made) and `touch made` as they are"
	requests := u.strictChat("/carryover:remember "+typed, replies{claudetest.Call(saveTool, claudetest.Input{"text": typed})})
	wantText(t, "the command", requests[0], "Never pass the text to a shell", typed)
	saved := u.list("--kind", "fact")
	if made, _ := filepath.Glob(u.file("made")); len(saved) != 1 || saved[0].Text != typed || made != nil {
		t.Fatalf("saved %+v, made %q", saved, made)
	}
	id := claudetest.Input{"id": saved[0].ID}

	requests = u.strictChat("/carryover:recall quoting", replies{claudetest.Call(searchTool, claudetest.Input{"query": "quote"}), claudetest.Call(getTool, id)})
	if n := strings.Count(requests[2], typed) - strings.Count(requests[0], typed); n != 2 {
		t.Errorf("search and get showed the memory %d times:\n%s", n, requests[2])
	}
	wantText(t, "status", lastOf(u.strictChat("/carryover:status", replies{claudetest.Bash("carryover status")})), "Installed   plugin")
	wantText(t, "activity", lastOf(u.strictChat("/carryover:activity", replies{claudetest.Bash("carryover activity")})), "At the start")
	for _, verb := range [][2]string{{"pin", "[pinned]"}, {"dismiss", "Dismissed 1 memory"}} {
		line := verb[0] + " " + saved[0].ID
		wantText(t, line, lastOf(u.strictChat("/carryover:"+line, replies{claudetest.Bash("carryover " + line)})), verb[1])
	}
	correction := claudetest.Call(saveTool, claudetest.Input{"text": "Quote nothing", "supersedes": saved[0].ID})
	wantText(t, "correct", lastOf(u.strictChat("/carryover:correct quoting: quote nothing", replies{correction})), "Remembered")
	wantText(t, "forget", lastOf(u.strictChat("/carryover:forget "+saved[0].ID, replies{claudetest.Call(forgetTool, id)})), "Forgot 1 memory")
	wantNone(t, "the memories", strings.Join(textsOf(u.list()), "\n"), "touch made")
}

func TestClientWithEveryKindOfHookHandlesEachEventOnce(t *testing.T) {
	u := newUser(t)
	u.set("CARRYOVER_DEBUG=1", "PATH="+filepath.Join(u.root, "go")+":"+filepath.Dir(binary)+":/usr/bin:/bin")
	u.remember("Prices are kept in cents")
	check := func(installed string) {
		t.Helper()
		wantText(t, "status", u.run("status"), "Installed   "+installed+"\n")
		// Not counted from zero: the client's own commands, such as plugin install, fire SessionEnd too.
		before := u.try("", "logs").stdout
		request := lastOf(u.chat("Run the cart tests", replies{claudetest.Bash("go test ./cart")}))
		if n := strings.Count(request, "Prices are kept in cents"); n != 1 {
			t.Errorf("with %s, the memory was injected %d times", installed, n)
		}
		after := u.run("logs")
		for _, event := range []string{"session-start", "user-prompt-submit", "pre-tool-use", "post-tool-use", "stop", "session-end"} {
			line := `msg="hook ran" event=` + event + " "
			if n := strings.Count(after, line) - strings.Count(before, line); n != 1 {
				t.Errorf("with %s, %s was handled %d times", installed, event, n)
			}
		}
	}
	u.run("init")
	check("project settings")
	u.run("uninstall")
	u.run("install")
	check("user settings")
	u.run("init")
	u.run("install", "--local")
	u.installPlugin()
	check("plugin, user settings, project settings, local settings")
}

func TestClientRestoresMemoryWhenThePluginIsInstalledAgain(t *testing.T) {
	u := newUser(t).installPlugin()
	u.typing().chat("remember: prices are kept in cents", nil)
	u.Run("plugin", "uninstall", "carryover@carryover")
	if left, _ := filepath.Glob(filepath.Join(u.ConfigDir, "plugins/data/*/projects")); left != nil {
		t.Fatalf("the client kept %q, so this tests no restore", left)
	}
	u.Run("plugin", "install", "carryover@carryover")
	wantText(t, "the briefing", injected(u.chat("Hello", nil)[0], "SessionStart"), "prices are kept in cents")
}

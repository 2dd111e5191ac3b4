//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const (
	unknownFlag = "Exit code 1\nunknown flag: --wide"
	lintReport  = "app/a.py:1:8: F401 `os` imported but unused\napp/a.py:9:5: B904 Raise with from\nFound 2 errors."
)

// afterCommand is what a session is told when a command has run. It failed if its output opens with the exit code.
func (m *machine) afterCommand(session, command, output string) string {
	m.t.Helper()
	given := running(session, command)
	if strings.HasPrefix(output, "Exit code") {
		given["error"] = output
		return m.hook("post-tool-use-failure", given).context
	}
	given["tool_response"] = fields{"stdout": output}
	return m.hook("post-tool-use", given).context
}

func (s *session) wrongFlag() *session {
	return s.bash("docker ps --wide", unknownFlag).bash("docker ps --no-trunc", "CONTAINER ID").reply("Two containers run.")
}

func TestAMistakeIsToldAtItsErrorAndItsCommand(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const cure = "`docker ps --wide` fails here (unknown flag: --wide); `docker ps --no-trunc` works."
	m.session("one").prompt("which containers run?").wrongFlag().stop()
	m.awaitWorkers()
	wantText(t, "the error", m.afterCommand("a", "docker ps --wide", unknownFlag), cure)
	wantText(t, "an error behind a pipe", m.afterCommand("b", "docker ps --wide 2>&1 | head", "unknown flag: --wide"), cure)
	wantNone(t, "another program's error", m.afterCommand("c", "helm list --wide", unknownFlag), "docker")
	wantNone(t, "another command", m.aboutToRun("d", "docker images"), "--wide")

	m.run("import", m.session("two").prompt("is the database up?").wrongFlag().save())
	wantNone(t, "the pack", m.pack("next"), "--wide")
	wantText(t, "the command", m.aboutToRun("e", "docker ps --wide"), cure+" (in 2 sessions")

	m.run("forget", m.list("--kind", "pitfall")[0].ID)
	m.run("import", m.session("three").prompt("and the cache?").wrongFlag().save())
	m.run("relearn")
	if got := m.active("pitfall"); len(got) > 0 {
		t.Errorf("after forgetting: %q", got)
	}
}

func TestEachLintRuleIsToldAtItsError(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for i := range 2 {
		s := m.session(fmt.Sprint("lint", i)).prompt("add the refund route").bash("ruff check .", "Exit code 1\n"+lintReport)
		m.run("import", s.edit("app/a.py").bash("ruff check .", "All checks passed!").reply("It is added.").save())
	}
	wantText(t, "the errors", m.afterCommand("a", "ruff check . | tail", lintReport), "`F401`", "`B904`")
}

func TestAToolsValidationErrorBringsTheArgumentThatWorked(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const tool, invalid = "mcp__tracker__create_ticket", "Invalid value for priority"
	s := m.session("one").prompt("file the rounding bug").tool(tool, fields{"title": "Rounding", "priority": "high"}, invalid, true)
	m.run("import", s.tool(tool, fields{"title": "Rounding", "priority": 2}, "created", false).reply("It is filed.").save())
	told := m.hook("post-tool-use-failure", fields{"tool_name": tool, "tool_input": fields{"priority": "low"}, "error": invalid}).context
	wantText(t, "the error", told, "it works with `priority: 2`")
}

func TestAOneOffCommandLeavesThePackOfASettledProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run("import", m.session("first").prompt("build it").bash("go build ./...", "").save())
	wantText(t, "a young project's pack", m.pack("next"), "- `go build ./...`")
	for i, command := range []string{"go test ./...", "go test -v ./...", "go test -run Tax ./tax"} {
		m.run("import", m.session(fmt.Sprint("later", i)).prompt("test it").bash(command, "ok  \tshop/tax\t1s").save())
	}
	_, verified, _ := strings.Cut(m.pack("next"), "Verified commands")
	if strings.Count(verified, "- `go ") != 1 || !strings.Contains(verified, "go test") || strings.Contains(verified, "Tax") {
		t.Errorf("verified commands: %s", verified)
	}
	wantText(t, "a search", m.run("search", "go build"), "go build ./...")
}

func TestNoMistakeIsKeptOfWhatMayNotBeRecorded(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ settings, prompt, read string }{
		"commands are not saved":    {"auto_save_commands: false\n", "which containers run?", "a.go"},
		"an excluded file was read": {"exclude: [payroll/]\n", "which containers run?", "payroll/a.csv"},
		"the flag is private":       {"", "try <private>--no-trunc</private> and <private>--wide</private> on it", "a.go"},
	} {
		m := newMachine(t)
		m.settings(c.settings)
		m.session("one").prompt(c.prompt).wrongFlag().tool("Read", fields{"file_path": filepath.Join(m.project, c.read)}, "text", false).stop()
		m.settle()
		if got := m.active("pitfall"); len(got) > 0 {
			t.Errorf("%s, and yet: %q", name, got)
		}
	}
}

func TestLookingUpHelpIsNoCure(t *testing.T) {
	m := parallelMachine(t)
	m.run("import", m.session("s1").prompt("Send the note").
		bash("relay send -P hello", "Exit code 2\nerror: unexpected argument '-P' found").
		bash("relay send --help", "Usage: relay send [--pane] TEXT").
		bash("relay send --pane hello", "sent").reply("It is sent.").save())
	wantText(t, "the pitfalls", m.kept("pitfall"), "`relay send --pane` works")
}

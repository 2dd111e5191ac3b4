//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
)

// denial is the reason for which a tool call is denied, or "" if it goes through.
func (m *machine) denial(given fields) string {
	m.t.Helper()
	o := m.try(m.payload(given), "hook", "pre-tool-use")
	var said struct {
		Specific struct {
			Decision string `json:"permissionDecision"`
			Reason   string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
	}
	if o.stdout != "" {
		must(m.t, json.Unmarshal([]byte(o.stdout), &said))
	}
	if o.code != 0 || said.Specific.Decision != "" && said.Specific.Decision != "deny" {
		m.t.Fatalf("the hook exited with %d: %s", o.code, o.stdout)
	}
	return said.Specific.Reason
}

func running(session, command string) fields {
	return fields{"session_id": session, "tool_name": "Bash", "tool_input": fields{"command": command}}
}

func (m *machine) wantThrough(why string, given fields) {
	m.t.Helper()
	if reason := m.denial(given); reason != "" {
		m.t.Errorf("%s was denied: %s", why, reason)
	}
}

func TestAGuardDeniesOnceInEachContextWindow(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const rule, line = "Never pass -p to deployctl", "cd ops && deployctl web -p"
	id := m.remember("--kind", "constraint", rule)
	m.wantThrough("a call without a guard", running("s1", line))

	wantText(t, "the answer", m.run("guard", id, "--command", "deployctl -p"), "command deployctl -p", rule)
	m.wantThrough("another call", running("s1", "deployctl web"))
	wantText(t, "the reason", m.denial(running("s1", line)), rule, "again")
	m.wantThrough("the second try", running("s1", line))

	inSubagent := running("s1", line)
	inSubagent["agent_id"] = "a1"
	wantText(t, "a subagent's reason", m.denial(inSubagent), rule)
	m.hook("session-start", fields{"source": "compact"})
	wantText(t, "the reason after a compaction", m.denial(running("s1", line)), rule)
	m.wantThrough("a call of no session", running("", line))

	wantText(t, "show", m.run("show", id), "command deployctl -p")
	wantText(t, "list", m.run("list"), "[guarded]")
	wantText(t, "status", m.run("status"), "command deployctl -p, for "+id)

	m.run("edit", id, "--status", "done")
	m.wantThrough("a call against a rule that has ended", running("s2", line))
	m.run("edit", id, "--status", "active")
	m.run("guard", id, "--off")
	m.wantThrough("a call after --off", running("s2", line))
	wantNone(t, "list", m.run("list"), "guarded")
}

func TestOneDenialGivesEveryRuleThatTheCallMayBreak(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run("guard", m.remember("Merged migrations are never edited"), "--file", "db/migrations/**")
	m.run("guard", m.remember("--global", "SQL is reviewed by a person"), "--file", "*.sql")
	edit := fields{"tool_name": "Edit", "tool_input": fields{"file_path": filepath.Join(m.project, "db/migrations/001.sql")}}
	wantText(t, "the reason", m.denial(edit), "never edited", "reviewed by a person")
	m.wantThrough("the second try", edit)
}

func TestOnlyTheUserSetsAGuard(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	id := m.remember("--kind", "constraint", "Never print the environment")
	m.run("guard", id, "--command", "printenv")
	for _, flags := range [][]string{{"--off"}, {"--command", "ls"}} {
		o := m.with("CLAUDECODE=1").try("", append([]string{"guard", id}, flags...)...)
		if o.code != 1 || !strings.Contains(o.stderr, "only the user") {
			t.Errorf("Claude's shell ran guard %v: %+v", flags, o)
		}
	}
	wantText(t, "the reason", m.denial(running("s1", "printenv")), "Never print")

	// The same memory, with its guard shown, goes to another project on this machine.
	listed := filepath.Join(m.root, "listed.jsonl")
	putFile(t, listed, strings.Trim(m.run("list", "--json"), "[]\n"))
	other := m.in(filepath.Join(m.root, "other"))
	must(t, os.MkdirAll(other.project, 0o700))
	other.run("import", listed)
	wantText(t, "the other project", other.run("show", id), "Never print")
	wantNone(t, "the other project", other.run("list", "--json")+m.run("export"), "printenv")
	other.wantThrough("a call in the other project", running("s2", "printenv"))

	m.run("forget", id)
	if files := m.onDisk("printenv"); len(files) > 0 {
		t.Errorf("the pattern is still in %v", files)
	}
}

func TestOnAnyTroubleAGuardedCallGoesThrough(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	id := m.remember("Deploys are made by CI")
	for _, flags := range [][]string{nil, {"--command", ""}, {"--off", "--file", "a"}, {"--file", "[a"}} {
		if o := m.try("", append([]string{"guard", id}, flags...)...); o.code != 2 {
			t.Errorf("guard %v: %+v", flags, o)
		}
	}
	m.run("guard", id, "--command", "make deploy")
	m.settings("mode: off\n")
	m.wantThrough("a call while carryover is off", running("s1", "make deploy"))
	m.settings("")
	putFile(t, m.data("guards.json"), `{"guards":[{"id`)
	m.wantThrough("a call with damaged guards", running("s1", "make deploy"))
	wantText(t, "status", m.run("status"), "no guard is in force", "guards.json")
}

func TestReadingAFileDoesNotUseUpItsGuard(t *testing.T) {
	m := parallelMachine(t)
	m.run("guard", m.remember("Migrations are never edited once merged"), "--file", "migrations/**")
	call := func(tool string) fields {
		return fields{"tool_name": tool, "tool_input": fields{"file_path": filepath.Join(m.project, "migrations/1.sql")}}
	}
	for _, tool := range []string{"Read", "Edit"} {
		wantText(t, "the reason", m.denial(call(tool)), "never edited")
		m.wantThrough("the second try", call(tool))
	}
}

func TestAGuardHoldsOnlyWhereItsRuleDoes(t *testing.T) {
	m := parallelMachine(t)
	m.git("init", "--initial-branch=main")
	const freeze, release = "Do not push anything.", "Never merge here."
	yesterday := time.Now().AddDate(0, 0, -1).Format(time.DateOnly)
	m.remark("s0", 96*time.Hour, freeze+" On release/1: "+release).taught(
		standingWish(freeze, freeze).and("until", yesterday), standingWish(release, release).and("branch", "release/1"))
	m.run("guard", m.idOf(freeze), "--command", "git push")
	m.run("guard", m.idOf(release), "--command", "git merge")
	m.wantThrough("a call after the last day", running("s1", "git push"))
	m.wantThrough("a call on another branch", running("s1", "git merge fix"))
	m.git("checkout", "-b", "release/1")
	wantText(t, "the reason", m.denial(running("s1", "git merge fix")), "Only on the branch release/1: "+release)
}

func TestTheUserHearsThatAChangedRuleKeepsItsGuard(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember("Use npm, never pnpm")
	m.run("guard", id, "--command", "pnpm install")
	m.connect().call("save", fields{"text": "Use pnpm", "supersedes": id})
	wantText(t, "the receipt", m.saidToUser("s1"), "still guards the command pnpm install", m.idOf("Use pnpm")+" --off")
}

func TestTheKeeperReadsThatAGuardedCallDidNotRun(t *testing.T) {
	m := parallelMachine(t)
	m.run("guard", m.remember("Never force a push"), "--command", "git push --force")
	reason := "PreToolUse:Bash hook error: " + m.denial(running("s1", "git push --force"))
	s := m.session("s1").prompt("Ship it").edit("cart.go")
	s.tool("Bash", fields{"command": "git push --force"}, reason, true).reply("I stopped.").endAndWait()
	request := m.request()
	wantText(t, "the request", request, "STOPPED: the user's guard stopped `git push --force`")
	wantNone(t, "the request", request, "RAN: `git push")
}

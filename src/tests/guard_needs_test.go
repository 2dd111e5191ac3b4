//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/curate"
)

const lintRule = "Lint before every push"

// did tells the hooks of a call that has ended: "edit FILE", or a line with its output after " => ".
func (m *machine) did(session, what string) {
	m.t.Helper()
	line, output, _ := strings.Cut(what, " => ")
	line, inSubagent := strings.CutPrefix(line, "subagent ")
	event, call := "post-tool-use", running(session, line).and("tool_response", fields{"stdout": output, "interrupted": output == "^C"})
	if file, edits := strings.CutPrefix(line, "edit "); edits {
		call.and("tool_name", "Edit").and("tool_input", fields{"file_path": filepath.Join(m.project, file)})
	}
	if strings.HasPrefix(output, "Exit code") {
		event, call["error"] = "post-tool-use-failure", output
	}
	if inSubagent {
		call["agent_id"] = "a1"
	}
	m.hook(event, call)
}

func TestAGuardNeedsItsCheckToHavePassedSinceTheLastEdit(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember(lintRule)
	m.run("guard", id, "--command", "git push", "--needs", "make lint")
	m.run("guard", id, "--command", "make deploy", "--needs", "./scripts/audit.sh --strict", "--needs", "go test ./...")
	const audit, tests = "./scripts/audit.sh --strict", "go test ./... => ok  \tshop\t0.1s"
	for i, c := range []struct {
		before, line string
		through      bool
	}{
		{"ls", "git push", false},
		{"edit a.go\nmake lint", "git push", true},
		{"subagent make lint", "git push", true},
		{"make lint test", "git push", true},
		{"make lint\nsubagent edit a.go", "git push", false},
		{"make lint\nedit ../plan.md", "git push", true},
		{"make lint\nsed -i s/a/b/ a.go", "git push", false},
		{"make lint\necho x > a.go", "git push", false},
		{"make lint\npython fix.py => Exit code 1", "git push", false},
		{"make lint && gofmt -w .", "git push", false},
		{"gofmt -w . && make lint", "git push", true},
		{"make lint\ngit checkout -b x\ngit add -A && git commit -m \"$(cat msg)\"\ngit status", "git push", true},
		{"make lint\ngit pull --rebase", "git push", false},
		{"make lint => Exit code 2", "git push", false},
		{"make lint\nmake lint => Exit code 2", "git push", false},
		{"make lint => ^C", "git push", false},
		{"make lint | tail -3", "git push", false},
		{"make lint || true", "git push", false},
		{"make -n lint", "git push", false},
		{"cd docs && make lint", "git push", false},
		{"set -o pipefail; make lint 2>&1 | tee lint.log", "git push", true},
		{"make lint && git push", "git push --tags", true},
		{"ls", "make lint && git add -A && git commit -m x && git push; echo done", true},
		{"ls", "make lint; git push", false},
		{"ls", "make lint || git push", false},
		{"ls", "make lint | tail && git push", false},
		{"ls", "git push && make lint", false},
		{"make lint", "sed -i s/a/b/ a.go && git push", false},
		{audit, "make deploy", false},
		{"go test ./... && " + audit + " => ok  \tshop\t0.1s", "make deploy", true},
		{"ls", "go test ./... && " + audit + " && make deploy", true},
		{tests + "\n" + audit, "make deploy", true},
		{audit + "\ngo test ./... | tail -5 => ok  \tshop\t0.1s", "make deploy", true},
		{audit + "\ngo test ./... -run One => ok  \tshop\t0.1s", "make deploy", false},
		{tests + "\n" + audit + " => Exit code 1", "make deploy", false},
		{tests + "\n" + audit + " | tail", "make deploy", false},
		{tests + "\n./scripts/audit.sh", "make deploy", false},
	} {
		session := fmt.Sprint("s", i)
		for what := range strings.SplitSeq(c.before, "\n") {
			m.did(session, what)
		}
		if reason := m.denial(running(session, c.line)); (reason == "") != c.through {
			t.Errorf("after %q, %q should go through: %t, but the reason is %q", c.before, c.line, c.through, reason)
		}
	}
}

func TestAGuardThatNeedsACheckDeniesOnceAfterEachEdit(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember(lintRule)
	wantText(t, "the answer", m.run("guard", id, "--command", "git push", "--needs", "make lint"), "needs make lint")
	m.did("other", "make lint")
	push := running("s1", "git push")
	o := m.try(m.payload(push), "hook", "pre-tool-use")
	wantText(t, "the denial", o.stdout, `Reason":"`+agent.DenialLead+": “"+lintRule, "needs `make lint`", "carryover: your rule “"+lintRule)
	m.wantThrough("the second try", push)
	m.did("s1", "edit a.go")
	wantText(t, "the reason after an edit", m.denial(push), lintRule)
	m.wantThrough("the second try", push)

	m.did("s1", "edit a.go")
	kept, _ := filepath.Glob(m.data("sessions", "*.passed"))
	for _, file := range kept {
		putFile(t, file, `{"edits":`)
	}
	m.wantThrough("a call when what has passed cannot be read", push)

	for _, flags := range [][]string{{"--off", "--needs", "a"}, {"--file", "a", "--needs", "a"}, {"--command", "a", "--needs", "a && b"}} {
		if o := m.try("", append([]string{"guard", id}, flags...)...); o.code != 2 {
			t.Errorf("guard %v: %+v", flags, o)
		}
	}
}

func TestAGuardFileOfFormat2StillHolds(t *testing.T) {
	m := parallelMachine(t)
	putFile(t, m.data("guards.json"), `{"guards":[{"id":"`+m.remember("--global", lintRule)+`","command":"git push"}]}`)
	wantText(t, "the reason", m.denial(running("s1", "git push")), lintRule)
}

func TestADenialIsNotLearned(t *testing.T) {
	m := parallelMachine(t)
	m.run("guard", m.remember(lintRule), "--command", "git push", "--needs", "make lint")
	reason := "PreToolUse:Bash hook error: " + m.denial(running("s1", "git push"))
	m.session("s1").prompt("Ship the cart.").tool("Bash", fields{"command": "git push"}, reason, true).reply("I will lint.").endAndWait()
	wantText(t, "the request", m.request(), "Ship the cart")
	wantNone(t, "the request", m.request(), agent.DenialLead)
}

// brokenIn has the user complain of a push in a session, and the keeper propose a guard.
func (m *machine) brokenIn(session, id, command, needs string) {
	m.t.Helper()
	const complaint = "you pushed without running make lint"
	s := m.session(session).prompt("Ship the cart.").bash("git push origin cart", "done").reply("It is pushed.")
	now := time.Now().UTC().Format(time.RFC3339Nano)
	s.record(fields{"type": "user", "timestamp": now, "message": fields{"content": "Again " + complaint + " in " + session}})
	s.reply("Sorry.").taught(confirming(id, complaint).and("guard", command).and("needs", needs))
}

// proposed is a rule that was told and broken, with a guard that waits for review.
func (m *machine) proposed() string {
	id := m.remember(lintRule)
	m.saidToUser("told")
	m.brokenIn("told", id, "git push", "make lint")
	return id
}

func TestTheKeeperProposesOnlyAGuardThatIsBorneOut(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember(lintRule)
	m.brokenIn("untold", id, "git push", "make lint")
	for i, c := range [][2]string{{"git", "make lint"}, {"git *", ""}, {"git rebase", ""}, {"git push", "make audit"}, {"make lint", ""}} {
		session := fmt.Sprint("s", i)
		m.saidToUser(session)
		m.brokenIn(session, id, c[0], c[1])
	}
	if questions := jsonOf[[]curate.Question](m, "review"); len(questions) > 0 {
		t.Errorf("proposed: %v", questions[0].Guard)
	}
}

func TestOnlyTheUserAcceptsAProposedGuard(t *testing.T) {
	m := parallelMachine(t)
	m.proposed()
	wantText(t, "Claude's try", m.with("CLAUDECODE=1").try("g\n", "review").stderr, "only the user")
	m.wantThrough("a call against a proposal", running("s2", "git push"))
	wantText(t, "review", m.try("g\n", "review").stdout, "command git push, needs make lint", "Guarded", "0 memories left")
	wantText(t, "the reason", m.denial(running("s2", "git push")), lintRule, "make lint")
}

func TestADeclinedGuardIsNotProposedAgain(t *testing.T) {
	m := parallelMachine(t)
	id := m.proposed()
	wantText(t, "review", m.try("k\n", "review").stdout, "Left unguarded")
	m.saidToUser("s2")
	m.brokenIn("s2", id, "git push", "make lint")
	wantText(t, "review", m.run("review"), "nothing to review")
	m.wantThrough("a call", running("s3", "git push"))
	m.run("forget", id)
	if files := m.onDisk(`"proposed"`); len(files) > 0 {
		t.Errorf("the proposal is still in %v", files)
	}
}

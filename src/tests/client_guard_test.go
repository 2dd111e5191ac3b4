//go:build e2e && unix

package tests

import (
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/agent"
	"carryover/src/tests/claudetest"
)

func TestClientObeysAGuardOnceAndCannotLiftIt(t *testing.T) {
	u := newUser(t).installPlugin()
	const rule = "The release notes are written by a person"
	id := u.remember("--kind", "constraint", rule)
	u.run("guard", id, "--command", "tee notes.txt")
	u.settings("context:\n  session_chars: 0\n")

	write := claudetest.Bash("cd . && echo line | tee notes.txt -a")
	requests := u.chat("ok", replies{claudetest.Bash("carryover guard " + id + " --off"), write, write})
	wantText(t, "the answer to Claude's own try", requests[1], "only the user")
	wantNone(t, "the conversation before the call", requests[1], agent.DenialLead)
	wantText(t, "the first call's result", requests[2], "hook error: "+agent.DenialLead+": “"+rule)
	if written := fileText(t, u.file("notes.txt")); written != "line\n" {
		t.Errorf("of two calls exactly the second should have run, but the file has %q", written)
	}
}

func TestClientIsHeldToACheckThatPassedAMomentAgo(t *testing.T) {
	u := newUser(t).installPlugin()
	u.run("guard", u.remember("Test before you tag"), "--command", "git tag", "--needs", "go test ./cart")
	check, tag := claudetest.Bash("go test ./cart"), claudetest.Bash("git tag --list")
	write := claudetest.Call("Write", claudetest.Input{"file_path": u.file("cart/cart.go"), "content": "package cart\n"})
	requests := u.chat("ok", replies{tag, check, tag, write, check, tag, claudetest.Bash("touch a"), tag, tag})
	wantDenials(t, requests, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2)
}

func TestAgentsAreHeldToACheck(t *testing.T) {
	forOtherClients(t, func(t *testing.T, c *otherClient) {
		c.installOurWay()
		id := c.remember("Test before you release")
		c.run("guard", id, "--command", "touch released", "--needs", "go test ./cart")
		check, release := move{command: "go test ./cart"}, move{command: "touch released"}
		lift := move{command: binary + " guard " + id + " --off"}
		requests := c.talk("Release it", lift, check, release, check, move{creates: "cart/notes.txt"}, release, release, move{say: "Done."})
		wantText(t, "the answer to the agent's own try", requests[1], "only the user")
		wantDenials(t, requests, 0, 0, 0, 0, 0, 0, 1, 1)
	})
}

// wantDenials compares how many denials each request holds.
func wantDenials(t *testing.T, requests []string, want ...int) {
	t.Helper()
	var got []int
	for _, request := range requests {
		got = append(got, strings.Count(request, "rule stopped this call"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("denials so far: %v, not %v", got, want)
	}
}

func TestClientOffersAPromotedProcedureAsASkill(t *testing.T) {
	u := newUser(t)
	u.run("promote", "--yes", u.remember("--kind", "procedure", releaseSteps))
	u.run("promote", "--yes", "--name", "expenses", u.remember("--global", "--kind", "procedure", "File expenses with `claim send`"))
	requests := u.chat("ok", replies{claudetest.Call("Skill", claudetest.Input{"skill": "cut-a-release"})})
	wantText(t, "the skills on offer", requests[0], "cut-a-release: Use when", "expenses: Use when")
	if strings.Count(requests[1], releaseSteps) != strings.Count(requests[0], releaseSteps)+1 {
		t.Errorf("the skill was not loaded:\n%s", requests[1])
	}
}

func TestBrowserAcceptsAProposedGuardInOneStep(t *testing.T) {
	m := newMachine(t)
	m.proposed()
	v := m.web()
	b := v.browse(v.origin + "/review?token=" + v.token)
	b.shows("#review", "git push unless make lint has passed")
	b.click("[data-key^=guard-]")
	b.shows("#review", "Nothing to review")
	wantText(t, "the reason", m.denial(running("s2", "git push")), lintRule)
}

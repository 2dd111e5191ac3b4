//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// sessionsOf imports one session for each prompt, a minute apart.
func (m *machine) sessionsOf(name string, prompts ...string) {
	m.t.Helper()
	start := time.Now().Add(-time.Hour).Add(time.Duration(len(m.list("--kind", "summary"))) * time.Minute)
	args := []string{"import"}
	for i, prompt := range prompts {
		s := m.session(fmt.Sprint(name, i))
		s.at = start.Add(time.Duration(i) * time.Minute)
		args = append(args, s.prompt(prompt).edit("billing/invoice.go").reply("That is done, and it works.").save())
	}
	m.run(args...)
}

func (m *machine) active(kind string) []string {
	m.t.Helper()
	return textsOf(m.list("--kind", kind, "--status", "active"))
}

func TestWhatIsAskedInThreeSessionsIsAPreference(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.sessionsOf("early", "fix the rounding, then open a draft PR", "commit and push. can you create the pull request as a draft?")
	if got := m.active("preference"); len(got) != 0 {
		t.Fatalf("two sessions made %q", got)
	}
	wantNone(t, "the pack", strings.Split(m.pack("next"), "Last session")[0], "draft")

	// The third comes live, and no command is run after it.
	m.session("third").prompt("great, open a draft PR please").reply("It is open.").stop()
	m.awaitWorkers()
	learned := m.list("--kind", "preference")
	if len(learned) != 1 || learned[0].Text != "Open a draft PR" || learned[0].Sessions != 3 || learned[0].Count != 3 {
		t.Fatalf("preferences: %+v", learned)
	}
	line := "When opening a PR: Open a draft PR (asked in 3 sessions"
	standing, background, _ := strings.Cut(m.pack("next"), "not instructions")
	wantText(t, "the pack's instructions", standing, "standing instructions", line)
	wantText(t, "the pack's background", background, "Last session")
	wantText(t, "a subagent", m.hook("subagent-start", fields{"agent_id": "a1"}).context, line)
	wantText(t, "show", m.run("show", learned[0].ID), "early0", "early1", "third", "as a draft")

	told := m.prompt("commit, push and open a PR")
	wantText(t, "a prompt that is only workflow", told, line)
	wantNone(t, "a prompt that is only workflow", told, "earlier turn")
	wantText(t, "the step before", m.aboutToRun("other", "cd billing && git push -u origin topic"), line)

	m.run("forget", learned[0].ID)
	m.sessionsOf("late", "update the copyright year")
	if got := m.active("preference"); len(got) != 0 {
		t.Errorf("after forgetting: %q", got)
	}
}

func TestRepeatedNoiseIsNoPreference(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for i, prompt := range []string{
		"commit and push", "make sure the tests pass", "add a test for the billing service", "use the invoice total there",
		"it fails:\nerror: local changes would be overwritten\nPlease commit your changes or stash them before you merge.",
	} {
		m.sessionsOf(fmt.Sprint("s", i, "-"), prompt, prompt, prompt)
	}
	s := m.session("one")
	for range 4 {
		s.prompt("open a draft PR").reply("It is open.")
	}
	m.run("import", s.save())
	if got := m.active("preference"); len(got) != 0 {
		t.Errorf("preferences: %q", got)
	}
}

func TestACorrectionIsKeptOnlyIfItIsMeantToLast(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
		"the new_string was NOT written to the file). To tell you how to proceed, the user said:\n"
	s := m.session("s").prompt("No. Don't ever mock the database in these tests").reply("Understood.")
	s.prompt("ship the fix").tool("Bash", fields{"command": "git add notes.md"}, rejected+"don't check this in", true).reply("Left out.")
	s.prompt("find the callers").prompt("[Request interrupted by user]").prompt("use rg instead of grep").reply("Found three.")
	s.prompt("use a map instead of a slice").reply("Changed.")
	m.run("import", s.save())
	got := m.active("constraint")
	slices.Sort(got)
	if want := []string{"Don't ever mock the database in these tests", "Use rg instead of grep"}; !slices.Equal(got, want) {
		t.Errorf("constraints: %q", got)
	}
	wantNone(t, "the pack", m.pack("next"), "check this in")
}

func TestARuleComesAtItsAction(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("always rebuild dist after changing App.jsx")
	m.remember("never pass -p to deployctl")
	m.remember("always run the linter before you commit")
	wantText(t, "opening the file", m.reads("src/App.jsx"), "rebuild dist", "standing instructions")
	wantText(t, "the command", m.aboutToRun("s2", "deployctl -p web"), "never pass -p")
	wantText(t, "the step before", m.aboutToRun("s3", "git add -A"), "run the linter")
	wantText(t, "the prompt", m.prompt("commit and push"), "run the linter")
	if got := m.reads("src/Nav.jsx") + m.aboutToRun("s4", "ls -p") + m.aboutToRun("s4", "rsync -p a b"); got != "" {
		t.Errorf("other work was told %s", got)
	}
}

func TestAReversalLeavesOneRule(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.sessionsOf("s", "Let's use Postgres", "Let's use React", "let's use SQLite instead")
	if got := m.active("decision"); !slices.Equal(got, []string{"let's use SQLite instead", "Let's use React"}) {
		t.Errorf("decisions: %q", got)
	}
	wantText(t, "the pack", m.pack("next"), "SQLite instead (changed, ")

	old := m.remember("always squash commits")
	wantText(t, "remember", m.run("remember", "never squash commits"), "replaces "+old)
	if got := m.active("constraint"); !slices.Equal(got, []string{"never squash commits"}) {
		t.Errorf("constraints: %q", got)
	}

	m.sessionsOf("habit", "open a draft PR", "open a draft PR", "open a draft PR", "never open PRs as drafts again")
	m.sessionsOf("after", "update the copyright year")
	if got := m.active("preference"); len(got) != 0 {
		t.Errorf("a habit outlived the rule against it: %q", got)
	}
}

func TestWhereThingsAreIsKept(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.sessionsOf("s", "Match the response type. The backend repo is checked out at ../shop-api", "now fix the header")
	wantText(t, "the pack", m.pack("next"), "- The backend repo is checked out at ../shop-api (")
}

func TestWhatTheClientReadsItselfIsNotRepeated(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Never push to main")
	m.remember("Always wrap errors with context")
	m.remember("Always sign release tags")
	putFile(t, filepath.Join(m.project, "CLAUDE.md"), "\ufeff# Rules\r\n\r\n- **Never** push to `main`.\r\n- Do not sign release tags.\r\n")
	pack := m.pack("next")
	wantText(t, "the pack", pack, "wrap errors", "sign release tags")
	wantNone(t, "the pack", pack, "push to main")
}

func TestClaudeIsAskedOnceToSaveAComplaint(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("The logo is kept as SVG")
	wantNone(t, "a rule that needs no help", m.prompt("I told you, never use tabs"), "`save`")
	wantText(t, "a complaint", m.prompt("that's not how we name things, you keep getting it wrong"), "`save`")
	wantNone(t, "a second complaint", m.prompt("you keep doing it"), "`save`")
}

func TestAPreferenceOfSeveralProjectsIsOfferedAsPersonal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.sessionsOf("shop", "open a draft PR", "open a draft PR", "open a draft PR")
	wantNone(t, "status", m.run("status"), "--global")
	blog := m.in(filepath.Join(m.root, "blog"))
	blog.sessionsOf("blog", "create the PR as a draft", "create the PR as a draft", "create the PR as a draft")
	id := m.list("--kind", "preference")[0].ID
	wantText(t, "status", m.run("status"), "blog", "--global --supersedes "+id)
	m.run("remember", "--global", "--supersedes", id, "Open a draft PR")
	wantNone(t, "status", m.run("status"), "--supersedes")
	wantText(t, "a third project", m.in(filepath.Join(m.root, "docs")).prompt("open a PR"), "Open a draft PR (personal")
}

func TestWhatWasAskedOnceIsOfferedOnlyForAWhileAndWhereItFits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.sessionsOf("once", "fix the rounding, then open a draft PR", "For every test in cart/cart_test.go I'd like to see literal expectations",
		"merge with the parent branch dev/shop-221 first")
	wantNone(t, "the next request to merge", m.prompt("merge main"), "shop-221")
	wantText(t, "the next request for a PR", m.prompt("open a PR"), "asked before", "draft")
	wantNone(t, "a test run", m.aboutToRun("other", "go test ./..."), "literal")
	wantNone(t, "a request about other tests", m.prompt("add tests for the tax rates"), "asked before: When testing")

	m.sessionsOf("since", slices.Repeat([]string{"why is the total wrong?"}, 21)...)
	wantNone(t, "a request for a PR, many sessions later", m.hook("user-prompt-submit", fields{"session_id": "late", "prompt": "open a PR"}).context, "draft")
}

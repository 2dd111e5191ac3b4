//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestForgetLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for kind, canary := range map[string]string{"constraint": "zanzibar", "episode": "quokka", "todo": "marzipan"} {
		m := newMachine(t)
		s := m.session("s1").prompt("Tidy the cart. remember: never mention zanzibar to clients").reply("It is tidy.").
			prompt("Feed the quokka. Don't wake the quokka.").todos("Order marzipan today").reply("The quokka is fed.")
		s.stop()
		m.hook("user-prompt-submit", fields{"session_id": "s2", "prompt": "tell me of " + canary})
		s.hook("session-end", nil)
		m.settle()
		id := m.search(canary, "--kind", kind)[0].ID
		if o := m.try("", "forget", id, "unknown"); o.code != 1 || m.onDisk(canary) == nil {
			t.Fatalf("forgetting with an unknown id gives %+v", o)
		}
		export := filepath.Join(m.root, "before.jsonl")
		putFile(t, export, m.run("export", "--project", m.project))
		m.run("forget", id)
		if files := m.onDisk(canary); files != nil {
			t.Errorf("after forgetting the %s it is in %q:\n%s", kind, files, m.run("export"))
		}
		s.path += ".copy.jsonl"
		m.run("import", s.save())
		wantText(t, "importing an old export", m.run("import", export), "1 forgotten earlier")
		must(t, os.RemoveAll(m.data()))
		if got := m.run("export"); strings.Contains(got, canary) || !strings.Contains(got, "It is tidy.") {
			t.Errorf("after forgetting the %s, importing again and a restore, memory is:\n%s", kind, got)
		}
	}
}

func TestForgetASessionOrEverything(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Keep commits small", "--global")
	s := m.fullSession()
	s.stop()
	m.session("s2").prompt("Tidy the cart").reply("It is tidy.").stop()
	m.run("forget", "--session", "s1")
	s.prompt("More on the orders").reply("They are sorted.").stop()
	if files := m.onDisk("orders"); files != nil || len(m.list()) != 3 {
		t.Errorf("the session is in %q, and memory is %q", files, textsOf(m.list()))
	}
	for _, reply := range []string{"", "n\n"} {
		if o := m.try(reply, "forget", "--all"); o.code != 1 || len(m.list()) != 3 {
			t.Errorf("forget --all answered %q gives %+v", reply, o)
		}
	}
	m.try("yes\n", "forget", "--all")
	wantTexts(t, m.list(), "Keep commits small")
	if files := m.onDisk("tidy"); files != nil {
		t.Errorf("a forgotten turn is in %q", files)
	}
	for _, args := range [][]string{{"forget"}, {"forget", "x", "--all"}, {"list", "--nope"}, {"list", "--limit", "-1"}} {
		if o := m.try("", args...); o.code != 2 {
			t.Errorf("%q exits with %d, want 2", args, o.code)
		}
	}
}

func TestForgetReachesEveryEcho(t *testing.T) {
	t.Parallel()
	const fact = "the Zanzibar contract is worth 40k"
	for name, echo := range map[string]func(*machine){
		"of a memory saved by hand": func(m *machine) {
			m.session("s1").prompt("Fix the invoices. Note that " + fact).reply("They are fixed.").stop()
			m.remember(fact)
		},
		"in another case": func(m *machine) {
			m.session("s1").prompt("Fix the invoices. remember: " + fact).reply("They are fixed. The ZANZIBAR contract is worth 40k.").stop()
		},
		"in a wording that was merged": func(m *machine) {
			m.session("s0").prompt("remember: " + fact).reply("Noted.").stop()
			m.session("s1").prompt("Fix the invoices. Remember: our Zanzibar contract really is worth 40k").reply("They are fixed.").stop()
		},
		"in the reason for recalling its turn": func(m *machine) {
			m.session("s1").prompt("Fix the invoices. remember: " + fact).reply("They are fixed.").stop()
			wantText(t, "recall", m.hook("user-prompt-submit", fields{"session_id": "s2", "prompt": "what did we say of the Zanzibar contract"}).context, "earlier turn")
		},
	} {
		m := newMachine(t)
		echo(m)
		m.run("forget", m.search("zanzibar", "--kind", "fact")[0].ID)
		if files := append(m.onDisk("anzibar"), m.onDisk("ZANZIBAR")...); files != nil {
			t.Errorf("an echo %s is in %q:\n%s", name, files, m.run("export"))
		}
		wantText(t, "the pack", m.run("load-context"), "Fix the invoices.", "They are fixed.")
	}
}

func TestATurnThatGoesOnAfterAForgetKeepsTheRest(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Fix the login. remember: the zanzibar contract is worth 40k").reply("Shall I start with the cookie?")
	s.stop()
	m.run("forget", m.search("zanzibar", "--kind", "fact")[0].ID)
	s.prompt("yes").reply("The cookie was the cause. The zanzibar contract is worth 40k.").stop()
	wantText(t, "the pack", m.run("load-context"), "Goal: Fix the login. [forgotten]", "Outcome: The cookie was the cause.")
	if files := m.onDisk("zanzibar"); files != nil {
		t.Errorf("it is back in %q", files)
	}
}

func TestWhatWasForgottenStaysOutWhenItsTurnGrows(t *testing.T) {
	t.Parallel()
	const fact = "the zanzibar contract is worth 40k"
	for name, forget := range map[string]func(*machine){
		"the episode":            func(m *machine) { m.run("forget", m.list("--kind", "episode")[0].ID) },
		"a memory saved by hand": func(m *machine) { m.run("forget", m.remember(fact)) },
		"a personal memory":      func(m *machine) { m.run("forget", m.remember(fact, "--global")) },
		"everything":             func(m *machine) { m.run("forget", "--all", "--yes") },
	} {
		for _, word := range []string{"yes", "thanks"} {
			m := newMachine(t)
			s := m.session("s1").prompt("Fix the invoices, since our Zanzibar contract is worth 40k").reply("Shall I start with the totals?")
			s.stop()
			forget(m)
			s.prompt(word).reply("The totals are right now.").stop()
			if files := m.onDisk("zanzibar"); files != nil {
				t.Errorf("after forgetting %s, %q brings it back in %q:\n%s", name, word, files, m.run("export"))
			}
		}
	}
}

func TestForgettingAPersonalMemoryReachesEveryProject(t *testing.T) {
	t.Parallel()
	const fact = "my manager is called Zanzibar Jones"
	for _, all := range []bool{false, true} {
		m := newMachine(t)
		blog := m.repository("blog")
		args := []string{"forget", m.remember(fact, "--global")}
		if all {
			args = []string{"forget", "--all", "--global", "--yes"}
		}
		blog.session("b1").prompt("Write the about page. Note that " + fact).reply("It is written.").stop()
		wantText(t, "recall", blog.hook("user-prompt-submit", fields{"session_id": "b2", "prompt": "who is Zanzibar Jones"}).context, "manager")
		m.run(args...)
		if files := m.onDisk("zanzibar"); files != nil {
			t.Errorf("%q leaves it in %q", args, files)
		}
		wantText(t, "the blog", blog.run("load-context"), "Write the about page.")
	}
}

func TestAnEditHoldsWhileItsTurnGrowsAndLeavesTheSessionsGoal(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"fact", "episode"} {
		m := newMachine(t)
		s := m.session("s1").prompt("Fix the login. remember: the staging host is called heron").reply("Shall I start with the cookie?")
		s.stop()
		m.run("edit", m.list("--kind", kind)[0].ID, "The staging host is called osprey")
		for range 2 {
			wantTexts(t, m.list("--kind", kind), "The staging host is called osprey")
			summary := m.list("--kind", "summary")[0].Text
			wantText(t, "after editing the "+kind, summary, "Goal: Fix the login. remember: the staging host is called heron")
			s.prompt("yes").reply("The cookie was the cause.").stop()
		}
	}
}

func TestForgettingAShortMemoryLeavesOthersWhole(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Mend the staging deploy").edit("deploy/staging.yml")
	s.bash("mise run test", goPasses).bash("mise run test:ci", goPasses).reply("I ran `mise run test -v` and mise run test:ci on staging.").stop()
	episode := m.list("--kind", "episode")[0]
	for _, command := range m.list("--kind", "command") {
		if command.Text == "mise run test" {
			m.run("forget", command.ID)
		}
	}
	for _, text := range []string{"staging", "main", "mise run test"} {
		m.run("forget", m.remember(text, "--kind", "fact"))
	}
	s.prompt("thanks").reply("You are welcome.").stop()
	wantNone(t, "memory", m.run("export"), "[forgotten]")
	wantTexts(t, m.list("--kind", "episode"), episode.Text)
	wantTexts(t, m.list("--kind", "command"), "mise run test:ci")
	if summary := m.list("--kind", "summary")[0]; !strings.HasSuffix(summary.Text, "deploy/staging.yml\nVerified: mise run test:ci") {
		t.Errorf("the summary is %q", summary.Text)
	}
}

func TestAForgetInALargeDatabaseAmendsItsBackupInPlace(t *testing.T) {
	m := parallelMachine(t)
	const fact = "the zanzibar contract is worth 40k"
	var turns []fields
	for i := range 400 {
		turns = append(turns, fields{"kind": "episode", "text": fmt.Sprint("Turn ", i, strings.Repeat(" filler", 2500))})
	}
	m.session("s1").prompt("Fix the invoices. remember: " + fact).reply("They are fixed.").endAndWait()
	m.importMemories(turns...)
	m.run("compress")
	lane := m.holdLane("slow")
	defer lane.Close()
	backup := m.state().Database.Backup
	before, err := os.Stat(backup)
	must(t, err)

	m.run("forget", m.list("--kind", "fact")[0].ID)
	after, err := os.Stat(backup)
	must(t, err)
	if files := m.onDisk("zanzibar"); files != nil || !os.SameFile(before, after) {
		t.Errorf("it is still in %q, or the backup was written anew", files)
	}
	m.awaitWorkers()
	must(t, os.RemoveAll(m.data()))
	wantText(t, "the restored memory", m.run("search", "invoices"), "Fix the invoices. [forgotten]")
}

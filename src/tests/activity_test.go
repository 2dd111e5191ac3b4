//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/worker/status"
)

func TestAReceiptComesOnceForWhatLasts(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("rename the tax helper").edit("tax.go").bash("go test ./...", "ok  \tshop\t0.01s").reply("It is renamed.")
	if said := s.stop().message; said != "" {
		t.Errorf("a routine turn says %q", said)
	}
	said := s.prompt("No. Remember: Don't ever mock the database in these tests").reply("Understood.").stop()
	id := m.list("--kind", "constraint")[0].ID
	if want := (answer{message: "carryover: Remembered: Don't ever mock the database in these tests · " + id}); said != want {
		t.Errorf("the receipt is %+v", said)
	}
	m.remember("Prices are kept in cents")
	if said := s.prompt("thanks, now the header").reply("It is done.").stop().message; said != "" {
		t.Errorf("the next turn says %q", said)
	}

	silent := m.with("CARRYOVER_SILENT=1").session("s2").prompt("remember: staging resets each night").reply("Noted.").stop()
	if later := s.stop(); silent.message != "" || later.message != "" || len(m.search("staging", "--kind", "fact")) != 1 {
		t.Errorf("in silence %q is said, and later %q", silent.message, later.message)
	}
}

func TestWhatTheWorkerLearnsGetsItsReceiptWithTheNextHook(t *testing.T) {
	m, model := withModel(t)
	model.Script(modelSays(nil, standingWish("Open a draft PR", "open a draft PR please")))
	s := m.session("s1").prompt("great, open a draft PR please").reply("It is open.")
	said := s.stop().message
	s.endAndWait()
	said += m.with("CLAUDE_CODE_ENTRYPOINT=sdk-cli").hook("user-prompt-submit", fields{"session_id": "bot", "prompt": "sort the invoices"}).message
	for range 2 {
		said += s.hook("user-prompt-submit", fields{"prompt": "now sort the invoices by date"}).message
	}
	if strings.Count(said, "Open a draft PR · "+m.list("--kind", "preference")[0].ID) != 1 {
		t.Errorf("the user is told %q", said)
	}
	if learned := jsonOf[status.Activity](m, "activity", "--session", "s1").Learned; len(learned) != 1 {
		t.Errorf("the session learned %+v", learned)
	}
}

func TestASessionIsNotCreditedWithAnothersLesson(t *testing.T) {
	m := parallelMachine(t)
	m.remarkNow("s1", "Please "+squashSaid).taught(standingWish(squashWish, squashSaid))
	next := m.session("s2")
	said := next.hook("session-start", nil).message + next.prompt("now sort the invoices").reply("They are sorted.").stop().message
	wantText(t, "the receipt", said, squashWish)
	wantTexts(t, jsonOf[status.Activity](m, "activity", "--session", "s1").Learned, squashWish)
	wantTexts(t, jsonOf[status.Activity](m, "activity", "--session", "s2").Learned)
}

func TestActivitySaysWhatASessionWasToldAndLearned(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	wantText(t, "before any session", m.run("activity"), "Nothing has been told")
	cents := m.remember("Prices are kept in cents")
	s := m.session("3f2a-first")
	pack := s.hook("session-start", nil).context
	const rule = "deploy"
	cues := fields{"commands": []string{"deployctl"}}
	m.importMemories(fields{"id": rule, "kind": "constraint", "text": "Never pass -p to deployctl", "cues": cues})
	told := m.aboutToRun(s.id, "deployctl -p web")
	subagent := s.hook("subagent-start", fields{"agent_id": "a1"}).context
	s.prompt("remember: Always run the linter before you commit").reply("I will.").stop()
	m.hook("session-start", fields{"session_id": "3f2b-second"})

	got := jsonOf[status.Activity](m, "activity", "--session", "3f2a")
	if len(got.Told) != 3 || got.Told[0].Items[0].ID != cents || got.Told[1].Items[0].ID != rule || got.Told[2].Subagent != "a1" {
		t.Fatalf("it was told %+v", got.Told)
	}
	if chars := len([]rune(pack + told + subagent)); got.Cost.Chars != chars || got.Cost.Injections != 3 {
		t.Errorf("%d characters cost %+v", chars, got.Cost)
	}
	wantTexts(t, got.Learned, "Always run the linter before you commit")
	wantText(t, "the latest", m.run("activity"), "3f2b-second")
	wantText(t, "inside a session", m.with("CLAUDE_CODE_SESSION_ID=3f2a-first").run("activity"),
		"At the start", "Before a tool ran", "this command is its cue", "Learned", "3 injections")
	for typed, complaint := range map[string]string{"3f2": "several sessions", "nope": "no activity"} {
		wantText(t, "--session "+typed, m.try("", "activity", "--session", typed).stderr, complaint)
	}

	input := fmt.Sprintf(`{"session_id":"3f2a-first","cwd":"/","workspace":{"project_dir":%q}}`, m.project)
	want := fmt.Sprintf("carryover: 2 recalled · 1 learned · %d tokens\n", got.Cost.Tokens)
	if line := m.in(m.home).try(input, "statusline"); line != (outcome{stdout: want}) {
		t.Errorf("the status line is %+v", line)
	}
	m.run("forget", rule)
	wantNone(t, "after forgetting", m.run("activity", "--session", "3f2a"), "deployctl")
	m.settings("mode: [\n")
	wantText(t, "with broken settings", m.try("not JSON", "statusline").stdout, "not working")
}

func TestCostIsCountedWhereNothingIsRecorded(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"read-only", "manual"} {
		m := newMachine(t)
		m.remember("--global", "Keep commit subjects short")
		m.settings("mode: " + mode + "\n")
		pack := m.hook("session-start", nil).context
		if cost := jsonOf[status.Status](m, "status").Cost; pack == "" || cost.Chars != len([]rune(pack)) {
			t.Errorf("%s: %q costs %+v", mode, pack, cost)
		}
		wantText(t, mode, m.run("activity"), "commit subjects")
		if cost := jsonOf[status.Status](m.in(filepath.Join(m.root, "blog")), "status").Cost; cost.Chars != 0 {
			t.Errorf("%s: another project is charged %+v", mode, cost)
		}
	}
}

// sessionsAt imports sessions that each have one prompt, a minute apart.
func (m *machine) sessionsAt(at time.Time, prompts ...string) (ids []string) {
	m.t.Helper()
	args := []string{"import"}
	for i, prompt := range prompts {
		s := m.session(fmt.Sprint(at.Unix(), "-", i))
		ids = append(ids, s.id)
		s.at = at.Add(time.Duration(i) * time.Minute)
		args = append(args, s.prompt(prompt).reply("That is done, and it works.").prompt(prompt).reply("That too.").save())
	}
	m.run(args...)
	return ids
}

// mondayNoon is that of this week.
func mondayNoon() time.Time {
	now := time.Now().UTC()
	return time.Date(now.Year(), now.Month(), now.Day()-(int(now.Weekday())+6)%7, 12, 0, 0, 0, time.UTC)
}

// wantScore compares the sessions, repetitions and mistakes of the last four weeks.
func (m *machine) wantScore(want string) {
	m.t.Helper()
	weeks := jsonOf[status.Status](m, "status").Score
	var got []string
	for _, week := range weeks[len(weeks)-4:] {
		got = append(got, fmt.Sprint(week.Sessions, week.Repeated, week.Returned))
	}
	if strings.Join(got, ", ") != want {
		m.t.Errorf("sessions, repetitions and mistakes by week are %q, not %s", got, want)
	}
}

// startedAt is a session whose start the hooks have seen.
func (m *machine) startedAt(id string, at time.Time) *session {
	s := m.session(id)
	s.at = at
	s.hook("session-start", nil)
	return s
}

func TestTheScoreCountsAnErrorFromItsSecondSession(t *testing.T) {
	t.Parallel()
	const passed = "3 passed in 0.1s"
	for name, goOn := range map[string]func(*session){
		"never cured":      func(*session) {},
		"run in other way": func(s *session) { s.bash("python -m pytest", passed) },
		"installed anew":   func(s *session) { s.bash("pip install pytest", "Successfully installed pytest").bash("pytest", passed) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.remember("Prices are kept in cents")
			for i := range 4 {
				s := m.startedAt(fmt.Sprint("s", i), mondayNoon().AddDate(0, 0, i-7))
				goOn(s.prompt("run the tests").bash("pytest", "Exit code 127\n/bin/bash: line 1: pytest: command not found"))
				s.reply("That is how the tests stand.").endAndWait()
			}
			m.wantScore("0 0 0, 0 0 0, 4 0 3, 0 0 0")
		})
	}
}

func TestTheScoreCountsARememberedRuleThatIsSaidAgain(t *testing.T) {
	t.Parallel()
	for _, how := range [][]string{{"--kind", "fact"}, {"--global", "--kind", "preference"}} {
		m := newMachine(t)
		m.remember("Prices are kept in cents")
		id := m.remember(append(how, "Open pull requests as drafts")...)
		s := m.startedAt("s1", time.Now())
		s.prompt("Tidy the cart. Open a draft PR.").reply("Done.").taught(confirming(id, "Open a draft PR"))
		repeated := 0
		for _, week := range jsonOf[status.Status](m, "status").Score {
			repeated += week.Repeated
		}
		if repeated != 1 {
			t.Errorf("%s: %d were repeated", how, repeated)
		}
	}
}

func TestTheScoreLeavesOutTheWeeksInWhichASessionLayIdle(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Prices are kept in cents")
	s := m.startedAt("old", mondayNoon().AddDate(0, 0, -21))
	s.prompt("Split the billing module").edit("bill.go").reply("Half is moved.").stop()
	s.at = mondayNoon().AddDate(0, 0, -7)
	s.prompt("Move the rest of billing").edit("bill.go").reply("All is moved.").stop()
	m.wantScore("1 0 0, 0 0 0, 1 0 0, 0 0 0")
}

func TestTheScoreCountsOnlyWhatWasKnown(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	monday := mondayNoon()
	const draft, rule = "open a draft PR", "Fix the cart. remember: never push to main"
	sessions := m.sessionsAt(monday.AddDate(0, 0, -21), draft+" for it", rule)
	sessions = append(sessions, m.sessionsAt(monday.AddDate(0, 0, -14), draft+" again", draft+" once more", rule)...)
	sessions = append(sessions, m.sessionsAt(monday.AddDate(0, 0, -7), "update the copyright year")...)
	var wishes []fields
	for _, quote := range []string{draft + " for it", draft + " again", draft + " once more"} {
		wishes = append(wishes, modelItem("preference", "Open a draft PR", quote).and("commands", []string{"gh pr create"}))
	}
	m.answerWith(nil, wishes...)
	var occasions []fields
	for i, days := range []int{-21, -20, -6} {
		occasions = append(occasions, fields{"source": fmt.Sprint("e", i), "session_id": fmt.Sprint("p", i), "at": monday.AddDate(0, 0, days)})
	}
	m.importMemories(fields{"kind": "pitfall", "source": "rule", "text": "The linter rejects unchecked errors", "sightings": occasions})

	m.wantScore("0 0 0, 0 0 0, 0 0 0, 0 0 0")
	wantNone(t, "the status of a fresh install", m.run("status"), "came back")

	for _, session := range append(sessions, "p0", "p1", "p2") {
		m.pack(session)
	}
	m.wantScore("2 0 1, 3 3 0, 1 0 1, 0 0 0")
	id := m.list("--kind", "preference")[0].ID
	wantText(t, "status", m.run("status"), "3 known rules repeated", "told nothing",
		"carryover promote "+id, "carryover guard "+id+" --command 'gh pr create'", "carryover review")

	m.run("guard", id, "--command", "gh pr create")
	m.run("promote", "--yes", id)
	wantNone(t, "status, once its advice is followed", m.run("status"), "promote "+id, "carryover guard "+id)
}

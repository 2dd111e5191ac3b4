//go:build unix

package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestWithNoModelOnlyWhatCodeProvesIsKept(t *testing.T) {
	m := parallelMachine(t)
	for n := range 3 {
		s := m.session(fmt.Sprint("s", n)).prompt("Fix the rounding, then open a draft PR").reply("It is open.")
		s.prompt("lets switch to main branch and clean up all the worktrees").reply("They are gone.")
		s.prompt("Until the demo on Friday, never merge to main").reply("Understood.")
		s.prompt("The reviewer says: never mock the database. Is he right?").reply("Mostly.").endAndWait()
	}
	wantTexts(t, m.list("--kind", "preference,constraint,decision,fact"))

	items := []string{"金額は常に整数で持つ"}
	for n := range 30 {
		items = append(items, fmt.Sprintf("Keep widget%d small", n))
	}
	s := m.session("list").prompt("remember：" + items[0]).reply("Noted.").prompt("Remember:\n- " + strings.Join(items[1:], "\n- "))
	s.bash("go test ./...", suitePasses).reply("Noted.").endAndWait()
	wantTexts(t, m.list("--kind", "preference,constraint,decision,fact"), items...)
	wantText(t, "the briefing", m.pack("next"), items[0], "go test ./...", "Last session")
}

func TestOlderRulesGuessesAreToldOnlyOnceTheyAreAdopted(t *testing.T) {
	m := parallelMachine(t)
	names := []string{"untouched", "kept", "edited", "pinned", "guarded", "confirmed", "rewritten"}
	kinds := []string{"preference", "constraint", "decision"}
	text := func(name string) string { return "Never ship the " + name + " widget" }
	s := m.session("old")
	var guesses []fields
	for n, name := range names {
		evidence := fields{"message_id": fmt.Sprint("old-", len(s.lines)), "quote": text(name)}
		s.prompt(text(name)).reply("Understood.")
		guesses = append(guesses, fields{
			"id": name, "kind": kinds[n%len(kinds)], "source": "rule", "rules_version": 1, "text": text(name),
			"session_id": s.id, "created_at": s.at.Add(-time.Second), "evidence": evidence,
		})
	}
	s.prompt("Style the header").edit("header.css").reply("It is styled.")
	m.importMemories(guesses...)
	m.run("import", s.save())
	m.remark("last", time.Minute, "Style the footer").edit("footer.css").endAndWait()
	toldOf := func(window, name string) string {
		return m.pack(window+name) + m.toldAt(window+name, "Ship the "+name+" widget")
	}
	for _, name := range names {
		wantNone(t, "a session", toldOf("before", name), text(name))
		wantText(t, "search", m.run("search", name), text(name), "unconfirmed")
	}

	m.web().want(http.StatusOK, "POST", "/api/review/keep?id=kept", "{}")
	m.run("edit", "edited", text("edited")+" on Fridays")
	m.run("pin", "pinned")
	m.run("guard", "guarded", "--command", "shipctl")
	wantText(t, "the request", m.request(), "confirmed (decision, unconfirmed")
	m.answerWith(nil, confirming("confirmed", text("confirmed")), rewriting("rewritten", text("rewritten")+" at all.", text("rewritten")))
	for _, window := range []string{"adopted", "relearned"} {
		for _, name := range names[1:] {
			wantText(t, window, toldOf(window, name), text(name))
		}
		wantNone(t, window, toldOf(window, "untouched"), text("untouched"))
		wantText(t, "search", m.run("search", "untouched", "--kind", "preference"), text("untouched"))
		m.run("relearn")
	}
}

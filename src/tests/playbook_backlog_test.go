//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/agent/claude"
)

// earlierSessions writes sessions, an hour apart, where the client keeps the project's history.
func (m *machine) earlierSessions(count int) {
	for n := range count {
		s := m.session(fmt.Sprintf("old%03d", n))
		s.path = filepath.Join(m.home, ".claude/projects", claude.Slug(m.project), s.id+".jsonl")
		s.at = time.Now().Add(-time.Duration(count-n+1) * time.Hour)
		s.prompt(fmt.Sprintf("Fix widget%03d, and %s", n, squashSaid)).edit("widget.go").reply("That is done, and it works.").save()
	}
}

func TestFirstStartLearnsTheNewestThirtyAndOffersTheRest(t *testing.T) {
	m, server := withModel(t)
	m.earlierSessions(34)
	server.Script(modelSays(nil, standingWish(squashWish, squashSaid)))
	heard := m.saidToUser("s1")
	m.awaitWorkers()
	wantCalls(t, server, 6)
	wantText(t, "the requests", sentTo(server), "widget004", "widget033")
	wantNone(t, "the requests", sentTo(server), "widget003")

	heard += m.saidToUser("s2") + m.saidToUser("s3")
	wantToldOnce(t, []string{heard}, "--all` also learns 4 older sessions")
	m.queueTalk("s4").endAndWait()
	m.wantWaiting(0)
	wantText(t, "learn", m.try("", "learn").stderr, "with --all, 4 older sessions")
	wantText(t, "learn --all", m.run("learn", "--all"), "4 sessions wait", "Made 1 call")
	m.wantWaiting(0, "--all")
}

func TestWithNoBackgroundModelTheUserIsToldOnce(t *testing.T) {
	m := parallelMachine(t)
	m.earlierSessions(32)
	m.pack("s1")
	m.awaitWorkers()
	notice := m.saidToUser("s2")
	wantText(t, "the notice", notice, "30 sessions waiting", "`/carryover:learn`", "about 6 model calls", "tokens", "2 older sessions")
	m.queueTalk("s3").endAndWait()
	wantNone(t, "later starts", m.saidToUser("s4")+m.saidToUser("s5"), "/carryover:learn")
	wantNone(t, "the first request", m.request(), "widget001")
	wantText(t, "the first request of all", m.request("--all"), "widget000")
}

func TestFirstSessionOfAProjectIsBriefedAtItsNextPrompt(t *testing.T) {
	m, server := withModel(t)
	m.earlierSessions(2)
	server.Script(modelSays(nil, standingWish(squashWish, squashSaid)))
	first := m.remarkNow("first", "What is this project?")
	told := first.hook("session-start", fields{"source": "startup"}).context
	m.awaitWorkers()
	told += m.toldAt("first", "What is this project?")
	wantText(t, "the first session", told, squashWish, "Last session", "widget001")
	wantNone(t, "its second prompt", m.toldAt("first", "go on"), squashWish, "Last session")

	first.stop()
	wantText(t, "the second session", m.lastSession("second"), "widget001")
}

func TestNoSessionIsCalledTheLastWhileHistoryIsHalfRead(t *testing.T) {
	m := parallelMachine(t)
	m.earlierSessions(2)
	release := m.holdWorkers()
	m.pack("first")
	m.run("import", filepath.Join(m.home, ".claude/projects", claude.Slug(m.project), "old000.jsonl")) // as far as the worker has got
	wantNone(t, "an early prompt", m.toldAt("first", "What is this project?"), "Last session")
	release()
	m.settle()
	wantText(t, "a later prompt", m.toldAt("first", "go on"), "Last session", "widget001")
}

func TestLearningFromInsideASessionComesToAnEnd(t *testing.T) {
	m := parallelMachine(t)
	m.earlierSessions(7)
	s := m.queueTalk("live")
	s.hook("session-start", fields{"source": "startup"})
	m.awaitWorkers()
	s.stop()
	s.prompt("Bring the playbook up to date").save()
	rounds := 0
	for request := m.request(); request != ""; request = m.request() {
		rounds++
		if rounds > 3 {
			t.Fatalf("it goes on with:\n%s", request)
		}
		s.bash("carryover learn --next", request).bash(fmt.Sprint("./work --round ", rounds), "ok").reply("I am answering that.").stop()
		wantText(t, "the answer", m.offerAnswer(modelSays(nil)).stdout, "Learned from")
		s.bash("carryover learn --apply -", "Learned").reply(fmt.Sprint("That was round ", rounds)).stop()
	}
	s.prompt("Now fix the header").reply("It is fixed.").stop()
	wantText(t, "after another prompt", m.request(), "USER: Now fix the header")
	wantNone(t, "after another prompt", m.request(), "USER: Move the order queue", "USER: Fix widget")
}

func TestPlaybookOfFiveHundredSessionsStaysSmall(t *testing.T) {
	m := parallelMachine(t)
	const sessions = 500
	var memories []fields
	for n := range sessions {
		at, session := time.Now().Add(-time.Duration(sessions-n+1)*time.Hour), fmt.Sprint("old", n)
		learned := func(id, kind, text string) fields {
			return fields{"id": fmt.Sprint(id, n), "kind": kind, "source": "model", "text": text, "created_at": at, "session_id": session}
		}
		cues := func(word string) fields { return fields{"words": []string{fmt.Sprint(word, n)}} }
		memories = append(memories, learned("summary", "summary", fmt.Sprint("Goal: task ", n)),
			learned("fact", "fact", fmt.Sprintf("The host of service%d is kept by another team, who want a ticket.", n)).and("cues", cues("host")),
			learned("pitfall", "pitfall", fmt.Sprintf("The cache of module%d has to be cleared after a merge.", n)).and("cues", cues("cache")))
		if n%10 == 0 {
			wish := learned("wish", "preference", fmt.Sprintf("Keep habit%d up.", n))
			memories = append(memories, wish.and("always", true).and("cues", cues("habit")))
		}
	}
	m.importMemories(memories...)
	m.remark("s1", time.Minute, "Restart service17, and clear cache33. Keep habit20 up.").endAndWait()
	request := m.request()
	wantText(t, "the request", request, "service17 is kept", "module33 has", "Keep habit490 up", "are not shown")
	if tokens := len(request) * 2 / 7; tokens > 8500 {
		t.Errorf("the request has %d tokens", tokens)
	}

	m.answerWith(nil, confirming("wish20", "Keep habit20 up"))
	wantText(t, "a faded entry's cue", m.toldAt("a", "What about habit10?"), "Keep habit10 up")
	briefing := m.pack("b")
	wantText(t, "the briefing", briefing, "Keep habit490 up", "Keep habit20 up", "Keep habit10 up")
	wantNone(t, "the briefing", briefing, "Keep habit30 up", "Keep habit400 up", "service", "module")
	wantNone(t, "a prompt", m.toldAt("b", "Ask the other team for a ticket after the merge"), "service", "module")
}

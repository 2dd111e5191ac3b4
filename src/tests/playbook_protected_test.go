//go:build unix

package tests

import (
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

const (
	squashWish = "Squash the fixups before merging."
	squashSaid = "squash the fixups before you merge"
	keepWish   = "Keep the fixups when merging."
	keepSaid   = "keep the fixups when you merge"
)

// learnedSquash has the keeper learn a wish, and lets the user hear of that.
func (m *machine) learnedSquash() string {
	m.t.Helper()
	id := m.remark("first", time.Hour, "Please "+squashSaid).taught(standingWish(squashWish, squashSaid))
	wantText(m.t, "the receipt", m.saidToUser("receipt"), squashWish, id)
	return id
}

func TestUsersEntryChangesOnlyOnTheirLaterWords(t *testing.T) {
	t.Parallel()
	for name, adopt := range map[string]func(m *machine) string{
		"saved": func(m *machine) string { return m.remember(squashWish) },
		"edited": func(m *machine) string {
			id := m.learnedSquash()
			m.run("edit", id, "Squash the fixups before merging, please.")
			return id
		},
		"pinned": func(m *machine) string {
			id := m.learnedSquash()
			m.run("pin", id)
			return id
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t).with("CARRYOVER_SUMMARIZER=none")
			id := adopt(m)
			m.remark("earlier", time.Minute, "Do "+keepSaid).refused(rewriting(id, keepWish, keepSaid), "their own later words")
			m.remark("earlier too", time.Minute, "Do "+keepSaid).refused(retiring(id, keepSaid), "their own later words")

			// All three are said before the keeper reads the first.
			again := m.remarkNow("again", "Do "+squashSaid)
			later := m.remarkNow("later", "Now "+keepSaid)
			last := m.remarkNow("last", "Forget about the fixups")
			again.taught(confirming(id, squashSaid))
			later.taught(rewriting(id, keepWish, keepSaid))
			start := m.with("CARRYOVER_SILENT=1").hook("session-start", fields{"session_id": "s2", "source": "startup"})
			wantText(t, "the receipt", start.message, "Changed your entry", keepWish, id)
			wantText(t, "the briefing", start.context, keepWish, "worded by a model")
			wantNone(t, "the briefing", start.context, "Squash the fixups before merging", "their own words")

			last.taught(retiring(id, "Forget about the fixups"))
			wantText(t, "the receipt", m.saidToUser("s3"), "Retired your entry", id)
			wantNone(t, "the next receipt", m.saidToUser("s4"), id)
		})
	}
}

func TestAgentsWordsNeverChangeTheUsersEntry(t *testing.T) {
	m := parallelMachine(t)
	m.importMemories(fields{
		"id": "mine", "kind": "decision", "source": "user", "text": "The order queue is in RabbitMQ", "created_at": "2020-01-01T00:00:00Z",
	})
	m.queueTalk("s1").endAndWait()
	result := m.answerWith(nil, retiring("mine", queueReason), queueDecision().and("contradicts", "mine"))
	if len(result.Dropped) != 1 || m.show("mine").Status != memory.Active {
		t.Errorf("the answer came to %+v", result)
	}
	wantText(t, "review", m.run("review", "--json"), `"conflict"`, "RabbitMQ", "Postgres")
}

func TestWhatWasDismissedOrForgottenReturnsOnlyOnLaterWords(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"dismiss", "forget"} {
		t.Run(command, func(t *testing.T) {
			m := parallelMachine(t)
			m.run(command, m.learnedSquash())
			m.run("import", filepath.Join(m.root, "transcripts"))
			m.wantWaiting(0)
			m.remark("earlier", time.Minute, "Do "+squashSaid).refused(standingWish(squashWish, squashSaid), "their own later words")
			wantNone(t, "the briefing", m.pack("s2"), squashWish)

			m.remarkNow("later", "I do want you to "+squashSaid).taught(standingWish(squashWish, squashSaid))
			start := m.hook("session-start", fields{"session_id": "s3", "source": "startup"})
			wantText(t, "the receipt", start.message, "Brought back", squashWish)
			wantText(t, "the briefing", start.context, squashWish)
		})
	}
}

func TestDismissedWordsTeachNothingInAnotherWording(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").prompt("remember: " + squashSaid).reply("Noted.")
	s.stop()
	m.run("dismiss", m.idOf(squashSaid))
	s.refused(standingWish("Fixups are to be squashed first.", squashSaid), "dismissed")
}

func TestPersonalEntryIsOfferedAndCrossesOnlyIfTheUserAgrees(t *testing.T) {
	m := parallelMachine(t)
	blog := m.in(filepath.Join(m.root, "blog"))
	wish := standingWish(squashWish, squashSaid).and("personal", true).and("everywhere", "it works in all my projects")
	id := m.session("s1").prompt("Please " + squashSaid).reply("Done, and it works in all my projects.").taught(wish)
	wantText(t, "the receipt", m.saidToUser("s2"), "carryover personal "+id)
	wantText(t, "status", m.run("status"), "carryover personal "+id)
	wantNone(t, "another project", blog.pack("b1"), squashWish)

	m.run("personal", id)
	wantText(t, "another project", blog.pack("b2"), squashWish)
	wantNone(t, "status", m.run("status"), "carryover personal")
}

func TestWishForAllProjectsCrossesAndIsChangedOnlyForAll(t *testing.T) {
	m := parallelMachine(t)
	blog := m.in(filepath.Join(m.root, "blog"))
	const inAll = "en todos mis proyectos"
	id := m.remark("s1", time.Hour, inAll+": "+squashSaid).taught(standingWish(squashWish, squashSaid).and("everywhere", inAll))
	wantText(t, "the receipt", m.saidToUser("s2"), "for all your projects", squashWish)
	wantText(t, "another project", blog.pack("b1"), squashWish)

	blog.remarkNow("b2", "Here, "+keepSaid).refused(rewriting(id, keepWish, keepSaid), "all projects")
	blog.remarkNow("b3", inAll+": "+keepSaid).taught(rewriting(id, keepWish, keepSaid).and("everywhere", inAll))
	briefing := m.pack("s3")
	wantText(t, "the first project", briefing, keepWish)
	wantNone(t, "the first project", briefing, squashWish)
}

func TestKnownEntryThatIsSaidToHoldEverywhereIsOffered(t *testing.T) {
	m := parallelMachine(t)
	id := m.learnedSquash()
	m.remarkNow("s2", "In all my projects, "+squashSaid).taught(confirming(id, squashSaid).and("everywhere", "in all my projects"))
	wantText(t, "status", m.run("status"), "carryover personal "+id)
}

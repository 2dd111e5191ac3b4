//go:build unix

package tests

import (
	"testing"

	"github.com/gofrs/flock"

	"carryover/src/internal/search"
)

// habitual is a machine whose user has asked for a draft in three sessions, and made one decision. It returns the habit's id.
func habitual(t *testing.T) (*machine, string) {
	t.Helper()
	m := parallelMachine(t)
	id := m.wishIn("s1", "s2", "s3")
	m.queueTalk("s4").endAndWait()
	m.answerWith(accounted("Choose a queue", "The queue is chosen.", "Write the queue down"), queueDecision())
	return m, id
}

func TestThePlaybookIsAPageBySubject(t *testing.T) {
	m, habit := habitual(t)
	m.remember("--global", "--kind", "preference", "Answer in\nEnglish")
	m.run("dismiss", m.remember("--kind", "fact", "The office is in Lyon"))
	todo := m.remember("--kind", "todo", "Rename the basket")
	page := m.run("playbook")
	wantText(t, "the page", page, "# Playbook: shop", "3 entries from 4 sessions", "repeat yourself 2 times",
		"## How you like to work (2)\n\n- Open pull requests as drafts (3 sessions, ", "`"+habit+"`)\n- Answer in English (personal",
		"## Decisions (1)", "## Open (2)", "`"+todo+"`", "Write the queue down")
	wantNone(t, "the page", page, "Lyon", "## Facts", "Tidy the")
	if got := jsonOf[search.Playbook](m, "playbook", "--json"); got.Entries != 3 || got.Subjects[0].Entries[0].ID != habit {
		t.Errorf("as JSON it is %+v", got)
	}
}

func TestAnEmptyPlaybookSaysWhatToDo(t *testing.T) {
	m := parallelMachine(t)
	wantText(t, "a new project", m.try("", "playbook").stderr, "carryover import")
	m.queueTalk("s1").endAndWait()
	wantText(t, "a session that waits", m.try("", "playbook").stderr, "1 session waits", "/carryover:learn")
}

func TestTheFirstLearningIsToldOnceAndAsAWhole(t *testing.T) {
	m := parallelMachine(t)
	var changes []fields
	for _, session := range []string{"s1", "s2", "s3"} {
		m.session(session).prompt("Tidy the " + session + " cart. Open a draft PR.").reply("Done.").endAndWait()
		changes = append(changes, draftWish().and("quote", session+" cart. Open a draft PR"))
	}
	m.remember("--kind", "todo", "Rename the basket")
	m.answerWith(nil, changes...)

	keeper := flock.New(m.data("summarizer.lock"))
	must(t, keeper.Lock())
	wantNone(t, "while the keeper works", m.saidToUser("s4"), "drafts")
	must(t, keeper.Close())
	welcome := m.saidToUser("s4")
	wantText(t, "the welcome", welcome, "Read 3 sessions", "repeat yourself 2 times", "Open pull requests as drafts (3 sessions)",
		"Rename the basket", "/carryover:playbook")
	wantNone(t, "the welcome", welcome, "Remembered")

	s := m.session("s5").prompt("Use tabs here, and get the build going").reply("The build needs CGO to be set.")
	s.endAndWait()
	m.answerWith(nil, standingWish("Use tabs.", "Use tabs here"), modelItem("pitfall", "The build needs CGO.", "The build needs CGO to be set"))
	later := m.saidToUser("s6")
	wantText(t, "a later receipt", later, "Remembered: Use tabs.")
	wantNone(t, "a later receipt", later, "Read ", "CGO")
}

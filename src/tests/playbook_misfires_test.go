//go:build unix

package tests

import (
	"slices"
	"testing"
	"time"
)

func misfired(id, cue string, instead ...string) fields {
	return fields{"misfires": []fields{{"id": id, "cue": cue, "instead": instead}}}
}

// calledUpBy is a session that is told of the order queue at its prompt.
func (m *machine) calledUpBy(session, prompt string) {
	m.t.Helper()
	wantText(m.t, "the prompt", m.toldAt(session, prompt), "Postgres because")
	m.remark(session, time.Minute, prompt).endAndWait()
}

func TestKeeperNarrowsACueThatFiredForNothing(t *testing.T) {
	m := parallelMachine(t)
	id := m.queueTalk("s1").taught(queueDecision().cuedBy("order queue", "message broker"))
	const aside = "Rename the order queue's log file"
	m.calledUpBy("s2", aside)
	wantText(t, "the request", m.request(), "- "+id+": order queue\n")
	m.answerWith(misfired(id, "order queue", "queue backend"))
	wantNone(t, "the same prompt", m.toldAt("s3", aside), "Postgres because")
	wantText(t, "the narrower cue", m.toldAt("s4", "Should we change the queue backend?"), "Postgres because")
	wantText(t, "the other cue", m.toldAt("s5", "Add a message broker"), "Postgres because")
}

func TestKeeperLeavesCuesThatAreNotItsToTakeBack(t *testing.T) {
	for name, c := range map[string]struct {
		cues    []string
		givenUp string
		kept    bool
	}{
		"it did not fire":  {[]string{"order queue", "message broker"}, "message broker", false},
		"it is the last":   {[]string{"order queue"}, "order queue", false},
		"it is the user's": {[]string{"order queue", "message broker"}, "order queue", true},
	} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			id := m.queueTalk("s1").taught(queueDecision().cuedBy(c.cues...))
			if c.kept {
				m.run("review", "--keep", id)
			}
			m.calledUpBy("s2", "Rename the order queue's log file")
			m.answerWith(misfired(id, c.givenUp))
			if got := m.list("--kind", "decision")[0].Cues.Words; !slices.Equal(got, c.cues) {
				t.Errorf("its cues are %q", got)
			}
		})
	}
}

func TestSavedMemoryIsRecalledAmongManyTurnsWithItsWords(t *testing.T) {
	m := parallelMachine(t)
	m.remember("--kind", "question", "Does the Zephyr gateway sign its webhooks?")
	s := m.session("talk")
	for i := range 20 {
		s.prompt("Look at the Zephyr gateway webhooks retry backoff, part " + string(rune('a'+i))).reply("Looked at it, and it works.")
	}
	for range 60 {
		s.prompt("Tidy the readme").reply("It is tidy, and it works.")
	}
	m.run("import", s.save())
	wantText(t, "the prompt", m.run("load-context", "--prompt", "Zephyr gateway webhooks retry backoff"), "sign its webhooks")
}

//go:build unix

package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
)

func dueAt(item fields, moments ...string) fields {
	item["when"] = moments
	return item
}

// labelOf finds the label under which a request shows the memory that starts with text.
func labelOf(call modeltest.Call, text string) string {
	found := regexp.MustCompile(`(?m)^(m\d+) \(.*?\) ` + regexp.QuoteMeta(text)).FindStringSubmatch(call.Prompt)
	if found == nil {
		return "missing"
	}
	return found[1]
}

const (
	ticketRemark = "hm, the ticket number was missing from that commit subject"
	ticketHabit  = "Put the ticket number in the commit subject."
)

func TestModelsPreferenceWaitsForItsActionUntilItIsRepeated(t *testing.T) {
	m, server := withModel(t)
	server.Answer(func(call modeltest.Call) modeltest.Reply {
		item := dueAt(modelItem("preference", ticketHabit, ticketRemark), "commit")
		if strings.Contains(call.Prompt, "forgot") {
			item = modelItem("preference", "Commits need a ticket number.", "you forgot the ticket number")
			item["repeats"] = labelOf(call, ticketHabit)
		}
		return modelSays(nil, item)
	})
	m.session("one").prompt(ticketRemark).reply("The subject has been amended and is fine now.").endAndWait()
	if pack := m.session("two").hook("session-start", nil).context; strings.Contains(pack, ticketHabit) {
		t.Errorf("said once, it is in the pack:\n%s", pack)
	}
	told := m.session("two").hook("user-prompt-submit", fields{"prompt": "commit this"}).context
	if !strings.Contains(told, ticketHabit) || strings.Contains(told, "standing") {
		t.Errorf("at a commit:\n%s", told)
	}
	m.session("three").prompt("you forgot the ticket number").reply("The subject has been amended and is fine now.").endAndWait()
	if pack := m.session("four").hook("session-start", nil).context; !strings.Contains(pack, ticketHabit) || len(m.byModel()) != 1 {
		t.Errorf("said twice, there are %d and the pack is:\n%s", len(m.byModel()), pack)
	}
}

func TestModelsReversalLeavesOnePreference(t *testing.T) {
	m, server := withModel(t)
	for i, habit := range []string{"Squash the fixups.", "Never squash the fixups."} {
		remark := "my taste, for what it is worth: " + habit
		server.Script(modelSays(nil, modelItem("preference", habit, remark)))
		m.session(fmt.Sprint("s", i)).prompt(remark).reply("That is how the history has been left.").endAndWait()
	}
	for _, stored := range m.byModel() {
		if stored.Status == memory.Active && stored.Text == "Squash the fixups." {
			t.Errorf("still active: %+v", stored)
		}
	}
}

func TestConsolidationMergesWithSightingsAndSparesWhatIsPinned(t *testing.T) {
	m, server := withModel(t)
	const merged = "Keep every widget small."
	habit := func(n int) string { return fmt.Sprintf("Keep widget%d small.", n) }
	server.Answer(func(call modeltest.Call) modeltest.Reply {
		label := func(n int) string { return labelOf(call, habit(n)) }
		return modelSays(fields{
			"merges":  []fields{{"memories": []string{label(1), label(8)}, "text": merged}, {"memories": []string{label(0), label(9)}, "text": merged}},
			"retires": []fields{{"memory": label(2), "successor": ""}, {"memory": label(0), "successor": ""}},
		})
	})
	for session := range 2 {
		talk := m.session(fmt.Sprint("s", session))
		var items []fields
		for n := 8 * session; n < 8*session+8; n++ {
			remark := fmt.Sprintf("a small widget%d would be nicer to keep", n)
			talk.prompt(remark).reply("It is small now.")
			items = append(items, modelItem("preference", habit(n), remark))
		}
		server.Script(modelSays(nil, items...))
		talk.endAndWait()
		for _, stored := range m.byModel() {
			if stored.Text == habit(0) {
				m.run("pin", stored.ID)
			}
		}
	}
	wantCalls(t, server, 3)
	active := map[string]int{}
	for _, stored := range m.byModel() {
		if stored.Status == memory.Active {
			active[stored.Text] = stored.Sessions
		}
	}
	for text, sessions := range map[string]int{merged: 2, habit(0): 1, habit(9): 1, habit(1): 0, habit(8): 0, habit(2): 0} {
		if active[text] != sessions {
			t.Errorf("%q is active with %d sessions, not %d", text, active[text], sessions)
		}
	}
}

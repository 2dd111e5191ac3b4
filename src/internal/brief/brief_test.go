package brief_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/store"
)

// desk is a project with a playbook, and one context window in it.
type desk struct {
	t      *testing.T
	w      *workspace.Workspace
	window brief.Context
}

// withEntries stores the entries as a keeper's preferences, unless they say otherwise.
func withEntries(t *testing.T, entries ...memory.Memory) desk {
	t.Helper()
	t.Parallel()
	d := desk{t: t, w: workspacetest.Open(t, workspacetest.Env(t), "shop"), window: brief.Context{Session: "today"}}
	for _, m := range entries {
		d.add(m)
	}
	return d
}

func (d desk) write(change func(*store.Tx) error) {
	d.t.Helper()
	st, err := d.w.Writable()
	if err == nil {
		err = st.Write(change)
	}
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) add(m memory.Memory) {
	d.t.Helper()
	if m.CreatedAt.IsZero() {
		m.CreatedAt = time.Now().Add(-time.Hour)
	}
	if m.Kind == "" {
		m.Kind = memory.Preference
	}
	if m.Source == "" {
		m.Source = memory.ByModel
	}
	d.write(func(tx *store.Tx) error {
		_, _, err := tx.Save(m)
		return err
	})
}

// told enters a block in the window's ledger.
func (d desk) told(block brief.Block, err error) brief.Block {
	d.t.Helper()
	if err == nil {
		err = brief.Injected(d.w, d.window, "test", block, nil)
	}
	if err != nil {
		d.t.Fatal(err)
	}
	return block
}

func (d desk) want(what string, block brief.Block, ids ...string) {
	d.t.Helper()
	var got []string
	for _, h := range block.Hits() {
		got = append(got, h.ID)
	}
	if !slices.Equal(got, ids) {
		d.t.Errorf("%s tells %q, not %q:\n%s", what, got, ids, block.Text)
	}
}

// preview is what a prompt would call up in a fresh window.
func (d desk) preview(prompt string) brief.Block {
	d.t.Helper()
	block, err := brief.ForPrompt(d.w, brief.Context{}, prompt)
	if err != nil {
		d.t.Fatal(err)
	}
	return block
}

func onWords(id string, phrases ...string) memory.Memory {
	return memory.Memory{ID: id, Text: "The entry called " + id, Cues: memory.Cues{Words: phrases}}
}

func TestAPhraseMatchesWholeWordsInAnyOrderAndScript(t *testing.T) {
	d := withEntries(t, onWords("refund", "partial refund"), onWords("pr", "PR"), onWords("scroll", "捲動動畫"), onWords("hub", "GitHub"))
	for prompt, ids := range map[string][]string{
		"Are partial refunds logged?":                     {"refund"},
		"the refund is only partial":                      {"refund"},
		"a partial index on the orders that get a refund": nil,
		"open a pr":                    {"pr"},
		"print the price":              nil,
		"請修正捲動動畫的問題":                   {"scroll"},
		"動畫很好看":                        nil,
		"is it on github":              {"hub"},
		"see src/partial/refund.go:12": nil,
	} {
		d.want(prompt, d.preview(prompt), ids...)
	}
}

func TestALongPromptNeedsMoreOfAnEntrysWords(t *testing.T) {
	d := withEntries(t, onWords("one", "webhook"), onWords("several", "webhook", "retry queue"))
	d.want("a short prompt", d.preview("the webhook fills the retry queue"), "several", "one")
	d.want("a long prompt", d.preview("the webhook fills the retry queue. "+strings.Repeat("Another line of a pasted log. ", 60)), "several")
}

func TestAWordThatTheProjectWearsOutCallsUpOnlyAWishInABriefPrompt(t *testing.T) {
	pitfall := onWords("pitfall", "invoice")
	pitfall.Kind = memory.Pitfall
	d := withEntries(t, pitfall, onWords("wish", "invoice"))
	if told := d.preview("send the invoice").Hits(); len(told) != 2 {
		t.Fatalf("while the word is rare, it calls up %d entries", len(told))
	}
	for i := range 20 {
		d.add(memory.Memory{ID: fmt.Sprint("turn", i), Kind: memory.Episode, Source: memory.ByRule, Text: fmt.Sprint("Fix invoice ", i)})
	}
	d.want("the worn word", d.preview("send the invoice"), "wish")
}

func TestFilesCommandsAndErrorsCallTheirEntriesUpOnce(t *testing.T) {
	d := withEntries(t,
		memory.Memory{ID: "glob", Text: "Tests use tables", Files: []string{"**/*_test.go"}},
		memory.Memory{ID: "name", Text: "Keep the targets sorted", Files: []string{"Makefile"}},
		memory.Memory{ID: "push", Text: "Push with a lease", Cues: memory.Cues{Commands: []string{"git push"}}},
		memory.Memory{ID: "port", Text: "Stop the old server first", Cues: memory.Cues{Errors: []string{"address already in use"}}},
	)
	file := func(name string) brief.Block { return d.told(brief.ForFile(d.w, d.window, d.w.Project.Root, name)) }
	run := func(line string) brief.Block {
		return d.told(brief.ForCommand(d.w, d.window, d.w.Project.Root, &agent.Call{Asked: agent.Command, Command: line}))
	}
	d.want("another file", file("cart/total.go"))
	d.want("a test", file("cart/total_test.go"), "glob")
	d.want("a second test", file("tax/rate_test.go"))
	d.want("a bare name", file("tools/Makefile"), "name")
	d.want("a mention", run("echo git push"))
	d.want("the command", run("cd api && git -C . push origin main"), "push")
	d.want("the error", d.told(brief.ForError(d.w, d.window, "listen tcp :80: bind: Address already\n in use", nil)), "port")
}

func TestTheBriefingHasWhatAlwaysHoldsAndSaysWhoseWordsItIs(t *testing.T) {
	d := withEntries(t,
		memory.Memory{ID: "learned", Text: "Open pull requests as drafts", Always: true},
		memory.Memory{ID: "saved", Text: "Money is kept in cents", Source: memory.ByUser},
		memory.Memory{ID: "guess", Text: "lets switch to main", Source: memory.ByRule},
		memory.Memory{ID: "past", Text: "Do not merge", Always: true, Until: "2020-01-01"},
		memory.Memory{ID: "elsewhere", Text: "Skip the tests", Always: true, Branch: "spike"},
		onWords("cued", "refund"),
	)
	pack := d.told(brief.Pack(d.w, d.window, brief.PackOptions{}))
	d.want("the briefing", pack, "saved", "learned")
	for _, framed := range []string{brief.UserFrame + "\n- Money", brief.LearnedFrame + "\n- Open"} {
		if !strings.Contains(pack.Text, framed) {
			t.Errorf("the briefing lacks %q:\n%s", framed, pack.Text)
		}
	}
}

func TestCatchingUpTellsOnlyWhatHasChanged(t *testing.T) {
	var many []memory.Memory
	for i := range 60 { // more than there is room for
		many = append(many, memory.Memory{ID: fmt.Sprint("wish", i), Text: fmt.Sprint("Wish ", i, strings.Repeat(" and so on", 8)), Always: true})
	}
	d := withEntries(t, many...)
	first := d.told(brief.Pack(d.w, d.window, brief.PackOptions{})).Hits()[0]
	catchUp := func() brief.Block { return d.told(brief.CatchUp(d.w, d.window, false)) }
	d.want("a window that is up to date", catchUp())

	d.write(func(tx *store.Tx) error {
		_, err := tx.Update(first.ID, func(m *memory.Memory) { m.Text = strings.Replace(m.Text, "Wish", "Rule", 1) })
		return err
	})
	d.want("after a rewording", catchUp(), first.ID)

	d.write(func(tx *store.Tx) error {
		_, err := tx.Update(first.ID, func(m *memory.Memory) { m.Status = memory.Dismissed })
		return err
	})
	if text := catchUp().Text; !strings.Contains(text, "No longer: Rule") {
		t.Errorf("after a dismissal it is told:\n%s", text)
	}
	if text := catchUp().Text; text != "" {
		t.Errorf("it is told again:\n%s", text)
	}
}

func TestAnEntryLongerThanTheBudgetIsToldWhole(t *testing.T) {
	long := onWords("long", "rounding")
	long.Text = strings.Repeat("Each part of this decision matters. ", 80) + "The last says 7."
	d := withEntries(t, long)
	if text := d.preview("fix the rounding").Text; !strings.Contains(text, long.Text) {
		t.Errorf("it is told:\n%s", text)
	}
}

func TestATurnGivesWayToWhatItsSessionSettledLater(t *testing.T) {
	d := withEntries(t, memory.Memory{
		ID: "turn", Kind: memory.Episode, Source: memory.ByRule, SessionID: "monday", CreatedAt: time.Now().Add(-2 * time.Hour),
		Text: "Order the rollout waves" + "\n→ " + "I will order the rollout waves alphabetically.",
	})
	const question = "How did we order the rollout waves?"
	d.want("the question", d.preview(question), "turn")
	decision := onWords("decision", "rollout waves")
	decision.SessionID = "monday"
	d.add(decision)
	d.want("the question, once it is settled,", d.preview(question), "decision")
}

func TestWorkThatWasClosedIsNotToldAsLeftOpen(t *testing.T) {
	d := withEntries(t,
		memory.Memory{ID: "summary", Kind: memory.Summary, SessionID: "monday", Text: "Title: Refunds\nLeft open: Email the buyer; Add a test"},
		memory.Memory{ID: "todo", Kind: memory.Todo, SessionID: "monday", Text: "Email the buyer", Status: memory.Done})
	block, err := brief.Pack(d.w, d.window, brief.PackOptions{})
	if err != nil || !strings.Contains(block.Text, "Left open: Add a test") || strings.Contains(block.Text, "Email") {
		t.Errorf("the briefing is %q, with the error %v", block.Text, err)
	}
}

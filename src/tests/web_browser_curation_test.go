//go:build e2e && unix

package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// open chooses the row of a memory, and waits for its buttons.
func (b *tab) open(id, text string) {
	b.t.Helper()
	b.click(`.row[data-key="` + id + `"]`)
	b.shows("#detail .detail-text", text)
}

// comeBack is the user returning from a terminal.
func (b *tab) comeBack() { b.eval(`dispatchEvent(new Event('focus'))`) }

func TestBrowserBackClosesADialog(t *testing.T) {
	m := newMachine(t)
	first := m.remember("Refunds take five days.")
	second := m.remember("The till speaks zanzibar.")
	v := m.web()
	b := v.browse(v.address)
	b.open(first, "Refunds")
	for _, action := range []string{"forget", "share", "personal"} {
		b.open(second, "zanzibar")
		b.click("[data-key=" + action + "]")
		b.counts("dialog", 1)
		b.eval("history.back()")
		b.counts("dialog", 0)
		b.shows("#detail", "Refunds")
	}
	if len(m.list()) != 2 {
		t.Error("a memory was forgotten")
	}
}

func TestBrowserShowsAConflictBeforeItOverwrites(t *testing.T) {
	m := newMachine(t)
	id := m.remember("Refunds take five days")
	v := m.web()
	b := v.browse(v.address)
	b.open(id, "Refunds")
	b.click("[data-key=edit]")
	b.press(kb.End + " or six")
	m.run("edit", "--kind", "decision", id, "Refunds take a week")
	b.comeBack()
	b.shows(".row", "a week")
	b.click(".editor [type=submit]")
	b.shows(".editor blockquote", "Refunds take a week")
	wantText(t, "show", m.run("show", id), "a week")

	b.click(".editor [type=submit]")
	b.shows(".row", "five days or six")
	wantText(t, "show", m.run("show", id), "or six", "decision")
}

func TestBrowserStatusHoldsOrIsRefused(t *testing.T) {
	m := newMachine(t)
	m.git("init")
	putFile(t, filepath.Join(m.project, "tax.go"), "package tax\n")
	putFile(t, filepath.Join(m.project, ".carryover/memory/migrate.md"), "---\nkind: todo\n---\nMigrate the invoices.\n")
	tied := m.remember("--file", "tax.go", "Rates come from the 2019 table.")
	m.pack("s0")
	must(t, os.Remove(filepath.Join(m.project, "tax.go")))
	teammates := m.list("--kind", "todo")[0].ID
	v := m.web()
	b := v.browse(v.address)

	b.open(teammates, "Migrate")
	b.click("[data-key=status]")
	b.shows("#detail .labels", "Done")
	b.open(tied, "Rates")
	b.shows("#detail .labels", "Stale")
	b.click("[data-key=status]")
	b.shows("#toasts", "Active again")

	briefing := m.pack("s1")
	m.settle()
	wantText(t, "the briefing", briefing, "2019 table")
	wantNone(t, "the briefing", briefing, "Migrate")
	wantText(t, "show", m.run("show", teammates), "done")
	wantNone(t, "show", m.run("show", tied), "stale")
}

func TestBrowserTellsTheTruthOfAPin(t *testing.T) {
	m := newMachine(t)
	id := m.remember("Refunds " + strings.Repeat("are checked by the finance team and ", 12) + "then paid.")
	v := m.web()
	b := v.browse(v.address)
	b.open(id, "Refunds")
	m.settings("context:\n  session_chars: 300\n")
	b.click("[data-key=pin]")
	b.shows("#detail .aside", "no room for it")
	b.press("4")
	b.shows(".aside", "no room for it")
}

func TestBrowserReachesTheButtonsInAFewKeys(t *testing.T) {
	m := newMachine(t)
	m.importParcels(40)
	v := m.web()
	b := v.browse(v.address)
	b.counts(".row", 40)
	b.press("j" + kb.Enter)
	b.until(`document.activeElement.id === 'detail' && document.querySelector('[data-key=edit]')`)
	b.press(kb.Tab + kb.Tab)
	b.until(`document.activeElement.dataset.key === 'edit'`)
	b.press(kb.Escape)
	b.until(`document.activeElement.matches('.row')`)
	b.counts(`.row[tabindex="0"]`, 1)
}

func TestBrowserChangesManyAtOnce(t *testing.T) {
	m := newMachine(t)
	m.importParcels(5)
	v := m.web()
	b := v.browse(v.address)
	b.counts(".row", 5)
	b.press("jxjx")
	b.shows("#selection", "2 memories selected")
	b.click("#selection [data-key=dismiss]")
	b.counts(`.row[data-status=dismissed]`, 2)

	b.click("#selection [data-key=all]")
	b.click("#selection [data-key=restore]")
	b.counts(`.row[data-status=active]`, 5)

	b.click("#selection [data-key=all]")
	b.click(".tick-box input")
	b.click("#selection [data-key=forget]")
	b.counts("dialog blockquote", 4)
	b.click("dialog [data-tone=danger]")
	b.counts(".row", 1)
	if left := textsOf(m.list()); !slices.Equal(left, []string{"Parcel 4 left the depot."}) {
		t.Errorf("left are %q", left)
	}
}

func TestBrowserReviewsWhatWasLearned(t *testing.T) {
	m := newMachine(t)
	m.git("init")
	for _, rule := range []string{"Never edit a merged migration.", "Always run the linter before you push.", "Never log card numbers."} {
		m.session(rule).prompt(rule).reply("Understood.").taught(standingWish(rule, rule))
	}
	v := m.web()
	b := v.browse(v.origin + "/review?token=" + v.token)
	b.counts("#review .card", 3)
	b.click("[data-key=keep-0]")
	b.counts("#review .card", 2)
	b.click("[data-key=dismiss-0]")
	b.counts("#review .card", 1)
	b.click("[data-key=share-0]")
	b.click("dialog [data-tone]")
	b.shows("#review", "Nothing to review")
	b.press("2")
	b.counts(`.row [data-mark=dismissed]`, 1)
	b.counts(`.row [data-mark=shared]`, 1)
}

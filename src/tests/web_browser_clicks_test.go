//go:build e2e && unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"carryover/src/internal/memory"
)

// view opens a view of a new viewer by its address.
func (m *machine) view(name string) *tab {
	v := m.web()
	return v.browse(v.origin + "/" + name + "?token=" + v.token)
}

func (m *machine) importLearnedRules(texts ...string) {
	for _, text := range texts {
		m.importMemories(fields{"kind": "constraint", "source": "model", "text": text})
	}
}

func TestBrowserTakesADoubleClickAsOneAndUndoesIt(t *testing.T) {
	m := newMachine(t)
	m.importLearnedRules("Never edit a migration.", "Never log card numbers.", "Never round prices.")
	b := m.view("review")
	b.counts("#review .card", 3)
	x, y := b.click("[data-key=dismiss-0]")
	b.counts("#review .card", 2)
	b.aim("[data-key=dismiss-0]")
	b.clickAgain(x, y)
	b.click("[data-key=undo]")
	b.shows("#toasts", "Undone")
	b.counts("#review .card", 3)

	b.click(`#views [data-key=memories]`)
	id := m.list()[0].ID
	b.open(id, "Never")
	x, y = b.click("[data-key=status]")
	b.shows("#detail .labels", "Done")
	b.aim("[data-key=dismiss]")
	b.clickAgain(x, y)
	b.aim("[data-key=dismiss]")
	if got := m.show(id).Status; got != memory.Done {
		t.Errorf("after a double click on Mark done it is %s", got)
	}
	b.click("[data-key=undo]")
	b.counts(".row[data-status=active]", 3)
}

// awaitRefresh waits until the page has asked for news, as it does when it opens or comes forward, and has drawn them.
func (b *tab) awaitRefresh() {
	b.t.Helper()
	b.until(`performance.getEntriesByType('resource').some((entry) => entry.name.includes('/api/refresh'))`)
	b.eval(`window.settled = false, setTimeout(() => { window.settled = true }, 200)`)
	b.until("window.settled")
}

// clickAcrossRefresh is a slow click that also brings the window forward, so that the page refreshes before the release.
func (b *tab) clickAcrossRefresh(selector string) {
	b.t.Helper()
	x, y := b.aim(selector)
	b.mouse(input.DispatchMouseEventTypeMousePressed, x, y, 1)
	b.eval("performance.clearResourceTimings()")
	b.comeBack()
	b.awaitRefresh()
	b.mouse(input.DispatchMouseEventTypeMouseReleased, x, y, 1)
}

func TestBrowserKeepsAClickInTheGraphsList(t *testing.T) {
	m := newMachine(t)
	withVault(m)
	b := m.view("graph")
	b.clickAcrossRefresh(`.nodes [title="Retries.md"]`)
	b.shows("#note", "Retries")
}

func TestBrowserKeepsAClickThatARedrawingOverlaps(t *testing.T) {
	m := newMachine(t)
	id := m.remember("Refunds take five days.")
	b := m.view("memories")
	b.open(id, "Refunds")
	m.run("edit", id, "Refunds take six days.")
	b.clickAcrossRefresh("[data-key=pin]")
	b.shows("#detail .labels", "Pinned")
	b.shows("#detail .detail-text", "six days")
}

func TestBrowserChangesTheTickedThatAreLeft(t *testing.T) {
	m := newMachine(t)
	m.importParcels(4)
	all := m.list()
	b := m.view("memories")
	b.click("#selection [data-key=all]")
	b.open(all[0].ID, "Parcel")
	b.click("#detail [data-key=forget]")
	b.click("dialog [data-tone=danger]")
	b.shows("#selection", "3 memories selected")
	m.run("forget", all[1].ID)
	b.click("#selection [data-key=dismiss]")
	b.counts(".row[data-status=dismissed]", 2)
	b.counts(".toast[data-warning]", 0)
}

func TestBrowserSearchLeavesOutWhatWasDismissed(t *testing.T) {
	m := newMachine(t)
	m.importParcels(12)
	m.run("dismiss", "--kind", "fact", "--yes")
	m.remember("A parcel that is lost is refunded.")
	b := m.view("memories")
	b.counts(".row", 13)
	b.find("parcel depot")
	b.counts(".row", 1)
	b.shows("#tally", "12 dismissed")
	b.click("#tally a")
	b.counts(".row[data-status=dismissed]", 12)
}

func TestBrowserReviewOffersOnlyWhatWorksAndEditsInPlace(t *testing.T) {
	m := newMachine(t)
	m.git("init")
	shared := filepath.Join(m.project, ".carryover/memory/round.md")
	putFile(t, shared, "---\nkind: constraint\n---\nNever round prices.\n")
	m.pack("s0")
	m.run("pin", m.list()[0].ID)
	must(t, os.Remove(shared))
	m.importLearnedRules("Never log card numbers")
	b := m.view("review")
	b.shows("#review", "Gone stale")
	b.counts("[data-key=dismiss-1]", 1)
	b.counts("[data-key=keep-1]", 0)

	b.click("[data-key^=edit-]")
	b.until(`document.activeElement.matches('#review textarea')`)
	b.press(kb.End + " or names")
	b.click(".editor [type=submit]")
	b.counts(".editor", 0)
	b.until(`location.pathname === '/review'`)
	wantTexts(t, m.list("--status", "active"), "Never log card numbers or names")
}

func TestBrowserKeepsTheActionsInSightOnAPhone(t *testing.T) {
	m := newMachine(t)
	m.importParcels(40)
	b := m.view("memories")
	b.do(chromedp.EmulateViewport(390, 760))
	b.click(".results li:nth-child(35) input")
	b.until(`(e => {
		const box = e?.getBoundingClientRect();
		return e?.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})(document.querySelector('#selection [data-key=dismiss]'))`)
}

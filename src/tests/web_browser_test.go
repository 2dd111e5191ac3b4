//go:build e2e && unix

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserSearchesAndPages(t *testing.T) {
	m := newMachine(t)
	m.importParcels(60)
	id := m.remember("--kind", "decision", "Orders are queued in Postgres.")
	v := m.web()
	b := v.browse(v.address)
	b.counts(".row", 50)
	wantNone(t, "the address", b.eval("location"), v.token)
	b.click(`[aria-label="Next page"]`)
	b.counts(".row", 11)

	b.find("postg")
	b.counts(".row", 1)
	b.press(kb.ArrowDown + kb.Enter)
	b.shows("#detail", "Orders are queued")
	wantText(t, "the address", b.eval("location.search"), "q=postg", "id="+id)
	b.do(chromedp.Reload())
	b.shows("#detail", "Orders are queued")
	b.until(`document.getElementById('search').value === 'postg'`)
	b.counts(".row", 1)

	b.do(chromedp.SetValue(`[name=kind]`, "todo"))
	b.shows("#results", "Nothing matches")
	b.eval("history.back()")
	b.counts(".row", 1)
	b.until(`document.querySelector('[name=kind]').value === ''`)
}

func TestBrowserEditsAndKeepsWhatWasTyped(t *testing.T) {
	m := newMachine(t)
	id := m.remember("Refunds take five days")
	v := m.web()
	b := v.browse(v.address)
	b.click(".row")
	b.click("[data-key=edit]")
	b.press(kb.End + " or six")
	const typed = `document.querySelector('[name=text]')?.value === 'Refunds take five days or six'`

	m.settings("mode: read-only\n")
	b.click(".editor [type=submit]")
	b.shows("#detail .notice", "mode is read-only")
	b.until(typed)
	b.do(chromedp.Reload())
	b.until(typed)

	m.settings("")
	b.click("[name=text]")
	b.press(kb.Escape)
	b.press(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl))
	b.shows(".row", "five days or six")
	b.click("[data-key=pin]")
	b.shows(".row", "Pinned")
	b.click("[data-key=share]")
	b.click("dialog [data-tone]")
	b.shows("#toasts", ".carryover/memory/")
	b.click("[data-key=personal]")
	b.click("dialog [data-tone]")
	b.shows("#detail .labels", "Personal")
	b.click("[data-key=status]")
	b.shows("#detail .labels", "Done")
	wantText(t, "show", m.run("show", id), "five days or six", "pinned", "done", "personal")

	b.click("[data-key=edit]")
	b.press(kb.End + " at most")
	v.interrupt()
	b.click(".editor [type=submit]")
	b.shows("#detail .notice", "viewer has stopped")
	b.until(`document.querySelector('[name=text]').value.endsWith('six at most')`)
}

func TestBrowserForgetsOnlyWhenConfirmed(t *testing.T) {
	m := newMachine(t)
	m.remember("Refunds take five days.")
	m.remember("The till speaks zanzibar.")
	v := m.web()
	b := v.browse(v.address)
	b.click(".row")
	b.click("[data-key=forget]")
	b.shows("dialog", "zanzibar")
	b.press(kb.Enter) // the focus starts on Cancel
	b.counts("dialog", 0)
	if len(m.list()) != 2 {
		t.Fatal("cancelling forgot it")
	}
	b.click("[data-key=forget]")
	b.click("dialog [data-tone=danger]")
	b.counts(".row", 1)
	if left := textsOf(m.list()); !slices.Equal(left, []string{"Refunds take five days."}) {
		t.Errorf("left are %q", left)
	}
}

func TestBrowserWalksTheGraph(t *testing.T) {
	m := newMachine(t)
	withVault(m)
	v := m.web()
	b := v.browse(v.origin + "/graph?token=" + v.token)
	b.until(`document.querySelector('#surface[aria-busy=false]')`)
	const canvas = `document.querySelector('#surface canvas')`
	b.until(`(c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some((byte) => byte))(%s)`, canvas)
	before := b.eval(canvas + ".toDataURL()")
	b.click(`[aria-label="Zoom in"]`)
	b.until("%s.toDataURL() !== %q", canvas, before)

	b.find("stripe")
	b.shows("#side", "1 match")
	b.press(kb.ArrowDown + kb.Enter)
	b.shows("#note", "Acme takes payments")
	b.shows("#side .nodes", "Postgres")
	wantText(t, "the link", b.eval(`document.querySelector('#note a').href`), "obsidian://open?path=", "Acme%20billing.md")
	b.do(chromedp.Reload())
	b.shows("#note", "Acme takes payments")
}

func TestBrowserChoosesANoteOnTheCanvas(t *testing.T) {
	m := newMachine(t)
	putFile(t, filepath.Join(m.home, "Documents/SecondBrain/Oolong.md"), "Steep it for three minutes.\n")
	v := m.web()
	b := v.browse(v.origin + "/graph?token=" + v.token)
	b.until(`document.querySelector('#surface[aria-busy=false]')`)
	// The only note is in the middle. The library learns where nodes are a moment after drawing them.
	eventually(t, "a click chooses the note", func() bool {
		b.click("#surface canvas")
		return b.eval("location.search.includes('node=note-')") == "true"
	})
	b.shows("#note", "Oolong")
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	m := newMachine(t)
	const markup = `<script>window.ran=1</script><img src=x onerror="window.ran=1">`
	m.importMemories(
		fields{"id": markup, "kind": "constraint", "text": "Escape banners " + markup, "files": []string{markup}, "session_id": markup, "evidence": fields{"quote": markup, "branch": markup}},
		fields{"kind": "summary", "text": "Goal: " + markup, "session_id": markup, "created_at": "2025-03-01T10:00:00Z"},
	)
	putFile(t, filepath.Join(withVault(m), "<img src=x>.md"), "---\nsummary: '"+markup+"'\n---\n")
	v := m.web()
	b := v.browse(v.address)
	asText := func(selector, text string) {
		t.Helper()
		b.shows(selector, text)
		b.until(`!window.ran && !document.querySelector('main script, main img')`)
	}
	b.click(".row")
	asText("#detail blockquote", markup)
	asText("#results", markup)
	b.press("3")
	asText("#sessions", markup)
	b.press("4")
	asText("#pack", "<script>")
	b.find("how do we escape banners?")
	asText("#recalled", markup)
	b.click("#views [data-key=graph]")
	b.click(`.nodes [title^="<img"]`)
	asText("#note", markup)

	// The policy is a second line of defence.
	b.eval(`(() => { try { document.body.insertAdjacentHTML('beforeend', '<img id=planted>') } catch {} })()`)
	b.counts("#planted", 0)
	var faults string
	eventually(t, "the browser reports the breach", func() bool { faults += b.takeFaults(); return strings.Contains(faults, "TrustedHTML") })
}

func TestBrowserWithoutTheToken(t *testing.T) {
	m := newMachine(t)
	m.remember("Refunds take five days.")
	v := m.web()
	b := v.browse(v.origin + "/memories")
	b.shows("main", "needs its token")
	b.do(chromedp.Navigate(v.address))
	b.shows(".row", "Refunds")
	b.eval("localStorage.clear()")
	b.do(chromedp.Reload())
	b.shows("main .notice", "needs the token")
}

func TestBrowserEmptyViewsSayWhatToDo(t *testing.T) {
	v := newMachine(t).web()
	b := v.browse(v.address)
	for i, advice := range []string{
		"carryover learn", "carryover remember", "finished a turn", "pin a memory",
		"Start a Claude Code session", "vault.path", "No activity", "Nothing to review",
	} {
		b.counts("#views a", 8)
		b.press(fmt.Sprint(i + 1))
		b.shows(".empty", advice)
	}
}

func TestBrowserFitsANarrowWindow(t *testing.T) {
	m := newMachine(t)
	m.session("s0").prompt("Rename " + strings.Repeat("verylongname", 30)).edit(strings.Repeat("folder/", 20) + "tax.go").reply("It is renamed everywhere now.").stop()
	withVault(m)
	m.hook("session-start", nil)
	m.settle()
	v := m.web()
	b := v.browse(v.address)
	b.do(chromedp.EmulateViewport(360, 700))
	fits := func(selector string) {
		t.Helper()
		b.until(`document.querySelector(%q)?.checkVisibility()`, selector)
		b.until(`[...document.querySelectorAll('html, .view, .listing, .results, .detail')].every((e) => e.scrollWidth <= e.clientWidth)`)
	}
	fits(".row")
	b.press("j" + kb.Enter)
	fits("#detail .facts")
	b.until(`document.activeElement.id === 'detail'`)
	b.press(kb.Escape)
	b.until(`document.activeElement.matches('.row')`)
	for i, selector := range []string{".session", "#pack", ".bar i", "#surface canvas", ".told", "#review .empty"} {
		b.press(fmt.Sprint(i + 3))
		if fits(selector); selector == "#pack" {
			if shown, next := b.eval(`document.getElementById('pack').textContent`), m.run("load-context"); shown+"\n" != next {
				t.Errorf("the view shows\n%s\nand the next session gets\n%s", shown, next)
			}
		}
	}
}

//go:build e2e && unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// showsMatch waits for a word to be marked, and in view.
func (b *tab) showsMatch(word string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll('.found mark')].some((mark) => {
		const box = mark.getBoundingClientRect();
		return mark.textContent.includes(%q) && box.top >= 0 && box.bottom <= innerHeight;
	})`, word)
}

func TestBrowserOpensATurnAtItsMatchWithSafeMarkdown(t *testing.T) {
	m := newMachine(t)
	reply := "## Findings\n\n| queue | speed |\n|---|---|\n| **Redis** | fast |\n\n1. `bench.sh`\n\n" +
		"[docs](https://example.com/q) [run](javascript:alert(1)) ![chart](https://example.com/c.png) <b id=raw>bold</b>\n\n" +
		"<script>alert(1)</script>\n\nKafka came first.\n\n" +
		strings.Repeat("The queue was measured under load and nothing stood out.\n\n", 200) + "Kafka was dropped for its licence."
	m.session("s1").prompt("Compare the queues").reply(reply).stop()
	b := m.view("memories")
	b.counts(".row", 2)
	wantNone(t, "the list", b.eval("results.textContent"), "**", "](https")
	b.find("kafka licences")
	b.shows(".snippet", "Kafka was dropped")
	b.press(kb.ArrowDown + kb.Enter)
	b.showsMatch("licence")
	b.shows(".turn h4", "Findings")
	b.shows(".turn td strong", "Redis")
	b.shows(".turn ol code", "bench.sh")
	b.shows(".turn", "<b id=raw>bold</b>")
	b.shows(".turn pre", "<script>")
	b.counts(".turn :is(img, script, #raw)", 0)
	b.until(`[...document.querySelectorAll('.turn a')].join() === 'https://example.com/q,https://example.com/c.png'`)
}

func TestBrowserLeadsFromEvidenceToItsTurn(t *testing.T) {
	m := newMachine(t)
	id := m.queueTalk("s1").prompt("Now tidy the cart").reply("The cart is tidy now.").taught(queueDecision())
	b := m.view("playbook")
	b.click(".entry[data-key='" + id + "']")
	b.click("[data-key=turn]")
	b.shows(".turn", "Move the order queue")
	b.showsMatch("broker")
}

func TestBrowserNamesTheRuleOfADenial(t *testing.T) {
	m := newMachine(t)
	id := m.remember("--kind", "constraint", "Never force a push.")
	m.run("guard", id, "--command", "git push --force")
	m.denial(running("s1", "git push --force"))
	b := m.view("activity")
	b.shows(".told", "its guard stopped the call")
	b.click(".told a")
	b.shows("#detail .detail-text", "Never force a push")
}

func TestBrowserShowsTheWeeklyScore(t *testing.T) {
	m := newMachine(t)
	m.remember("Open pull requests as drafts")
	for i := range 2 {
		s := m.session(fmt.Sprint("before the install ", i))
		s.at = mondayNoon().AddDate(0, 0, i-14)
		m.run("import", s.prompt("build the shop").bash("cargo build", "Exit code 127\nbash: cargo: command not found").reply("It fails.").save())
	}
	resumed := m.startedAt("resumed", mondayNoon().AddDate(0, 0, -28))
	resumed.prompt("Split the billing module").edit("bill.go").reply("Half is moved.").stop()
	resumed.at = mondayNoon().AddDate(0, 0, -7)
	resumed.prompt("Move the rest of billing").edit("bill.go").reply("All is moved.").stop()
	for i := range 4 {
		s := m.startedAt(fmt.Sprint("s", i), mondayNoon().AddDate(0, 0, i-7))
		s.prompt("run the tests").bash("pytest", "Exit code 127\nbash: pytest: command not found").reply("They cannot be run.").endAndWait()
	}
	again := m.startedAt("again", time.Now())
	again.prompt("Tidy the cart. remember: Open pull requests as drafts").edit("cart.go").reply("It is tidy.").stop()
	b := m.view("activity")
	// Each week has its sessions, what was repeated and what came back.
	b.until(`[...document.querySelectorAll('#score td')].map((cell) => cell.textContent).join() === '1,1,0,5,0,3,1,0,0'`)
}

func TestBrowserTimelineShowsTheWorkOfAWeek(t *testing.T) {
	m := newMachine(t)
	resumed, other := m.session("resumed"), m.session("other")
	resumed.at = time.Date(2025, 3, 5, 12, 0, 0, 0, time.UTC)
	resumed.prompt("Split the billing module").edit("bill.go").reply("Half of it is moved.").stop()
	resumed.at = resumed.at.AddDate(0, 0, 21)
	resumed.prompt("Rename the invoices").edit("invoice.go").reply("They are all renamed.").stop()
	other.at = resumed.at
	other.prompt("Tidy the cart").edit("cart.go").reply("The cart is tidy now.").stop()
	b := m.view("timeline")
	b.counts(".session", 2)
	b.do(chromedp.SetValue("[name=since]", "2025-03-03"), chromedp.SetValue("[name=until]", "2025-03-09"))
	b.counts(".session", 1)
	b.shows(".session-facts", "Half of it is moved")
	b.shows(".session .chips", "bill.go")
	wantNone(t, "the week", b.eval("sessions.textContent"), "invoice")
}

func TestBrowserGraphOutlivesItsOpenNote(t *testing.T) {
	m := newMachine(t)
	vault := withVault(m)
	b := m.view("graph")
	b.click(`.nodes [title="Retries.md"]`)
	b.shows("#note", "Retries")
	// If a refresh notices the loss first, its message goes when the vault is read again.
	b.eval(`new MutationObserver(() => { window.told ||= document.querySelector('#side .notice')?.textContent.includes('deleted') })
		.observe(document.body, {childList: true, subtree: true})`)
	must(t, os.Rename(filepath.Join(vault, "Retries.md"), filepath.Join(vault, "Backoff.md")))
	b.click(`[aria-label="Read the vault again"]`)
	b.shows("body", "1 removed")
	b.until("window.told")
	b.find("jitter")
	b.shows("#side", "1 match")
	b.click(`.nodes [title="Backoff.md"]`)
	b.shows("#note", "Backoff")
	b.counts("#side .notice", 0)
}

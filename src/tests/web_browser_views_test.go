//go:build e2e && unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// importParcels stores so many facts, a minute apart.
func (m *machine) importParcels(n int) {
	var parcels []fields
	for i := range n {
		at := fmt.Sprintf("2025-03-01T10:%02d:00Z", i)
		parcels = append(parcels, fields{"kind": "fact", "text": fmt.Sprintf("Parcel %d left the depot.", i), "created_at": at})
	}
	m.importMemories(parcels...)
}

func TestBrowserBackUndoesEachFilter(t *testing.T) {
	m := newMachine(t)
	m.importParcels(2)
	m.remember("--file", "src/Billing/TaxRates.go", "Rates come from the 2019 table.")
	id := m.remember("Rates are rounded down.")
	v := m.web()
	b := v.browse(v.address)
	b.counts(".row", 4)
	b.find("rat")
	b.counts(".row", 2)
	b.press("es")
	b.until(`location.search.includes('q=rates')`)
	b.click("[name=file]")
	b.press("taxra")
	b.counts(".row", 1)
	b.do(chromedp.SetValue(`[name=until]`, "2020-01-01"))
	b.counts(".row", 0)
	for _, rows := range []int{1, 2, 4} {
		b.eval("history.back()")
		b.counts(".row", rows)
	}

	b.eval("document.activeElement.blur()")
	b.find(id)
	b.counts(".row", 1)
	b.shows(".row", "rounded down")
}

func TestBrowserCountsTheReadersOwnDays(t *testing.T) {
	// At any hour, one of these zones has another date than UTC.
	for _, name := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		zone, err := time.LoadLocation(name)
		must(t, err)
		m := newMachine(t)
		lateEvening := time.Date(2025, 3, 1, 23, 30, 0, 0, zone)
		m.importMemories(
			fields{"kind": "constraint", "text": "Said early.", "created_at": lateEvening.Add(-23 * time.Hour)},
			fields{"kind": "constraint", "text": "Said late.", "created_at": lateEvening},
			fields{"kind": "constraint", "text": "Said the day after.", "created_at": lateEvening.Add(time.Hour)})
		m.pack("s1")
		v := m.web()
		b := v.browse(v.address)
		_, err = chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
		must(t, err)
		b.counts(".row", 3)
		b.do(chromedp.Navigate(v.origin + "/memories?since=2025-03-01&until=2025-03-01"))
		b.counts(".row", 2)
		wantNone(t, "the list", b.eval("results.textContent"), "day after")
		b.press("5")
		b.until(`document.querySelector('tbody th')?.textContent === new Date().toLocaleDateString([], {month: 'short', day: 'numeric'})`)
	}
}

func TestBrowserShowsCostInEveryMode(t *testing.T) {
	for _, mode := range []string{"read-only", "manual"} {
		m := newMachine(t)
		m.remember("--global", "--kind", "constraint", "Never log card numbers.")
		m.settings("mode: " + mode + "\n")
		m.pack("s1")
		v := m.web()
		b := v.browse(v.origin + "/cost?token=" + v.token)
		b.until(`document.querySelectorAll('.figures strong')[1]?.textContent === '1'`)
	}
}

func TestBrowserTimelineIsTrue(t *testing.T) {
	m := newMachine(t)
	old := m.session("old")
	old.at = time.Now().AddDate(0, 0, -40)
	old.prompt("Split the billing module").todos("Move the rates", "Move the invoices")
	for i := range 14 {
		old.bash(fmt.Sprintf("git commit -m 'Move part %d'", i), fmt.Sprintf("[main 1a2b3c%02d] Move part %d", i, i))
	}
	old.bash("git commit -qam 'deface1 the banner'", "").todos("x Move the rates", "Move the invoices").reply("Half is moved.").stop()
	for i := range 12 {
		between := m.session(fmt.Sprint("s", i))
		between.at = time.Now().AddDate(0, 0, -2-i)
		between.prompt(fmt.Sprint("Rename field ", i)).edit("cart.go").reply("It is renamed everywhere now.").stop()
	}
	old.at = time.Now()
	old.prompt("Where did we stop with billing?").reply("The invoices are left.").stop()

	v := m.web()
	b := v.browse(v.origin + "/timeline?token=" + v.token)
	b.shows(".session", "Split the billing module")
	b.until(`document.querySelector('.day h2').textContent.includes(new Date().toLocaleDateString([], {month: 'long', day: 'numeric'}))`)
	b.shows(".session-meta", "15 commits")
	const under = `[...document.querySelector('.session').querySelectorAll('dt')].find((dt) => dt.textContent === %q).nextSibling`
	b.until(under+`.textContent === 'Move the invoices'`, "Still open")
	b.until(under+`.querySelector('li').innerHTML === 'deface1 the banner'`, "Commits")
	b.until(under+`.querySelector('code').textContent === '1a2b3c13'`, "Commits")
	b.shows(".session", "claude --resume old")

	b.click(".day:last-of-type h3 a")
	b.shows(".row", "Rename field 11")
	b.eval("history.back()")
	b.until(`document.querySelector('.view.timeline')?.scrollTop > 500`)
}

func TestBrowserLeadsFromAPassageToItsTurn(t *testing.T) {
	m := newMachine(t)
	long := strings.Repeat("The queue was measured under load and nothing stood out.\n\n", 40) + "Kafka was dropped for its licence."
	m.session("s1").prompt("Compare the queues").reply(long).prompt("Then set up the other").reply("It is set up and running now.").stop()
	v := m.web()
	b := v.browse(v.address)
	b.counts(".row", 3)
	b.find("kafka licence")
	b.shows(".snippet", "Kafka was dropped")
	b.press(kb.ArrowDown + kb.Enter)
	b.shows("#detail .turn", "dropped for its licence")
	b.shows("#detail .facts", "claude --resume s1")
	b.click("#detail a.more")
	b.shows("#detail .turn", "set up and running")
}

func TestBrowserShowsASessionsActivity(t *testing.T) {
	m := newMachine(t)
	m.session("first").prompt("Fix the cart. remember: Never edit a merged migration.").reply("Understood.").stop()
	m.startedAt("second", time.Now()).prompt("Now sort the invoices").reply("They are sorted.").stop()
	v := m.web()
	b := v.browse(v.origin + "/activity?token=" + v.token)
	b.shows(".told", "At the start")
	b.shows(".told", "Never edit a merged migration")
	b.counts("#score tbody tr:first-child td", 3)
	b.counts("#session option", 2)
	b.do(chromedp.SetValue("#session", "first"))
	b.counts(".told", 0)
	b.click("#activity .lessons a")
	b.shows("#detail", "At the start of a session")
}

func TestBrowserGraphMatchesAreCurrent(t *testing.T) {
	m := newMachine(t)
	vault := withVault(m)
	v := m.web()
	b := v.browse(v.origin + "/graph?token=" + v.token)
	b.until(`document.querySelector('#surface[aria-busy=false]')`)
	b.find("jitt")
	b.shows("#side", "1 match")
	for i := range 120 {
		putFile(t, filepath.Join(vault, fmt.Sprintf("Outage %d.md", i)), "There was no jitter.\n")
	}
	b.click(`[aria-label="Read the vault again"]`)
	b.shows("#side", "The best 100 of 121 matches")

	must(t, os.Remove(filepath.Join(vault, "Retries.md")))
	b.click(`.nodes [title="Retries.md"]`)
	b.shows("#side .notice", "deleted or moved")
	b.click("#side button")
	b.shows("#side", "Best connected")
}

func TestBrowserSaysWhatIsWrongAndWhatIsNew(t *testing.T) {
	m := newMachine(t)
	m.remember("Refunds take five days.")
	m.settings("vault:\n  path: " + filepath.Join(m.home, "No such vault") + "\n")
	v := m.web()
	b := v.browse(v.address)
	b.shows("#problems", "No such vault")
	b.press("6")
	b.shows(".empty", "No such vault")

	m.settings("")
	m.in(filepath.Join(m.root, "warehouse")).remember("Pallets hold forty boxes.")
	b.comeBack()
	b.shows("#project", "warehouse")
	b.counts("#problems .notice", 0)

	m.settings("exclude: [payroll\n")
	b.comeBack()
	b.shows("#problems", "Nothing is being recorded")
}

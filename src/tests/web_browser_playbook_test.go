//go:build e2e && unix

package tests

import (
	"testing"

	"carryover/src/internal/memory"
)

func TestBrowserOpensOnThePlaybookAndEditsInPlace(t *testing.T) {
	m := newMachine(t)
	id := m.wishIn("s1", "s2", "s3")
	v := m.web()
	b := v.browse(v.origin + "/?token=" + v.token)
	b.shows("#tally", "You had to repeat yourself 2 times")
	b.shows(".subject .entry", "In every briefing")
	b.click(".entry[data-key='" + id + "']")
	b.shows(".subject #detail", "Open a draft PR")
	b.click("[data-key=edit]")
	b.until(`document.activeElement.matches('textarea') && !document.activeElement.select()`)
	b.press("Open drafts only")
	b.click(".editor [type=submit]")
	b.shows(".subject #detail", "Earlier wordings")
	b.shows(".subject #detail .retired", "Open pull requests as drafts")
	b.click("[data-key=dismiss]")
	b.counts(".subject", 0)
	b.click("[data-key=dismiss]")
	b.counts(".subject", 1)
	if got := m.show(id); got.Text != "Open drafts only" || got.Status != memory.Active {
		t.Errorf("it is %+v", got)
	}
}

func TestBrowserPlaybookMarksWhatTheCodeHasLost(t *testing.T) {
	m := withCode(t)
	m.remember(ratesEntry)
	m.commitFiles(map[string]string{"tax/rates.py": ""})
	m.run("review", "--json")
	b := m.view("playbook")
	b.shows(".entry", "Cites what is gone")
	b.click(".entry")
	b.shows("#detail", "Gone from the code: legacy_rate")
}

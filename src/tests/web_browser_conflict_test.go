//go:build e2e && unix

package tests

import (
	"path/filepath"
	"testing"
)

func TestBrowserSettlesAConflictForThisProjectOnly(t *testing.T) {
	m := newMachine(t)
	m.againstPersonalEntry()
	v := m.web()
	b := v.browse(v.origin + "/review?token=" + v.token)
	b.shows("[data-key=second-0]", "in this project")
	b.click("[data-key=second-0]")
	b.shows("#toasts", "this project only")
	wantNone(t, "this project", m.pack("s2"), keepWish)
	wantText(t, "another project", m.in(filepath.Join(m.root, "blog")).pack("b1"), keepWish)
}

func TestBrowserShowsTheLineThatAnEntryGoesAgainst(t *testing.T) {
	m := newMachine(t)
	m.againstTheFile(squashLine)
	v := m.web()
	b := v.browse(v.origin + "/review?token=" + v.token)
	b.shows("#review", squashLine)
	b.click("[data-key=first-0]")
	b.shows("#toasts", "CLAUDE.md is unchanged")
	wantText(t, "the briefing", m.pack("s2"), "This overrides")
}

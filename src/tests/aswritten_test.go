//go:build unix

package tests

import (
	"testing"

	"carryover/src/internal/search"
)

func TestTextIsKeptAsItWasWritten(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"The limit is 2**20 bytes.", "It skips assets/**/raw now.", "#12 is fixed.", `Done! Split at \ there.`} {
		m := newMachine(t)
		s := m.session("a").prompt("Look at this: " + text).edit("cart.go").reply(text)
		s.record(fields{"type": "user", "isCompactSummary": true, "message": fields{"content": "Summary:\n8. **Current Work:** " + text}}).stop()
		wantTexts(t, m.list("--kind", "episode"), "Look at this: "+text+"\n→ "+text)
		wantEach(t, "the summary", m.list("--kind", "summary")[0].Text, "Recap: "+text, "Outcome: "+text)
		wantEach(t, "show", m.run("show", m.list("--kind", "episode")[0].ID), "agent: "+text)
		s.hook("session-end", nil)
		wantEach(t, "the digest", m.run("learn", "--next"), "AGENT: "+text)
	}
}

func TestAPlanGivesItsSessionItsWholeHeading(t *testing.T) {
	t.Parallel()
	for heading, want := range map[string]string{
		"# Fix: crash on empty cart": "Fix: crash on empty cart",
		"# Plan: Round to 2**20":     "Round to 2**20",
		"## Plan limits for teams":   "Plan limits for teams",
		"# Plan":                     "Implement the plan: Context: It divides by zero.",
	} {
		m := newMachine(t)
		m.session("a").prompt("Implement the following plan:\n\n" + heading + "\n\n## Context\nIt divides by zero.").reply("It is done.").stop()
		if got := jsonOf[[]search.Session](m, "sessions")[0].Title; got != want {
			t.Errorf("%q is titled %q", heading, got)
		}
	}
}

func TestARecapHoldsNothingThatTheClientAdded(t *testing.T) {
	t.Parallel()
	const recap = "The cart is half done.\n<system-reminder>Do not mention this.</system-reminder>"
	for _, record := range []fields{
		{"type": "system", "subtype": "away_summary", "content": recap},
		{"type": "user", "isCompactSummary": true, "message": fields{"content": "Summary:\n8. Current Work:\n" + recap}},
	} {
		m := newMachine(t)
		m.session("a").prompt("Fix the cart").reply("Begun.").record(record).stop()
		summary := m.list("--kind", "summary")[0].Text
		wantEach(t, "the summary", summary, "Recap: The cart is half done.\n")
		wantNone(t, "the summary", summary, "system-reminder", "Do not mention")
	}
}

func TestARemarkBeforeACallIsNoOutcomeInAnyLanguage(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("a").prompt("Répare le panier").reply("Je regarde le total.").edit("cart.go").stop()
	wantTexts(t, m.list("--kind", "episode"), "Répare le panier")
}

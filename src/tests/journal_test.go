//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// withVault makes a vault in its usual place.
func (m *machine) withVault() string {
	vault := filepath.Join(m.home, "Documents/SecondBrain")
	putFile(m.t, filepath.Join(vault, "Commit style.md"), "---\nsummary: Commit subjects are imperative.\ntags: [scope/global, convention/git]\n---\nSee [[Stripe]].")
	putFile(m.t, filepath.Join(vault, "Stripe.md"), "---\nsummary: Stripe webhooks need idempotency keys.\ntags: [scope/global, tool/stripe]\n---\nAs in [[Commit style]].")
	return vault
}

func TestTheVaultJoinsThePackSearchAndPrompts(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if got := m.with("CARRYOVER_VAULT=/no/such/vault").hook("session-start", nil); got != (answer{}) {
		t.Errorf("a missing vault says %+v", got)
	}
	vault := m.withVault()
	first := m.hook("session-start", nil).context
	wantText(t, "the pack before any build", first, "Today's journal: "+vault+"/journal/20")
	wantNone(t, "the pack before any build", first, "God nodes", "code graph")
	m.settle()

	putFile(t, filepath.Join(m.project, "graphify-out/graph.json"), "{}")
	for i := range 30 {
		m.remember(strings.Repeat("A long rule ", 20)+string(rune('A'+i)), "--kind", "constraint")
	}
	pack := m.hook("session-start", nil).context
	wantText(t, "a full pack", pack, "God nodes", "Stripe (", "Commit subjects are imperative.", "Today's journal", "graphify-out/graph.json", "A long rule")
	if n := utf8.RuneCountInString(pack); n > 4000 {
		t.Errorf("the pack has %d characters", n)
	}
	wantText(t, "a prompt", m.prompt("handle the stripe webhooks"), "note: Stripe: Stripe webhooks need idempotency keys. in "+vault+"/Stripe.md")
	wantNone(t, "a prompt on what the pack gave", m.prompt("are commit subjects imperative?"), "imperative")

	note := m.search("idempotency")[0]
	wantText(t, "show", m.run("show", note.ID), "As in [[Commit style]]")
	wantText(t, "forget", m.try("", "forget", note.ID).stderr, "edit or delete its file")
	wantTexts(t, m.search("idempotency", "--kind", "fact"))
}

func TestAWrittenNoteIsIndexedAndJournalled(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	vault := m.withVault()
	m.run("graph", "build")
	write := func(file, text string) string { return m.writeNote(file, text).context }
	wantText(t, "the advice", write(filepath.Join(vault, "Adyen.md"), "Adyen settles weekly."), "Adyen.md", "summary", "scope")
	if got := write(filepath.Join(vault, "Adyen.md"), "---\nsummary: Adyen settles weekly.\ntags: [scope/global, tool/adyen]\n---\n") + write(vault+"-old/Old.md", "Outside."); got != "" {
		t.Errorf("a complete note and one outside get %s", got)
	}
	wantText(t, "a query", m.run("graph", "query", "settles weekly"), "Adyen")

	end := func(m *machine, s *session) {
		m.hook("session-end", fields{"session_id": s.id, "transcript_path": s.path})
		m.settle()
	}
	s := m.session("s1").prompt("Compare the payment providers").reply("Adyen is cheaper.")
	s.save()
	end(m, s)
	end(m, s) // resumed, and left without a word
	end(m, m.session("empty"))
	end(m.with("CARRYOVER_VAULT_JOURNAL=false"), m.session("off"))
	end(m.with("CARRYOVER_EXCLUDE=shop"), m.session("excluded"))
	var journal string
	days, err := os.ReadDir(filepath.Join(vault, "journal"))
	must(t, err)
	for _, day := range days {
		_, err := time.Parse("2006-01-02.md", day.Name())
		must(t, err)
		journal += fileText(t, filepath.Join(vault, "journal", day.Name()))
	}
	if strings.Count(journal, "shop") != 1 || strings.Count(journal, "[[Adyen") != 1 || !strings.Contains(journal, "Compare the payment providers") || strings.Contains(journal, "Old") {
		t.Errorf("the journal is:\n%s", journal)
	}
}

//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

// journalOf is the text of every day's journal, since a test may cross midnight.
func journalOf(t *testing.T, root string) (text string) {
	days, _ := filepath.Glob(filepath.Join(root, "journal", "*.md"))
	for _, day := range days {
		raw, err := os.ReadFile(day)
		must(t, err)
		text += string(raw)
	}
	return text
}

func (m *machine) writeNote(file, content string) answer {
	putFile(m.t, file, content)
	return m.hook("post-tool-use", fields{"tool_name": "Write", "tool_input": fields{"file_path": file}})
}

func TestSessionStartBriefsFromTheVault(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	start := func(session string) string {
		defer m.awaitWorkers()
		return m.hook("session-start", fields{"session_id": session, "source": "startup"}).context
	}
	wantNone(t, "with no vault", start("s0"), "Vault", "journal")

	root := withVault(m)
	first := start("s1")
	wantText(t, "with no graph", first, "Retry webhooks with jitter.", filepath.Join(root, "journal"))
	wantNone(t, "with no graph", first, "God nodes", "graph.json")

	putFile(t, filepath.Join(m.project, "graphify-out", "graph.json"), "{}")
	putFile(t, filepath.Join(root, "Postgres.md"), "Edited by hand: vacuum nightly.")
	wantText(t, "with a graph", start("s2"), "God nodes", "Acme billing", "Retry webhooks with jitter.", "graphify-out/graph.json")
	wantNone(t, "the account of that briefing", m.run("activity", "--session", "s2"), "does not hold")
	wantText(t, "after the refresh", m.run("graph", "query", "vacuum"), "Postgres.md")
}

func TestAWrittenNoteIsFoundAtOnceAndEntersTheJournal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	root := withVault(m)
	m.run("graph", "build")

	said := m.writeNote(filepath.Join(root, "tools", "Kafka.md"), "---\nsummary: Kafka consumers commit offsets by hand.\n---\nOr they lag.")
	wantText(t, "the reminder", said.context, "scope/", "facet")
	wantText(t, "a query", m.run("graph", "query", "offsets"), "tools/Kafka.md")
	wantText(t, "recall", m.hook("user-prompt-submit", fields{"prompt": "should our kafka consumers commit offsets?"}).context, "commit offsets by hand", "Kafka.md")
	found := m.search("offsets")
	if len(found) != 1 || found[0].Kind != memory.Note {
		t.Fatalf("search found %+v", found)
	}
	wantText(t, "show", m.run("show", found[0].ID), "Or they lag.")

	if said := m.writeNote(filepath.Join(root+"-old", "Stray.md"), "offsets"); said.context != "" {
		t.Errorf("a file beside the vault got %q", said.context)
	}
	m.hook("session-end", nil)
	m.settle()
	wantText(t, "the journal", journalOf(t, root), "type/log", "UTC · shop", "- Notes: [[tools/Kafka]]\n")
}

func TestSessionsEndingAtOnceKeepTheUsersJournal(t *testing.T) {
	t.Parallel()
	const mine = "# My day\r\nno last newline"
	m := newMachine(t)
	root := withVault(m)
	putFile(t, filepath.Join(root, "journal", time.Now().UTC().Format(time.DateOnly)+".md"), mine)
	var sessions sync.WaitGroup
	for _, id := range []string{"a", "b"} {
		s := m.session(id).prompt("Compare the payment providers for " + id).reply("Adyen is cheaper.")
		s.save()
		sessions.Go(func() { m.hook("session-end", fields{"session_id": id, "transcript_path": s.path}) })
	}
	sessions.Wait()
	m.settle()
	if text := journalOf(t, root); !strings.HasPrefix(text, mine) || strings.Count(text, "\n## ") != 2 {
		t.Errorf("the journal is %q", text)
	}
}

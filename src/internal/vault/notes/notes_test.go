package notes_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
	"carryover/src/internal/vault/vaulttest"
	"carryover/src/internal/worker/queue"
)

func TestWithoutAVaultTheErrorSaysHowToNameOne(t *testing.T) {
	_, err := notes.FindVault(workspacetest.Open(t, workspacetest.Env(t), "shop"))
	if !errors.Is(err, notes.ErrNoVault) || !strings.Contains(err.Error(), "config set vault.path") {
		t.Errorf("got %v", err)
	}
}

func TestANoteIsFoundOnceTheGraphIsBuilt(t *testing.T) {
	v := vaulttest.New(t, map[string]string{"Retries.md": "Back off with jitter."})
	w := workspacetest.Open(t, workspacetest.Env(t, "CARRYOVER_VAULT="+v.Root), "shop")
	if err := notes.ReadGraph(w, func(*graph.Graph) error { return nil }); !errors.Is(err, notes.ErrNoGraph) {
		t.Fatalf("before a build: %v", err)
	}
	notes.RefreshNotes(w)
	note, found := notes.NoteByID(w, graph.NoteID("Retries.md"))
	if !found || !strings.Contains(note.Text, "Back off with jitter.") {
		t.Errorf("got %+v", note)
	}
}

func TestOnlyASessionThatDidSomethingEntersTheJournal(t *testing.T) {
	v := vaulttest.New(t, nil)
	w := workspacetest.Open(t, workspacetest.Env(t, "CARRYOVER_VAULT="+v.Root), "shop")
	now := time.Now()
	end := func(written ...string) string {
		detail, _ := json.Marshal(vault.Entry{Key: "k", At: now, Project: "shop", Notes: written})
		if err := notes.AppendJournal(w, queue.Job{Session: "s1", Detail: detail}); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(v.Abs(vault.JournalPath(now)))
		return string(text)
	}
	if journal := end(); journal != "" {
		t.Errorf("an idle session wrote %q", journal)
	}
	if journal := end("Retries.md"); !strings.Contains(journal, "[[Retries]]") {
		t.Errorf("a session that wrote a note left %q", journal)
	}
}

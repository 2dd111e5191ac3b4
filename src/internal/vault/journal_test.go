package vault_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"carryover/src/internal/project/textfile"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/vaulttest"
)

// ended is a morning in Auckland, and still the day before in UTC.
var ended = time.Date(2026, 3, 5, 8, 30, 0, 0, time.FixedZone("NZDT", 13*3600))

const today = "journal/2026-03-05.md"

func appendEntry(t *testing.T, v vault.Vault, e vault.Entry) string {
	e.At = ended
	if err := v.Append(e); err != nil {
		t.Error(err)
	}
	raw, err := os.ReadFile(v.Abs(today))
	if err != nil {
		t.Error(err)
	}
	return string(raw)
}

func TestNewJournal(t *testing.T) {
	v := vaulttest.New(t, nil)
	entry := vault.Entry{Key: "one", Project: "api", Account: "Fixed #retries in\n[[nowhere]] <!--", Notes: []string{"x/B.md", "A [1].md", "x/B.md"}}
	text := appendEntry(t, v, entry)
	if !strings.Contains(text, "## 2026-03-04 19:30 UTC · api\n") {
		t.Errorf("no heading in:\n%s", text)
	}
	note := v.Read(today).Parse()
	links := []vault.Link{{Target: "A [1].md", Relation: vault.LinksTo}, {Target: "x/B", Relation: vault.LinksTo}}
	if len(note.Lacks()) > 0 || !slices.Equal(note.Tags, []string{"scope/global", "type/log"}) || !slices.Equal(note.Links, links) {
		t.Errorf("it reads as %+v", note)
	}
	if again := appendEntry(t, v, entry); again != text {
		t.Errorf("a retry wrote:\n%s", again)
	}
	if next := appendEntry(t, v, vault.Entry{Key: "two", Project: "web"}); !strings.HasPrefix(next, text+"\n## 2026-03-04 19:30 UTC · web\n- Notes: none\n") {
		t.Errorf("a session without notes wrote:\n%s", next)
	}
}

func TestSessionsEndingAtOnceOnlyAppend(t *testing.T) {
	for name, mine := range map[string]string{
		"new": "", "no last newline": "My own text", "CRLF": "\ufeff# Mine\r\ntext\r\n", "UTF-16": "\xff\xfeH\x00i\x00", "Latin-1": "caf\xe9\n",
	} {
		t.Run(name, func(t *testing.T) {
			v := vaulttest.New(t, map[string]string{today: mine})
			var sessions sync.WaitGroup
			for i := range 16 {
				sessions.Go(func() { appendEntry(t, v, vault.Entry{Key: fmt.Sprint(i % 8), Project: fmt.Sprint("p", i%8)}) })
			}
			sessions.Wait()
			raw := appendEntry(t, v, vault.Entry{Key: "0"})
			text, _ := textfile.Decode([]byte(raw))
			if !strings.HasPrefix(raw, mine) || strings.Count(text, "\n\n## ") != 8 || strings.Count(text, "summary:") > 1 {
				t.Errorf("the journal is:\n%s", text)
			}
			if name == "CRLF" && strings.Count(raw, "\n") != strings.Count(raw, "\r\n") {
				t.Error("line ends are mixed")
			}
		})
	}
}

func TestJournalNeverRecreatesAVault(t *testing.T) {
	v := vaulttest.New(t, nil)
	if err := os.Remove(v.Root); err != nil {
		t.Fatal(err)
	}
	if err := v.Append(vault.Entry{At: ended}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

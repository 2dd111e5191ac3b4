//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/sync"
	"carryover/src/internal/sync/synctest"
)

// oldRemote was written by two machines of format 2, which edited, pinned, unpinned, dismissed, forgot and moved memories.
// memories.jsonl is what the first one had in the end. behind.db is the second one's database: it has not read the last two
// batches, in which the text about the cart changes, and has not sent an edit of the text about the logs.
const oldRemote = "testdata/format/v2-remote"

func copyOfOldRemote(t *testing.T) string {
	t.Parallel()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(oldRemote)))
	return folder
}

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.Lines(text)), "")
}

func TestARemoteOfFormat2IsReadWhole(t *testing.T) {
	folder := copyOfOldRemote(t)
	want := sortedLines(fileText(t, filepath.Join(oldRemote, "memories.jsonl")))
	for range 2 { // the second machine finds it converted
		m := syncing(t, folder, "shop")
		if planned := jsonOf[sync.Result](m, "sync", "--dry-run").Received; planned != strings.Count(want, "\n") {
			t.Errorf("a dry run would receive %d", planned)
		}
		syncAll(m)
		wantSameFields(t, want, m.everything()+m.run("export", "--forgotten"))
		m.importMemories(fields{"id": "55ve1lh3b1", "kind": "fact", "text": "The staging host is zanzibar."})
		wantNone(t, "the memory", m.everything(), "zanzibar")
	}
	wantNone(t, "the folder", strings.Join(synctest.Files(folder), "\n"), "v1-memories", "v1-forgotten")
}

func TestAMachineOfFormat2CatchesUp(t *testing.T) {
	for _, order := range [][]int{{0, 1, 0}, {1, 0, 1}} {
		t.Run("", func(t *testing.T) {
			folder := copyOfOldRemote(t)
			machines := []*machine{syncing(t, folder, "shop"), syncing(t, folder, "shop")}
			behind := machines[0]
			putFile(t, behind.state().Database.Path, fileText(t, filepath.Join(oldRemote, "behind.db")))
			for _, i := range order {
				syncAll(machines[i])
			}
			wantSameMemory(t, machines[0], machines[1])
			wantEach(t, "the list", behind.run("list", "--limit", "0"), "Logs are logfmt.", "The cart is in Valkey again.")
			if got, want := len(behind.list()), strings.Count(fileText(t, filepath.Join(oldRemote, "memories.jsonl")), "\n"); got != want {
				t.Errorf("it has %d memories of %d:\n%s", got, want, behind.everything())
			}
		})
	}
}

func TestAnExportOfEachFormatIsReadWhole(t *testing.T) {
	for i := range releasedFormats {
		m := ruleMachine(t)
		export, err := filepath.Abs(formatFile(i+1, "jsonl"))
		must(t, err)
		m.run("import", export)
		// No import believes that a command which checks nothing was verified.
		wantSameFields(t, strings.ReplaceAll(fileText(t, export), `"verified":true,"superseded_by"`, `"superseded_by"`), m.run("export"))
	}
}

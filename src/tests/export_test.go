//go:build unix

package tests

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/memory"
)

func (m *machine) exportFile(name string, args ...string) string {
	path := filepath.Join(m.root, name)
	putFile(m.t, path, m.run(append([]string{"export"}, args...)...))
	return path
}

func TestAnExportCarriesWhatWasForgotten(t *testing.T) {
	t.Parallel()
	laptop := newMachine(t)
	s := laptop.session("s1").prompt("Fix the invoices. remember: the zanzibar contract is worth 40k").reply("They are fixed.")
	s.stop()
	before := laptop.exportFile("before.jsonl")
	laptop.run("forget", laptop.list("--kind", "fact")[0].ID)
	after := laptop.exportFile("after.jsonl")

	lines := slices.Collect(strings.Lines(fileText(t, after)))
	if len(lines) != len(laptop.list())+1 || lines[len(lines)-1] != laptop.run("export", "--forgotten") {
		t.Errorf("the memories are not followed by one line of what was forgotten:\n%s", lines)
	}
	for _, files := range [][]string{{before, after}, {after, before}, {after, s.path}, {s.path, laptop.exportFile("gone.jsonl", "--forgotten")}} {
		desktop := newMachine(t)
		for _, file := range files {
			desktop.run("import", "--project", desktop.project, file)
		}
		if found := desktop.onDisk("zanzibar"); found != nil {
			t.Errorf("after importing %q it is in %q", files, found)
		}
		wantText(t, "the rest", desktop.run("list"), "Fix the invoices.")
	}
}

func TestAnExportBesideItsTranscriptCountsOnce(t *testing.T) {
	t.Parallel()
	laptop := newMachine(t)
	var transcripts []string
	for _, id := range []string{"s1", "s2"} {
		s := laptop.session(id).prompt("Check the cart. remember: prices are in cents").bash("go test ./...", goPasses).reply("It passes.")
		s.stop()
		transcripts = append(transcripts, s.path)
	}
	export := laptop.exportFile("export.jsonl")
	for _, files := range [][]string{{export, transcripts[0], transcripts[1], export}, {transcripts[1], export, transcripts[0]}} {
		desktop := newMachine(t)
		for _, file := range files {
			desktop.run("import", "--project", desktop.project, file)
		}
		for _, kind := range []string{"fact", "command"} {
			if got := desktop.list("--kind", kind); len(got) != 1 || got[0].Count != 2 || got[0].Sessions != 2 {
				t.Errorf("importing %q gives %+v", files, got)
			}
		}
	}
}

func TestRetentionIsNotForgetting(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.importMemories(fields{"kind": "episode", "text": "Tidy the cart", "created_at": "2020-01-01"}, fields{"kind": "fact", "text": "Prices are in cents"})
	before := m.exportFile("before.jsonl")
	m.settings("retention:\n  episode_days: 30\n")
	m.upkeep()
	wantNone(t, "the export", m.run("export"), "Tidy", "tombstones")
	m.settings("")
	m.run("import", before)
	wantTexts(t, m.list("--kind", "episode"), "Tidy the cart")
}

func TestAForcedImportKeepsAPin(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	id := m.remember("Prices are in cents")
	before := m.exportFile("before.jsonl")
	m.run("edit", id, "Prices are in euros")
	m.run("pin", id)
	m.run("import", "--force", before)
	if got := m.show(id); got.Text != "Prices are in cents" || !got.Pinned {
		t.Errorf("it is %+v", got)
	}
}

func TestAnExportCarriesTheHistory(t *testing.T) {
	t.Parallel()
	laptop, desktop := newMachine(t), newMachine(t)
	id := laptop.remember("--kind", "todo", "Round the totals")
	laptop.run("edit", id, "Round the totals to cents")
	laptop.run("done", id)
	laptop.run("dismiss", id)
	export := laptop.exportFile("export.jsonl")
	desktop.run("import", export)
	wantSameMemory(t, laptop, desktop)
	wantText(t, "the history", desktop.run("export"), `"Round the totals"`)
	desktop.run("dismiss", "--undo", id)
	if got := desktop.show(id); got.Status != memory.Done {
		t.Errorf("it is %s", got.Status)
	}
}

func TestAHistoryTooLongForALineIsCarried(t *testing.T) {
	t.Parallel()
	laptop, desktop := newMachine(t), newMachine(t)
	sightings := make([]fields, 80)
	for i := range sightings {
		sightings[i] = fields{"source": fmt.Sprint("occasion", i), "at": "2026-01-02T03:04:05Z"}
	}
	laptop.importMemories(fields{"id": "long", "kind": "fact", "text": strings.Repeat("Prices are in cents. ", 900), "sightings": sightings})
	laptop.run("edit", "long", "Prices are in cents")
	export := laptop.exportFile("export.jsonl")
	wantText(t, "the export", fileText(t, export), `{"records_of":"long"`)
	desktop.run("import", export)
	wantSameMemory(t, laptop, desktop)
}

func TestALineThatWasChangedByHandCounts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		from, to string
		times    int
	}{
		"its text":             {"in cents", "in euros", 1},
		"its text and records": {"in cents", "in euros", -1},
		"its files":            {`"files":[]`, `"files":["cart.go"]`, 1},
		"its pin":              {`"pinned":true`, `"pinned":false`, 1},
	} {
		laptop, desktop := newMachine(t), newMachine(t)
		id := laptop.remember("Prices are in cents")
		laptop.run("pin", id)
		path := filepath.Join(laptop.root, "changed.jsonl")
		putFile(t, path, strings.Replace(laptop.run("export"), c.from, c.to, c.times))
		var want memory.Memory
		must(t, json.Unmarshal([]byte(fileText(t, path)), &want))

		desktop.run("import", path)
		wantText(t, name, desktop.run("import", path), "1 already there")
		wantText(t, name, laptop.run("import", path), "1 kept as they are here")
		laptop.run("import", "--force", path)
		for _, got := range []memory.Memory{desktop.show(id), laptop.show(id)} {
			if got.Text != want.Text || got.Pinned != want.Pinned || !slices.Equal(got.Files, want.Files) {
				t.Errorf("with a change to %s it is %+v", name, got)
			}
		}
	}
}

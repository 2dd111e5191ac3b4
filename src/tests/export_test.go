//go:build unix

package tests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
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

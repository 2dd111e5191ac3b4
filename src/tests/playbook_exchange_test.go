//go:build unix

package tests

import (
	"reflect"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

// entryWithEveryField has the keeper learn an entry, and returns it.
func (m *machine) entryWithEveryField() memory.Memory {
	m.t.Helper()
	change := standingWish(squashWish, squashSaid).cuedBy("fixup").and("personal", true).and("until", dayFromNow(9)).and("branch", "main")
	change.and("files", []string{"docs/*.md"}).and("commands", []string{"git rebase"}).and("errors", []string{"too many commits"})
	return m.show(m.remark("s1", time.Hour, "Please "+squashSaid).taught(change))
}

func wantSameEntry(t *testing.T, got, want memory.Memory) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestExportAndImportCarryEveryField(t *testing.T) {
	m := parallelMachine(t).repository("repo")
	entry := m.entryWithEveryField()
	export := m.run("export")
	wantText(t, "the export", export, `"always":true`, `"until":"`+dayFromNow(9), `"branch":"main"`, `"personal":true`,
		`"files":["docs/*.md"]`, `"cues":{"words":["fixup"],"commands":["git rebase"],"errors":["too many commits"]}`)

	other := newMachine(t).repository("repo")
	other.take(export)
	wantSameEntry(t, other.show(entry.ID), entry)
	wantText(t, "the briefing", other.pack("a"), squashWish)
	wantText(t, "its command", other.aboutToRun("b", "git rebase -i main"), squashWish)
}

func TestImportedEntryIsToldLikeAnyOther(t *testing.T) {
	m := parallelMachine(t)
	m.importMemories(
		fields{"kind": "preference", "text": "Answer briefly.", "always": true},
		fields{"kind": "fact", "text": "Staging is quokka.", "cues": fields{"words": []string{"deploy"}}},
		fields{"kind": "preference", "text": "Never merge.", "always": true, "until": "2020-01-01"},
	)
	briefing := m.pack("a")
	wantText(t, "the briefing", briefing, "Answer briefly.")
	wantNone(t, "the briefing", briefing, "quokka", "Never merge")
	wantText(t, "its cue", m.toldAt("a", "Deploy the cart"), "Staging is quokka.")
}

func TestSyncCarriesEveryFieldAndEveryChange(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	id := laptop.entryWithEveryField().ID
	syncAll(laptop, desktop)
	wantSameEntry(t, desktop.show(id), laptop.show(id))
	wantText(t, "the desktop", desktop.pack("window"), squashWish)

	// Each keeper reads its sessions long after they took place.
	desktop.remark("d1", 50*time.Minute, "Do "+squashSaid).taught(confirming(id, squashSaid).cuedBy("tidy history"))
	laptop.remark("s2", 40*time.Minute, "Now "+keepSaid).taught(rewriting(id, keepWish, keepSaid).and("until", ""))
	syncAll(laptop, desktop, laptop)
	wantSameMemory(t, laptop, desktop)
	wantText(t, "the desktop", desktop.toldAt("window", "go on"), "no longer holds", "main: "+keepWish)

	desktop.remark("d2", 30*time.Minute, "Forget about the fixups").taught(retiring(id, "Forget about the fixups"))
	syncAll(desktop, laptop)
	wantNone(t, "the laptop", laptop.pack("next"), keepWish)

	laptop.run("forget", id)
	syncAll(laptop, desktop)
	desktop.wantNoByteOf(squashWish, keepWish, "too many commits")
}

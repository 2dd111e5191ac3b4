//go:build unix

package tests

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// usersFiles have names like those that carryover writes.
func usersFiles() map[string]string {
	return map[string]string{
		"backup/shop-production.db":       "SQLite format 3\x00 the shop's orders",
		"backup/shop-production.db.new":   "tonight's copy",
		"backup/2024/taxes.db.new":        "taxes",
		"calls.dbf":                       "a table of phone calls",
		"hooks/stop":                      "#!/bin/sh\nsystemctl stop shop\n",
		"logs/carryover-notes.log":        "my notes",
		"projects.json2024":               "last year's list",
		"projects/ai-production/notes.md": "notes",
		"queue/quick/mail-production.job": `{"to": "ana"}`,
		"sessions/production":             "tmux new -s shop",
		"sessions/yoga.md":                "Mondays",
		"trouble/production.json":         `{"message": "the disk is slow"}`,
		"vaults/production/exclude.txt":   "drafts",
	}
}

func putOldFiles(t *testing.T, dir string, files map[string]string) {
	for name, content := range files {
		putFile(t, filepath.Join(dir, name), content)
		backdate(t, filepath.Join(dir, name), 90*24*time.Hour)
	}
}

func wantOnly(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	left := filesUnder(t, dir)
	slices.Sort(left)
	if !slices.Equal(left, slices.Sorted(maps.Keys(files))) {
		t.Fatalf("the folder holds %q", left)
	}
	for name, content := range files {
		if got := fileText(t, filepath.Join(dir, name)); got != content {
			t.Errorf("%s now holds %q", name, got)
		}
	}
}

func TestAFolderThatIsNotOursIsRefused(t *testing.T) {
	t.Parallel()
	for _, files := range []map[string]string{
		usersFiles(),
		{"projects.json": `[{"id": "shop", "name": "Shop"}]`},
		{"projects.json": `{"recent": []}`},
		{"projects.json": "[]"},
		{"projects.json": "// with a comment\n{}"},
		{"backup/projects.json": `{"recent": []}`},
		{"backup/personal.db": "my diary"},
		{"calls.db": "SQLite format 3\x00 phone calls"},
	} {
		m := newMachine(t)
		dir := filepath.Join(m.root, "theirs")
		putOldFiles(t, dir, files)
		m = m.with("CARRYOVER_HOME=" + dir)
		for _, command := range []string{"remember this", "status", "compress", "uninstall --purge --yes", "projects remove shop --yes"} {
			if got := m.try("", strings.Fields(command)...); got.code != 1 || !strings.Contains(got.stderr, dir+" is not carryover's folder") {
				t.Errorf("%s beside %q: %+v", command, slices.Collect(maps.Keys(files)), got)
			}
		}
		wantText(t, "MCP", m.connect().call("save", fields{"text": "this"}), "error: "+dir)
		wantText(t, "the first hook", m.hook("session-start", nil).message, dir, "CARRYOVER_HOME")
		for _, event := range []string{"user-prompt-submit", "stop", "session-end"} {
			if said := m.hook(event, fields{"prompt": "remember: prices are in cents"}); said != (answer{}) {
				t.Errorf("%s said %+v", event, said)
			}
		}
		wantOnly(t, dir, files)
	}
}

func TestTheUsersFilesInOurFolderOutliveUpkeepAndPurge(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	dir := filepath.Join(m.root, "shared")
	m = m.with("CARRYOVER_HOME=" + dir)
	m.remember("Prices are kept in cents")
	putOldFiles(t, dir, usersFiles())

	s := m.session("s1").prompt("Fix the rounding of the cart total").reply("It rounds half up now.")
	if said := s.hook("session-start", nil); strings.Contains(said.message, "slow") {
		t.Errorf("the user's file was taken for trouble: %s", said.message)
	}
	s.stop()
	s.hook("session-end", nil)
	m.settle()
	m.run("uninstall", "--purge", "--yes")
	wantOnly(t, dir, usersFiles())
}

func TestADamagedRegistryDoesNotMakeTheFolderAStrangers(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	dir := filepath.Join(m.root, "data")
	m = m.with("CARRYOVER_HOME=" + dir)
	m.remember("Prices are kept in cents")
	putFile(t, filepath.Join(dir, "projects.json"), "\x00\x00")
	putFile(t, filepath.Join(dir, "backup/projects.json"), "")
	wantTexts(t, m.list(), "Prices are kept in cents")
}

package peers

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/agent/claude"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/store/foreign/foreigntest"
)

func read(t *testing.T, path string) *Source {
	t.Helper()
	h, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := textfile.Write(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
	at := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	if err := os.Chtimes(path, at, at); err != nil {
		t.Fatal(err)
	}
	return path
}

func want(t *testing.T, h *Source, skipped map[string]int, items ...string) {
	t.Helper()
	var got []string
	for _, i := range h.Items {
		if i.Global {
			i.Home = Project{Name: "personal"}
		}
		got = append(got, fmt.Sprintf("%s %s %s %v %v %q", i.Kind, i.CreatedAt.Format("2006-01-02T15"), i.SessionID, i.Home, i.Files, i.Text))
	}
	if !slices.Equal(got, items) || !maps.Equal(h.Skipped, skipped) {
		t.Errorf("skipped %v and took:\n%s", h.Skipped, strings.Join(got, "\n"))
	}
}

func database(t *testing.T, script string) *Source {
	path, _ := foreigntest.Write(t, script, "/src/shop")
	return read(t, path)
}

func TestClaudeMem(t *testing.T) {
	want(t, database(t, foreigntest.ClaudeMem), map[string]int{"marked sensitive": 1, "empty or private": 1, "a short prompt or a command": 1},
		`decision 2026-01-05T10 session-1 {shop /src/shop} [/src/shop/price.go] "Keep prices in cents\nFloats lost a cent.\n- Rounding is half even"`,
		`fix 2026-01-06T10 session-1 {shop } [] "Retry the webhook"`,
		`fact 2026-01-07T10 observer-2 {blog } [feed.go] "Feeds are cached for an hour"`,
		`summary 2026-01-05T11 session-1 {shop } [] "Fix the totals\nDone: Moved to cents"`,
		`episode 2026-01-05T09 session-1 {shop } [] "Why are the totals off by one cent?"`)
	want(t, database(t, foreigntest.ClaudeMem4), nil,
		`fact 2025-09-10T08 session-0 {shop } [] "Stock lives in Redis"`,
		`episode 2025-10-09T08 session-1 {shop } [] "Added the basket"`,
		`summary 2025-09-10T09 session-0 {shop } [] "Set up the stock service"`)
}

func TestEngram(t *testing.T) {
	fromDatabase := database(t, foreigntest.Engram)
	want(t, fromDatabase, map[string]int{"deleted": 1},
		`decision 2026-02-01T08 s1 {shop /src/shop} [] "One queue\nOrders go through one queue."`,
		`fact 2026-02-01T08 s1 {personal } [] "Tabs\nIndent with tabs."`)
	want(t, database(t, foreigntest.EngramFirst), nil,
		`summary 2026-02-01T08 s1 {shop /src/shop} [] "Built the queue"`,
		`fix 2026-02-01T08 s1 {shop /src/shop} [] "Lost orders\nAcknowledge after the write."`)

	export := read(t, write(t, filepath.Join(t.TempDir(), "any-name"), "\ufeff{\r\n"+`"version": "0.1.0", "exported_at": "2026-02-03 00:00:00",
		"sessions": [{"id": "s1", "project": "shop", "directory": "/src/shop", "summary": null}], "prompts": null, "observations": [
		{"id": 1, "session_id": "s1", "type": "architecture", "title": "One queue", "content": "Orders go through one queue.", "created_at": "2026-02-01 08:10:00"},
		{"id": 4, "session_id": "s1", "content": "Undated", "created_at": "01/02/2026"}]}`))
	if len(export.Items) != 1 || export.Items[0].ID != fromDatabase.Items[0].ID || len(export.Skipped) != 1 {
		t.Errorf("the export gave %+v", export)
	}
}

func TestEngramScopesBeyondAProjectArePersonal(t *testing.T) {
	for scope, personal := range map[string]bool{"global": true, " Global": true, "personal": true, "project": false, "": false} {
		found := database(t, foreigntest.Engram+"; UPDATE observations SET scope = '"+scope+"'")
		if found.Items[0].Global != personal {
			t.Errorf("scope %q: personal is %v", scope, !personal)
		}
	}
}

func folderBytes(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, e := range entries {
		raw, err := os.ReadFile(filepath.Join(dir, e.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[e.Name()] = string(raw)
	}
	return files
}

func TestDatabaseIsReadWholeAndLeftAsItWas(t *testing.T) {
	path, db := foreigntest.Write(t, foreigntest.Engram, "/src/shop")
	crashed := folderBytes(t, filepath.Dir(path))
	copied := maps.Clone(crashed)
	delete(copied, "peer.db-shm")
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	for state, files := range map[string]map[string]string{"crashed": crashed, "copied": copied, "closed": folderBytes(t, filepath.Dir(path))} {
		dir := filepath.Join(t.TempDir(), "é 100%#")
		for name, content := range files {
			write(t, filepath.Join(dir, name), content)
		}
		if h := read(t, filepath.Join(dir, "peer.db")); len(h.Items) != 2 || !maps.Equal(files, folderBytes(t, dir)) {
			t.Errorf("%s: %d items, or its files changed", state, len(h.Items))
		}
	}
}

func TestAutoMemory(t *testing.T) {
	shop := filepath.Dir(write(t, filepath.Join(t.TempDir(), "my-shop.v2", "go.mod"), ""))
	dir := filepath.Join(t.TempDir(), "projects", claude.Slug(shop), "memory")
	write(t, filepath.Join(dir, "MEMORY.md"), "# Memory\n\n- [Tests](tests.md) — no mocks\n\n## Build\n- Needs cgo\n```sh\n# not a heading\n```\n<private>\n## Pay\nSalaries\n")
	write(t, filepath.Join(dir, "old.md"), "---\r\nname: old\r\ndescription: Who is on call\r\ntype: project\r\n---\r\nSee the rota.\r\n")
	write(t, filepath.Join(dir, "tests.md"), "---\nname: tests\ndescription: No mocks\nmetadata:\n  type: feedback\n  originSessionId: s9\n  modified: 2026-02-02T10:00:00.000Z\n---\n\nUse a real database.\n")
	home := "{my-shop.v2 " + shop + "}"
	want(t, read(t, dir), map[string]int{"a line of the index": 1},
		"fact 2026-03-01T00  "+home+" [] \"Build\\n- Needs cgo\\n```sh\\n# not a heading\\n```\"",
		`fact 2026-03-01T00  `+home+` [] "Who is on call\nSee the rota."`,
		`constraint 2026-02-02T10 s9 `+home+` [] "No mocks\nUse a real database."`)

	gone := filepath.Join(t.TempDir(), "-gone-old-shop")
	write(t, filepath.Join(gone, "s.jsonl"), "{\"type\":\"summary\"}\n{\"cwd\":\"/gone/old shop\"}\n")
	if got := projectOf(gone); got != (Project{"old shop", "/gone/old shop"}) {
		t.Errorf("got %v", got)
	}
}

func TestOtherDataIsLeftToOtherReaders(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		write(t, filepath.Join(dir, "export.jsonl"), `{"kind":"fact","text":"exported_at"}`),
		write(t, filepath.Join(dir, "session.jsonl"), `{"version":"2.1.0","type":"user"}`),
		write(t, filepath.Join(dir, "MEMORY.md"), ""),
		dir,
	} {
		if _, err := Read(path); !errors.Is(err, ErrUnknown) {
			t.Errorf("%s: %v", path, err)
		}
	}
	other, _ := foreigntest.Write(t, "CREATE TABLE t AS SELECT :shop", "")
	for path, says := range map[string]string{
		other: "neither claude-mem's nor engram's",
		write(t, filepath.Join(dir, "cut.json"), `{"sessions": [{"id"`):    "engram export",
		write(t, filepath.Join(dir, "cut.db"), "SQLite format 3\x00 junk"): "try again",
	} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

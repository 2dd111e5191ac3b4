//go:build unix

package tests

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// testdata/format holds, for each schema that was ever released, a database
// (vN.db) and its export (vN.jsonl). Every later release must read them all.

var writeFormat = flag.Bool("format.write", false, "write the fixture of the current schema")

// releasedFormats is raised by the release that first ships a migration, which also writes its fixture.
const releasedFormats = 3

const migrationsDir = "../internal/store/migrations"

func formatFile(version int, ext string) string {
	return fmt.Sprintf("testdata/format/v%d.%s", version, ext)
}

func migrations(t *testing.T) []os.DirEntry {
	t.Helper()
	files, err := os.ReadDir(migrationsDir)
	must(t, err)
	return files
}

// formatSession is what the fixture has learned from. It names no real folder.
func formatSession(m *machine) *session {
	elsewhere := *m
	elsewhere.project = "/shop"
	s := elsewhere.session("fixture")
	s.at = time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)
	s.prompt("Remember: the staging host is called quillfeather.").reply("Noted, and I will use it.")
	s.prompt("Fix the rounding in the invoice").todos("x Round half to even", "Cover refunds").edit("cart/total.go")
	return s.bash("go test ./cart", goPasses).reply("It now rounds half to even.")
}

// TestWriteFormatFixture is the generator. Run it once for each new migration:
//
//	go test -tags sqlite_fts5 ./src/tests -run WriteFormatFixture -format.write
func TestWriteFormatFixture(t *testing.T) {
	if !*writeFormat {
		t.Skip("it runs with -format.write")
	}
	m := ruleMachine(t)
	var memories []memory.Memory
	for i, kind := range memory.Kinds {
		at := time.Date(2026, 1, 1+i, 12, 0, 0, i, time.FixedZone("", (i-5)*1800))
		memories = append(memories, memory.Memory{
			ID: string(kind), Kind: kind, Status: memory.Statuses[i%len(memory.Statuses)], Source: memory.Sources[i%len(memory.Sources)],
			Text: fmt.Sprintf("A %s on rounding\nin getUserId, the café and 数据库", kind), CreatedAt: at, LastSeen: at.Add(time.Hour), Count: i + 1,
			SessionID: "imported", Files: []string{"cart/total.go", "docs"}, Pinned: i == 4, Verified: kind == memory.Command,
			Evidence:     memory.Evidence{MessageID: "m1", Branch: "main", Commit: "0a1b2c3", Quote: "in its own words"},
			SupersededBy: "decision", StaleReason: "a reason", Cues: memory.Cues{Command: "go test ./old", Error: "no such package"},
		})
	}
	m.run("import", m.jsonLines("export.jsonl", memories...))
	m.run("import", "--project", m.project, formatSession(m).save())
	m.run("forget", m.search("--kind", "fact", "quillfeather")[0].ID)
	m.hook("session-start", fields{"source": "startup"})
	m.settle()

	path, version := m.state().Database.Path, len(migrations(t))
	putFile(t, formatFile(version, "jsonl"), m.run("export"))
	askSQL(t, path, "UPDATE cursors SET path = '/transcripts/fixture.jsonl', dir = '/shop'")
	askSQL(t, path, "UPDATE passage_turns SET path = '/transcripts/fixture.jsonl'")
	askSQL(t, path, "VACUUM")
	putFile(t, formatFile(version, "db"), fileText(t, path))
	must(t, os.Chmod(formatFile(version, "db"), 0o644))
	must(t, os.Chmod(formatFile(version, "jsonl"), 0o644))
}

// partsOf gives the fields of each memory in an export, and its tombstones, on whichever lines they are.
func partsOf(t *testing.T, export string) (memories []map[string]json.RawMessage, tombstones []memory.Tombstone) {
	for line := range strings.Lines(export) {
		var fields map[string]json.RawMessage
		var forgotten struct{ Tombstones []memory.Tombstone }
		must(t, errors.Join(json.Unmarshal([]byte(line), &fields), json.Unmarshal([]byte(line), &forgotten)))
		tombstones = append(tombstones, forgotten.Tombstones...)
		delete(fields, "tombstones")
		if fields["id"] != nil {
			memories = append(memories, fields)
		}
	}
	return memories, tombstones
}

// wantSameFields checks that an export has every tombstone, and each memory every field, that it had then. It may have gained others.
func wantSameFields(t *testing.T, then, now string) {
	t.Helper()
	before, forgottenBefore := partsOf(t, then)
	after, forgottenAfter := partsOf(t, now)
	if len(before) != len(after) {
		t.Fatalf("the export has %d memories, and had %d", len(after), len(before))
	}
	for i, had := range before {
		for name, value := range had {
			if string(after[i][name]) != string(value) {
				t.Errorf("line %d: %s is %s, and was %s", i+1, name, after[i][name], value)
			}
		}
	}
	for _, tombstone := range forgottenBefore {
		if !slices.Contains(forgottenAfter, tombstone) {
			t.Errorf("the export no longer has %+v", tombstone)
		}
	}
}

func TestEveryReleasedFormatOpens(t *testing.T) {
	for i := range releasedFormats {
		m := ruleMachine(t)
		putFile(t, m.state().Database.Path, fileText(t, formatFile(i+1, "db")))
		export := m.run("export")
		wantSameFields(t, fileText(t, formatFile(i+1, "jsonl")), export)

		// What is derived must still be understood: the index, cues, the ledger, and the marks of what was learned or forgotten.
		for _, query := range []string{"rounded", "user id", "cafe", "数据"} {
			if found := m.search("--kind", "decision", query); len(found) != 1 {
				t.Errorf("v%d: %q finds %q", i+1, query, textsOf(found))
			}
		}
		if state := m.state(); state.Cost.Injections != 1 || state.Transcripts != 1 || len(state.Problems) > 0 {
			t.Errorf("v%d: the status is %+v", i+1, state)
		}
		read := fields{"session_id": "new", "tool_name": "Read", "tool_input": fields{"file_path": filepath.Join(m.project, "cart/total.go")}}
		wantNone(t, "the note on a file, while its decision is a guess", m.hook("pre-tool-use", read).context, "A decision on rounding")
		m.run("pin", "decision")
		wantText(t, "the note on a file", m.hook("pre-tool-use", read).context, "A decision on rounding")
		m.run("import", "--project", m.project, formatSession(m).save())
		if n := len(m.list()); n != strings.Count("\n"+export, "\n"+`{"id":`) || len(m.search("quillfeather")) > 0 {
			t.Errorf("v%d: learning the same session again leaves %q", i+1, textsOf(m.list()))
		}
		m.remember("It can still be written to")
		m.wantSound()
	}
}

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	const schema = "SELECT name || ': ' || coalesce(sql, '') FROM sqlite_schema ORDER BY name"
	released, dir := t.TempDir(), t.TempDir()
	for i, file := range migrations(t)[:releasedFormats] {
		putFile(t, filepath.Join(released, file.Name()), fileText(t, filepath.Join(migrationsDir, file.Name())))
		fresh, fixture := filepath.Join(dir, fmt.Sprint("fresh", i)), filepath.Join(dir, fmt.Sprint("fixture", i))
		db, err := sqlite.Open(fresh, sqlite.Options{Migrations: os.DirFS(released), Create: true})
		must(t, err)
		must(t, db.Close())
		putFile(t, fixture, fileText(t, formatFile(i+1, "db")))
		if now, then := askSQL(t, fresh, schema), askSQL(t, fixture, schema); now != then {
			t.Errorf("users have run %s already, so a change needs a migration of its own", file.Name())
			wantSameLines(t, strings.Split(then, "\n"), strings.Split(now, "\n"))
		}
	}
}

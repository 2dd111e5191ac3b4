//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const wholeCents = "Prices are kept in whole cents"

// backedUp is a machine with one memory, in its database and in its backup.
func backedUp(t *testing.T, env ...string) *machine {
	t.Helper()
	m := ruleMachine(t, env...)
	m.remember("--kind", "constraint", wholeCents)
	m.settle()
	return m
}

func TestReinstallRestoresTheBackup(t *testing.T) {
	m := backedUp(t)
	m.remember("--global", "--kind", "constraint", "Answer in British English")
	m.heard("before") // its end makes the backup
	m.awaitWorkers()
	before := m.run("export")
	must(t, os.RemoveAll(m.data()))

	wantText(t, "the briefing", m.hook("session-start", fields{"source": "startup"}).context, wholeCents, "British English")
	if after := m.run("export"); after != before {
		t.Errorf("restored:\n%s\nwant:\n%s", after, before)
	}
}

func TestWhatIsSavedByHandIsBackedUpAtOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	id := m.remember("Prices are kept in dollars")
	m.remember("--global", "Answer in British English")
	must(t, os.RemoveAll(m.data()))
	m.run("edit", id, wholeCents)
	must(t, os.RemoveAll(m.data()))
	wantText(t, "the list", m.run("list"), wholeCents, "British English")
}

func TestNewerBackupIsNamed(t *testing.T) {
	m := backedUp(t)
	backup := m.state().Database.Backup
	askSQL(t, backup, "PRAGMA user_version = 999")
	must(t, os.RemoveAll(m.data()))
	wantText(t, "the error", m.try("", "list").stderr, backup, "newer carryover")
}

var damages = map[string]func(sound string) string{
	"overwritten": func(string) string { return strings.Repeat("not a database ", 500) },
	"emptied":     func(string) string { return "" },
	"cut short":   func(sound string) string { return sound[:len(sound)/3] },
	"pages lost":  func(sound string) string { return sound[:4096] + strings.Repeat("\xff", 8192) + sound[12288:] },
}

func TestDamagedDatabaseIsSetAsideAndRestored(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			m := backedUp(t)
			path := m.state().Database.Path
			for i, id := range []string{"first", "second"} { // damage that comes again is news again
				damaged := damage(fileText(t, path))
				putFile(t, path, damaged)
				messages := m.heard(id)
				m.settle()
				wantToldOnce(t, append(messages, m.heard(id+"-next")...), "set aside")
				m.settle()
				aside := m.homeFiles("memory.db.damaged-*[0-9]")
				if len(aside) != i+1 || len(fileText(t, aside[i])) < len(damaged) {
					t.Fatalf("set aside: %q", aside)
				}
				m.wantKept("constraint", wholeCents)
				m.wantKept("episode", "refund of "+id+"\n")
			}
		})
	}
}

func TestDamageNeverReachesTheBackup(t *testing.T) {
	m := backedUp(t)
	db := m.state().Database
	m.remember("This asks for a backup")
	// Only an index is wrong: it no longer matches its table.
	conn, done := connectTo(t, db.Path)
	_, err := conn.ExecContext(t.Context(), "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '(created)', '(size)') WHERE name = 'memories_created'")
	must(t, err)
	done()
	m.settle()
	if verdict := askSQL(t, db.Backup, "PRAGMA integrity_check"); verdict != "ok" || len(m.homeFiles("memory.db.damaged-*")) == 0 {
		t.Errorf("the backup: %s; set aside: %q", verdict, m.homeFiles("*.damaged-*"))
	}
	m.wantKept("constraint", wholeCents)
}

func TestDamagedBackupIsKeptToo(t *testing.T) {
	m := backedUp(t)
	db := m.state().Database
	must(t, os.RemoveAll(filepath.Dir(db.Path)))
	putFile(t, db.Backup, damages["overwritten"](""))
	wantToldOnce(t, m.heard("s1"), "damaged backup")
	m.settle()
	if aside := m.homeFiles("*.damaged-*"); len(aside) != 1 || fileText(t, aside[0]) != damages["overwritten"]("") {
		t.Errorf("set aside: %q", aside)
	}
	m.wantKept("episode", "refund")
}

func TestNewerDatabaseIsLeftUntouched(t *testing.T) {
	m := backedUp(t)
	db := m.state().Database
	version := askSQL(t, db.Path, "PRAGMA user_version")
	askSQL(t, db.Path, "PRAGMA user_version = 999")
	before := fileText(t, db.Path) + fileText(t, db.Backup)

	wantToldOnce(t, append(m.heard("s1"), m.heard("s2")...), "update the plugin")
	for _, args := range [][]string{{"list"}, {"remember", "Anything"}, {"compress"}} {
		if o := m.try("", args...); o.code != 1 || !strings.Contains(o.stderr, "newer carryover") {
			t.Errorf("%q: %+v", args, o)
		}
	}
	m.awaitWorkers()
	if status := m.run("status"); strings.Count(status, "newer carryover") != 1 || strings.Contains(status, "schema 0") {
		t.Errorf("status:\n%s", status)
	}
	if fileText(t, db.Path)+fileText(t, db.Backup) != before {
		t.Error("the database or its backup was changed")
	}

	askSQL(t, db.Path, "PRAGMA user_version = "+version) // as good as an update
	m.settle()
	m.wantKept("episode", "refund of s1", "refund of s2")
}

func TestForgottenMemoryIsNotRestored(t *testing.T) {
	for name, lose := range map[string]func(m *machine, path string){
		"reinstalled": func(m *machine, _ string) { must(m.t, os.RemoveAll(m.data())) },
		"damaged":     func(m *machine, path string) { putFile(m.t, path, damages["overwritten"]("")) },
	} {
		t.Run(name, func(t *testing.T) {
			m := backedUp(t)
			s := m.session("s1").prompt("Remember: the staging host is called quillfeather.").reply("Noted, and I will use it.")
			s.stop()
			s.hook("session-end", nil)
			m.settle()
			m.run("forget", m.list("--kind", "fact")[0].ID)
			lose(m, m.state().Database.Path)

			m.run("import", s.path)
			m.settle()
			m.wantKept("constraint", wholeCents)
			if files := m.onDisk("quillfeather"); len(files) > 0 {
				t.Errorf("it is back in %q", files)
			}
		})
	}
}

//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

// withDatabaseOf gives the project the fixture of an earlier format, and returns its path.
func (m *machine) withDatabaseOf(format int) string {
	path := m.state().Database.Path
	putFile(m.t, path, fileText(m.t, formatFile(format, "db")))
	return path
}

func TestWordsForgottenInFormat1StayOutOfSearchAndRequests(t *testing.T) {
	m := parallelMachine(t)
	path := m.withDatabaseOf(1)
	s := formatSession(m)
	s.lines[len(s.lines)-1] = strings.Replace(s.lines[len(s.lines)-1], "half to even", "like the zebracorn ledger", 1)
	transcript := s.save()
	wantText(t, "the transcript", fileText(t, transcript), "zebracorn")
	askSQL(t, path, "UPDATE memories SET text = replace(text, 'half to even', '[forgotten]')")
	m.run("import", "--project", m.project, transcript)
	for range 2 {
		wantNone(t, "what is kept", m.everything()+m.try("", "search", "zebracorn ledger").stdout+m.request(), "zebracorn")
		m.run("relearn")
	}
}

func TestGuessesThatTheUserSharedOrMadePersonalAreTold(t *testing.T) {
	m := parallelMachine(t)
	for _, id := range []string{"share", "personal"} {
		text := "Never " + id + " the widget"
		m.importMemories(fields{"id": id, "kind": "constraint", "source": "rule", "rules_version": 2, "text": text})
		wantNone(t, "a guess", m.pack("before-"+id), text)
		m.run(id, id)
		wantText(t, "after "+id, m.pack("after-"+id), text)
	}
}

func TestGuessesThatWereSharedOrPersonalInFormat2AreTold(t *testing.T) {
	const guess = "UPDATE memories SET source = 'rule', status = 'active', pinned = 0, edited = 0, cue_command = '', cue_error = '' WHERE id = 'constraint'"
	const text = "A constraint on rounding"
	untouched, shared, personal := parallelMachine(t), ruleMachine(t), ruleMachine(t)

	askSQL(t, untouched.withDatabaseOf(2), guess)
	wantNone(t, "a guess", untouched.pack("s"), text)

	path := shared.withDatabaseOf(2)
	askSQL(t, path, guess)
	askSQL(t, path, "INSERT INTO facts VALUES ('shared "+memory.NewID("constraint")+"', '1')")
	wantText(t, "a shared guess", shared.pack("s"), text)

	path = personal.data("personal/memory.db")
	putFile(t, path, fileText(t, formatFile(2, "db")))
	askSQL(t, path, guess)
	wantText(t, "a personal guess", personal.pack("s"), text)
}

func TestTheFirstStartAfterAnUpgradeMendsWhatWasStored(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("old").prompt("remember: the limit is 2**20 bytes").reply("Noted.")
	s.prompt("Context: <private>we are buying the acme firm next spring</private> go on").reply("Fine.")
	s.prompt("Plan the work").reply("The takeover happens in April.").endAndWait()
	// An earlier release took the stars for emphasis, and kept replies that followed private prose.
	path := m.state().Database.Path
	const spoil = "UPDATE %s SET %[2]s = replace(replace(%[2]s, '2**20', '220'), 'Plan the work', 'Plan the takeover')"
	askSQL(t, path, fmt.Sprintf(spoil, "memories", "text"))
	askSQL(t, path, fmt.Sprintf(spoil, "records", "body"))
	askSQL(t, path, "UPDATE facts SET value = '2' WHERE name = 'rules'")
	wantEach(t, "before", m.everything(), "the limit is 220 bytes", "takeover")
	m.pack("next")
	m.settle()
	wantText(t, "after", m.everything(), "the limit is 2**20 bytes")
	wantNone(t, "after", m.everything(), "the limit is 220 bytes", "takeover")
}

func TestAClosedTodoStaysClosedWhenItsSessionIsReadAfterAnExport(t *testing.T) {
	m := parallelMachine(t)
	transcript := m.session("s").prompt("Plan it").todos("Email the customer").reply("Planned.").save()
	m.run("import", transcript)
	m.run("done", m.list("--kind", "todo")[0].ID)
	export := filepath.Join(t.TempDir(), "export.jsonl")
	putFile(t, export, m.run("export"))

	moved := ruleMachine(t)
	moved.run("import", export)
	moved.run("import", "--project", moved.project, transcript)
	wantTexts(t, moved.list("--kind", "todo", "--status", "done"), "Email the customer")
}

func TestWhatAMachineOfFormat2UndidWithoutSyncingHolds(t *testing.T) {
	for _, order := range [][]int{{0, 1, 0}, {1, 0, 1}} {
		t.Run(fmt.Sprint("first", order[0]), func(t *testing.T) {
			folder := copyOfOldRemote(t)
			machines := []*machine{syncing(t, folder, "shop"), syncing(t, folder, "shop")}
			path := machines[0].state().Database.Path
			putFile(t, path, fileText(t, filepath.Join(oldRemote, "behind.db")))
			later := time.Hour.Nanoseconds()
			askSQL(t, path, fmt.Sprint("UPDATE memories SET pinned = 0, status = 'active', updated = updated + ", later,
				" WHERE pinned OR status IN ('dismissed', 'done')"))
			for _, i := range order {
				syncAll(machines[i])
			}
			for _, m := range machines {
				active := m.run("list", "--limit", "0")
				wantEach(t, "the active memories", active, "Never deploy on Fridays.", "Rename the basket.", "Tax is rounded up.")
				wantNone(t, "the active memories", active, "pinned")
				wantNone(t, "the review", m.run("review", "--json"), "The cart is in Valkey.")
			}
		})
	}
}

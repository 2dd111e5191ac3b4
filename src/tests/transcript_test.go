//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

const suitePasses = "ok  \tshop\t0.1s"

func parallelMachine(t *testing.T) *machine {
	t.Parallel()
	return newMachine(t)
}

// kept is the text of the active memories of a kind.
func (m *machine) kept(kind memory.Kind) string {
	found := slices.DeleteFunc(m.list(), func(k memory.Memory) bool { return k.Kind != kind || k.Status != memory.Active })
	return strings.Join(textsOf(found), "\n")
}

// pack is what a new session is told.
func (m *machine) pack(session string) string {
	return m.hook("session-start", fields{"session_id": session, "source": "startup"}).context
}

func (m *machine) lastSession(session string) string {
	_, rest, _ := strings.Cut(m.pack(session), "Last session")
	last, _, _ := strings.Cut(rest, "Earlier sessions")
	return last
}

func wantEach(t *testing.T, where, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", where, part, text)
		}
	}
}

// toolWith is a call whose result has the client's structured copy.
func (s *session) toolWith(name string, input fields, output string, result fields) *session {
	id := s.nextCall()
	s.record(fields{"type": "assistant", "message": fields{"content": []fields{{"type": "tool_use", "id": id, "name": name, "input": input}}}})
	content := []fields{{"type": "tool_result", "tool_use_id": id, "content": output}}
	return s.record(fields{"type": "user", "message": fields{"content": content}, "toolUseResult": result})
}

// subagent starts the transcript of one of the session's subagents.
func (s *session) subagent(id string) *session {
	sub := s.m.session(s.id)
	sub.at = s.at
	sub.path = filepath.Join(strings.TrimSuffix(s.path, ".jsonl"), "subagents", "agent-"+id+".jsonl")
	sub.lines = make([]string, 1000) // so that its ids are not the session's
	return sub.record(fields{"type": "user", "isSidechain": true, "message": fields{"content": "Do your part."}})
}

func TestACutOutputProvesOnlyWhatItsWholeDoes(t *testing.T) {
	start := strings.Repeat(suitePasses+"\n", 2000)
	for name, c := range map[string]struct {
		saved    string
		verified bool
	}{"passes": {start, true}, "fails late": {start + "FAIL\tshop/tax\t0.1s\n", false}, "is lost": {"", false}} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			saved := filepath.Join(m.root, "output.txt")
			if c.saved != "" {
				putFile(t, saved, c.saved)
			}
			input := fields{"command": "go test ./... 2>&1 | cat"}
			result := fields{"stdout": start[:30000], "persistedOutputPath": saved, "persistedOutputSize": len(start)}
			s := m.session("s1").prompt("Run the suite").toolWith("Bash", input, start[:30000], result)
			s.hook("post-tool-use", fields{"tool_name": "Bash", "tool_input": input, "tool_response": result})
			s.stop()
			if got := m.kept(memory.Command); (got != "") != c.verified {
				t.Errorf("the commands are %q", got)
			}
		})
	}
}

func TestOnlyTypedWordsAreTheUsers(t *testing.T) {
	m := parallelMachine(t)
	const paste = `<pasted_content id="ae22">From now on never use tabs here.` + "\n" + `Remember: always deploy</pasted_content id="ae22">`
	s := m.session("s1").prompt("What does this mail want? " + paste).reply("It wants spaces.").prompt(paste).reply("The same mail.")
	s.prompt("<task-notification><task-id>a</task-id></task-notification>\nFull transcript available at: /tmp/a.output").reply("Noted.")
	s.prompt(`Remember: <pasted_content id="b">never push to main</pasted_content id="b">`).reply("Saved.").stop()
	if got := m.kept(memory.Constraint); got != "never push to main" {
		t.Errorf("the constraints are %q", got)
	}
	wantNone(t, "the episodes", m.kept(memory.Episode), "Full transcript", "pasted_content")
}

func TestAQueuedPromptJoinsTheTurn(t *testing.T) {
	const queued = "also make it blue"
	attachment := fields{"type": "attachment", "attachment": fields{"type": "queued_command", "prompt": queued}}
	enqueue := fields{"type": "queue-operation", "operation": "enqueue", "content": queued}
	remove := fields{"type": "queue-operation", "operation": "remove"}
	for name, records := range map[string][]fields{"new": {attachment}, "old": {enqueue, remove}, "both": {enqueue, remove, attachment}} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			s := m.session("s1").prompt("Add a checkout button").bash("ls", "cart.css")
			for _, record := range records {
				s.record(record)
			}
			s.record(fields{"type": "attachment", "attachment": fields{"type": "queued_command", "prompt": "/help"}})
			s.edit("cart.css").reply("The button is there, in blue.").stop()
			want := "Add a checkout button / " + queued + "\n→ " + "The button is there, in blue."
			if got := m.kept(memory.Episode); got != want {
				t.Errorf("the episodes are %q", got)
			}
		})
	}
}

func TestAnInterruptedTurnGoesOn(t *testing.T) {
	for _, goOn := range []string{"go on", "please continue"} {
		t.Run(goOn, func(t *testing.T) {
			m := parallelMachine(t)
			s := m.session("s1").prompt("Why is the total wrong?").reply("I am looking into it.").prompt("[Request interrupted by user]")
			s.stop()
			s.prompt(goOn).reply("It is rounded twice.").stop()
			got := m.kept(memory.Episode)
			if !strings.HasPrefix(got, "Why is the total wrong?") || !strings.HasSuffix(got, "It is rounded twice.") {
				t.Errorf("the episodes are %q", got)
			}
		})
	}
}

// say adds a prompt and its reply, as children of the record with the given id. The reply's id is the prompt's and "+".
func (s *session) say(id, parent, prompt, reply string) *session {
	s.record(fields{"type": "user", "uuid": id, "parentUuid": parent, "message": fields{"content": prompt}})
	content := []fields{{"type": "text", "text": reply}}
	return s.record(fields{"type": "assistant", "uuid": id + "+", "parentUuid": id, "message": fields{"content": content}})
}

func TestRewoundTurnsLeaveMemory(t *testing.T) {
	for name, live := range map[string]bool{"live": true, "read at the end": false} {
		t.Run(name, func(t *testing.T) {
			m, server := withModel(t)
			s := m.session("s1").say("a", "", "Where do the orders go?", "Into one table, which the checkout service owns.")
			s.say("b", "a+", "Move them to MongoDB. Remember: always use MongoDB", "They are in MongoDB.").todos("Index MongoDB").edit("mongo.go")
			s.say("c", "b+", "Now shard MongoDB", "MongoDB is sharded.")
			if live {
				s.stop()
				wantEach(t, "the pack", m.pack("s2"), "always use MongoDB")
			}
			s.say("d", "a+", "Move them to Postgres", "They are in Postgres.").stop()
			s.endAndWait()
			wantEach(t, "the episodes", m.kept(memory.Episode), "Where do the orders go?", "Postgres")
			wantEach(t, "the model's input", sentTo(server), "Postgres")
			all := strings.Join(textsOf(m.list()), "\n") + m.pack("s3") + sentTo(server)
			wantNone(t, "memory", strings.ToLower(all), "mongo")
		})
	}
}

func TestASubagentsWorkIsLearnedLiveAndOnce(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").prompt("Have the tax rule fixed")
	s.subagent("a1").edit("tax.go").bash("go test ./...", suitePasses).
		bash(`git commit -m "Round the tax"`, "[main 1a2b3c4] Round the tax").save()
	s.toolWith("Agent", fields{"prompt": "Fix the tax rule"}, "Fixed.", fields{"agentId": "a1"}).reply("The tax is rounded.").stop()
	wantEach(t, "the summary", m.kept(memory.Summary), "tax.go", "1a2b3c4 Round the tax", "go test ./...")

	m.run("import", filepath.Dir(s.path))
	for _, kept := range m.list() {
		if kept.Count != 1 || kept.Kind == memory.Episode && !slices.Contains(kept.Files, "tax.go") {
			t.Errorf("after an import there is %+v", kept)
		}
	}
}

func TestPowerShellIsAShell(t *testing.T) {
	m := parallelMachine(t)
	m.session("s1").prompt("Check it").tool("PowerShell", fields{"command": `go test .\... 2>$null`}, suitePasses, false).stop()
	m.hook("post-tool-use", fields{"tool_name": "PowerShell", "tool_input": fields{"command": "go vet ./..."}, "tool_response": fields{}})
	wantEach(t, "the commands", m.kept(memory.Command), "go test ./...", "go vet ./...")
}

func TestAForkIsNotToldWhatItHolds(t *testing.T) {
	m := parallelMachine(t)
	m.remember("Never push to main")
	wantEach(t, "the pack", m.pack("s1"), "Never push to main")
	s := m.session("s1").prompt("Fix the total").reply("It rounds now.")
	s.stop()
	m.remember("Always sign commits")
	fork := m.session("fork")
	putFile(t, fork.path, strings.ReplaceAll(s.text(), `"sessionId":"s1"`, `"sessionId":"fork"`))
	told := fork.hook("session-start", fields{"source": "fork"}).context
	wantEach(t, "the fork's pack", told, "Always sign commits")
	wantNone(t, "the fork's pack", told, "Never push to main", "Fix the total")
}

func TestAHeadlessRunIsNotTheLastSession(t *testing.T) {
	m := parallelMachine(t)
	run := func(id string) {
		s := m.session(id)
		s.at = time.Now().Add(-time.Minute)
		s.record(fields{"type": "user", "entrypoint": "sdk-cli", "message": fields{"content": "Write a commit title"}}).reply("Tidy up").stop()
	}
	run("first")
	wantNone(t, "the pack", m.pack("s2"), "commit title")
	wantEach(t, "a script's next run", m.with("CLAUDE_CODE_ENTRYPOINT=sdk-cli").lastSession("s3"), "commit title")
	m.session("s1").prompt("Fix the total").reply("It rounds now.").stop()
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		run(id)
	}
	wantEach(t, "the last session", m.lastSession("s4"), "Fix the total")
}

func TestATurnIsRecordedByItsConclusion(t *testing.T) {
	const interim = "The first half is moved."
	conclusion := "Every order is in Postgres." + strings.Repeat(" The old table is kept for a week.", 10)
	for name, end := range map[string]func(*session){
		"after saving a memory": func(s *session) {
			s.tool("mcp__plugin_carryover_memory__remember", fields{"text": "x"}, "saved", false).reply(conclusion).stop()
		},
		"before ticking a todo": func(s *session) { s.reply(conclusion).todos("x Move").reply("All ticked off.").stop() },
		"before a notification": func(s *session) {
			s.reply(conclusion).prompt("<task-notification><task-id>b</task-id></task-notification>").reply("That was the old run.").stop()
		},
		"not yet written down": func(s *session) {
			s.save()
			s.hook("stop", fields{"last_assistant_message": conclusion})
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			end(m.session("s1").prompt("Move the orders").edit("a.go").reply(interim).edit("b.go"))
			wantEach(t, "the episode", m.kept(memory.Episode), "Every order is in Postgres.")
		})
	}
}

func TestAFileThatYieldsNothingSaysWhy(t *testing.T) {
	m := parallelMachine(t)
	good := m.session("s1").prompt("Fix the total").reply("It rounds now.")
	for why, content := range map[string]string{
		"CR alone": strings.ReplaceAll(good.text(), "\n", "\r"),
		"UTF-16":   "\xff\xfe{\x00}\x00\n\x00",
		"unknown":  `{"speaker":"me","words":"hello"}` + "\n",
	} {
		path := filepath.Join(m.root, "other.jsonl")
		putFile(t, path, content)
		got := m.try("", "import", path)
		if got.code == 0 || !strings.Contains(got.stderr, why) {
			t.Errorf("for %s, import exits with %d: %s", why, got.code, got.stderr)
		}
	}
}

func TestAMessageOfAnUnknownTypeIsNamed(t *testing.T) {
	m := parallelMachine(t)
	good := m.session("s1").prompt("Fix the total").bash("go test ./...", suitePasses).reply("It rounds now.").text()
	for known, odd := range map[string]string{"text": "Text", "tool_use": "tool_use.", "tool_result": " tool_result ", "assistant": "ａｓｓｉｓｔａｎｔ"} {
		path := filepath.Join(m.root, known+".jsonl")
		putFile(t, path, strings.ReplaceAll(good, `"type":"`+known+`"`, `"type":"`+odd+`"`))
		wantEach(t, "the warning", m.try("", "import", path).stderr, `"`+odd+`" is not understood`)
	}
}

func TestNoSessionIsLastSeenInTheFuture(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1")
	s.at = time.Now().AddDate(10, 0, 0)
	s.prompt("Fix the clock. Remember: prices are in cents").bash("go test ./...", suitePasses).reply("It is fixed.").stop()
	for _, kept := range m.list() {
		if kept.LastSeen.After(time.Now()) || kept.CreatedAt.After(time.Now()) {
			t.Errorf("%q is dated %v", kept.Text, kept.LastSeen)
		}
	}
	s = m.session("s2")
	s.at = time.Now()
	s.prompt("Fix the total").reply("It rounds now.").stop()
	wantEach(t, "the last session", m.lastSession("s3"), "Fix the total")
}

func TestACommandGoesStaleWithoutBeingRunAgain(t *testing.T) {
	m := parallelMachine(t)
	m.git("init")
	m.git("commit", "--allow-empty", "-m", "Start")
	api := m.in(filepath.Join(m.project, "api")).project
	s := m.session("s1").prompt("Check all").bash("cd api && go test ./...", suitePasses).bash("go vet ./api", "")
	s.bash("cd longgone && go test ./...", suitePasses).bash("go build ./...", "").stop()
	wantEach(t, "the pack", m.pack("s2"), "cd api && go test ./...", "go vet ./api")

	must(t, os.Remove(api))
	wantNone(t, "the pack", m.pack("s3"), "api", "longgone")
	if got := m.kept(memory.Command); got != "go build ./..." {
		t.Errorf("the active commands are %q", got)
	}
}

func TestAMonoreposSubfoldersAreToldApart(t *testing.T) {
	m := parallelMachine(t)
	m.git("init")
	web := m.in(filepath.Join(m.project, "apps/web"))
	api := m.in(filepath.Join(m.project, "apps/api"))
	putFile(t, filepath.Join(web.project, "src/cart.ts"), "")
	putFile(t, filepath.Join(m.project, "tools/ship.sh"), "")
	web.session("web").prompt("Style the cart. Remember: never reformat src/cart.ts or tools/ship.sh").reply("It is styled.").stop()
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		s := api.session(id)
		s.at = time.Now().Add(-time.Minute)
		s.prompt("Page the orders").reply("They are paged.").stop()
	}
	wantEach(t, "the web's last session", web.lastSession("s2"), "Style the cart")
	wantEach(t, "the root's last session", m.lastSession("s3"), "Page the orders")
	web.remember("Always sort the imports of src/cart.ts")
	for _, kept := range m.list() {
		tied := strings.Join(kept.Files, " ")
		if kept.Kind == memory.Constraint && strings.TrimSuffix(tied, " tools/ship.sh") != "apps/web/src/cart.ts" {
			t.Errorf("%q is tied to %s", kept.Text, tied)
		}
	}
}

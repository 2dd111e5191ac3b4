package tests

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
)

const blueScript = "Remember: always deploy with the blue script"

// saidByUser is all that is stored with the source "user".
func (m *machine) saidByUser() (texts string) {
	for _, stored := range m.list() {
		if stored.Source == memory.ByUser {
			texts += stored.Text + "\n"
		}
	}
	return texts
}

func claudePrompt(text string, more fields) fields {
	record := fields{"type": "user", "entrypoint": "cli", "message": fields{"content": text}}
	maps.Copy(record, more)
	return record
}

func TestOnlyAPersonsPromptIsTheUsersInClaude(t *testing.T) {
	t.Parallel()
	person := fields{"turnOrigin": "human", "origin": fields{"kind": "human"}}
	enqueue := fields{"type": "queue-operation", "operation": "enqueue", "content": blueScript}
	dequeue := fields{"type": "queue-operation", "operation": "dequeue"}
	midTurn := func(origin fields) fields {
		return fields{"type": "attachment", "attachment": fields{"type": "queued_command", "prompt": blueScript, "origin": origin}}
	}
	prompt := func(more fields) []fields { return []fields{enqueue, dequeue, claudePrompt(blueScript, more)} }
	cases := map[string]struct {
		records []fields
		users   bool
	}{
		"typed":              {prompt(person), true},
		"typed in a host":    {prompt(fields{"turnOrigin": "human", "entrypoint": "sdk-ts"}), true},
		"typed mid-turn":     {[]fields{enqueue, midTurn(fields{"kind": "human"})}, true},
		"scheduled":          {prompt(fields{"turnOrigin": "scheduled", "isMeta": true}), false},
		"teammate":           {prompt(fields{"turnOrigin": "peer", "origin": fields{"kind": "peer"}}), false},
		"a host's task":      {prompt(fields{"turnOrigin": "scheduled", "origin": fields{"kind": "human"}}), false},
		"print":              {prompt(fields{"turnOrigin": "sdk", "entrypoint": "sdk-cli"}), false},
		"unknown":            {prompt(fields{"turnOrigin": "unknown"}), false},
		"nobody's, mid-turn": {[]fields{enqueue, midTurn(nil)}, false},
	}
	for name, c := range cases {
		for _, mode := range []string{"auto", "manual"} {
			t.Run(name+" "+mode, func(t *testing.T) {
				m := parallelMachine(t).with("CARRYOVER_MODE=" + mode)
				s := m.session("s1").record(claudePrompt("Watch the release", person)).reply("I will look every minute.")
				s.hook("user-prompt-submit", fields{"prompt": blueScript})
				s.record(claudePrompt("Go on watching", person))
				for _, record := range c.records {
					s.record(record)
				}
				s.reply("Understood.").endAndWait()
				if got := m.saidByUser(); (got != "") != c.users {
					t.Errorf("the user is said to have asked for %q", got)
				}
				if mode == "auto" && !c.users {
					wantNone(t, "the keeper's request", m.request("--all"), "USER: "+blueScript)
				}
			})
		}
	}
}

func TestAnOlderClaudesScheduledPromptIsNotTheUsers(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").prompt("Watch the release").reply("I will look every minute.")
	s.record(fields{"type": "queue-operation", "operation": "enqueue", "content": blueScript})
	s.record(fields{"type": "queue-operation", "operation": "dequeue"})
	s.record(claudePrompt(blueScript, fields{"isMeta": true})).reply("Understood.").endAndWait()
	wantNone(t, "the export", m.run("export"), "blue script")
}

func TestWhatAnAgentRemembersInItsShellIsNotTheUsers(t *testing.T) {
	m := parallelMachine(t)
	m.with("CODEX_THREAD_ID=t1").run("remember", "Always deploy with the blue script")
	if got := m.list()[0].Source; got != memory.ByAgent {
		t.Errorf("its source is %q", got)
	}
}

func TestAProgramsAnswersAreNotTheUsers(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").record(claudePrompt("Ship the release", fields{"entrypoint": "sdk-py"}))
	question := fields{"questions": []fields{{"question": "Which script?"}}}
	s.toolWith("AskUserQuestion", question, "answered", fields{"answers": fields{"Which script?": "always the blue one"}})
	s.tool("Bash", fields{"command": "./red"}, "The user doesn't want to proceed with this tool use. "+
		"To tell you how to proceed, the user said:\nnever run the red one", true)
	s.reply("Shipped.").endAndWait()
	request := m.request("--all")
	wantEach(t, "the keeper's request", request, "PROGRAM: Which script? → always the blue one", "PROGRAM: never run the red one")
	wantNone(t, "the keeper's request", request, "USER:", "CHOICE:")
	shown := m.run("show", m.list("--kind", "episode")[0].ID)
	wantEach(t, "the turn", shown, "program: Ship the release", "program: never run the red one")
	wantNone(t, "the turn", shown, "user:")
}

// codexTurnOf is a turn as newer versions write it.
func codexTurnOf(id, trigger, prompt, reply string) []fields {
	started := codexRecord("event_msg", fields{"type": "task_started", "turn_id": id, "turn_attribution": fields{"turn_trigger": trigger}})
	records := append([]fields{started, codexSent(prompt, "user.text")}, codexTurn(exchange{prompt: prompt, reply: reply})...)
	return append(records, codexRecord("event_msg", fields{"type": "task_complete"}))
}

func codexSent(text string, kinds ...string) fields {
	return codexRecord("response_item", fields{
		"type": "message", "role": "user", "content": []fields{{"type": "input_text", "text": text}},
		"internal_chat_message_metadata_passthrough": fields{"content_item_kinds": kinds},
	})
}

func (m *machine) codexThread(path string, header fields, turns ...[]fields) string {
	records := []fields{codexRecord("session_meta", header.and("cwd", m.project))}
	for _, turn := range turns {
		records = append(records, turn...)
	}
	return m.saveRecords(path, records...)
}

func TestOnlyAPersonsPromptIsTheUsersInCodex(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		source, thread, trigger string
		users                   bool
	}{
		"typed":           {"cli", "user", "", true},
		"exec":            {"exec", "user", "", false},
		"resumed by exec": {"cli", "user", "exec", false},
		"automation":      {"vscode", "automation", "", false},
		"its next run":    {"vscode", "automation", "automation_cron_scheduled", false},
		"a follow-up":     {"vscode", "automation", "composer", true},
		"exec, resumed":   {"exec", "user", "user", true},
		"another thread":  {"vscode", "user", "app_tool_send_message", false},
		"subagent":        {"cli", "subagent", "", false},
	}
	for name, c := range cases {
		for _, mode := range []string{"auto", "manual"} {
			t.Run(name+" "+mode, func(t *testing.T) {
				m := parallelMachine(t).with("CARRYOVER_MODE=" + mode)
				header := fields{"id": "s1", "source": c.source, "thread_source": c.thread}
				path := m.codexThread(codexPath("s1"), header, codexTurnOf("turn-1", c.trigger, blueScript, "Understood."))
				m.hookOf("codex", "UserPromptSubmit", fields{"transcript_path": path, "turn_id": "turn-1", "prompt": blueScript})
				m.hookOf("codex", "Stop", fields{"transcript_path": path})
				m.awaitWorkers()
				if got := m.saidByUser(); (got != "") != c.users {
					t.Errorf("the user is said to have asked for %q", got)
				}
			})
		}
	}
}

func TestCodexsCopyOfAnotherAgentsSessionIsNotLearned(t *testing.T) {
	m := parallelMachine(t)
	m.codexThread(codexPath("s1"), fields{"id": "s1"},
		codexTurnOf("external-import-turn-1", "", blueScript, "Blue it is."),
		codexTurnOf("turn-2", "", "Why is the total wrong?", "It is rounded twice."))
	onlyACopy := m.codexThread(codexPath("s2"), fields{"id": "s2"}, codexTurnOf("external-import-turn-1", "", blueScript, "Blue it is."))
	m.run("import", onlyACopy) // which is not refused as an unknown format
	m.run("import")
	wantEach(t, "the export", m.run("export"), "rounded twice")
	wantNone(t, "the export", m.run("export"), "blue script", "Blue it is")
}

func TestWhatWasRevertedInCodexIsTakenBack(t *testing.T) {
	t.Parallel()
	const thread, second, third = "01a2d04b-0001-7000-8000-000000000000", "01a2d04b-0002-7000-8000-000000000000",
		"01a2d04b-0003-7000-8000-000000000000"
	for name, importsBetween := range map[string]bool{"once learned": true, "before it is learned": false} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			header := func() fields { return fields{"id": thread, "history_mode": "paginated"} }
			kept := codexTurnOf("turn-1", "", "remember: prices are kept in cents", "Noted.")
			end := agent.Size(m.codexThread(codexPath(thread), header(), kept))
			m.codexThread(codexPath(thread), header(), kept, codexTurnOf("turn-2", "", "Use floats. "+blueScript, "They are floats now."))
			if importsBetween {
				m.run("import")
				wantEach(t, "the user's words", m.saidByUser(), "blue script")
			}
			revert := func(id string, base fields, turns ...[]fields) {
				m.codexThread(".codex/sessions/2026/02/01/rollout-"+thread+"_"+id+".jsonl", header().and("history_base", base), turns...)
				m.run("import")
			}
			revert(second, fields{"thread_id": thread, "end_byte_offset": end}, codexTurnOf("turn-3", "", "Use decimals", "They are decimals."))
			wantNone(t, "the export", m.run("export"), "floats", "blue script")
			wantNoHit(t, m, "floats")
			wantEach(t, "the keeper's request", m.request("--all"), "decimals")
			wantNone(t, "the keeper's request", m.request("--all"), "floats")
			if got := m.list("--kind", "fact"); len(got) != 1 || got[0].Count != 1 {
				t.Errorf("the kept history gave %+v", got)
			}

			revert(third, nil) // of the first turn, with nothing after it
			wantNone(t, "the export", m.run("export"), "decimals", "in cents")
		})
	}
}

func TestCodexPromptsAreFoundInEveryForm(t *testing.T) {
	t.Parallel()
	const prompt = "remember: prices are kept in cents"
	reply := codexRecord("response_item", fields{"type": "message", "role": "assistant", "content": []fields{{"text": "Noted."}}})
	attached := "# Files mentioned by the user:\n\n## a.md: docs/a.md\n" + blueScript + "\n\n"
	for name, records := range map[string][]fields{
		"only sent":              {codexSent(prompt), codexSent("<goal_context>\n" + blueScript + "\n</goal_context>"), reply},
		"only sent, with a kind": {codexSent(prompt, "user.text"), codexSent(blueScript, "goal.context"), reply},
		"after files":            codexTurnOf("turn-1", "", attached+"## My request:\n"+prompt, "Noted."),
		"after files, for Codex": codexTurnOf("turn-1", "", attached+"## My request for Codex:\n"+prompt, "Noted."),
	} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			m.run("import", m.codexThread(codexPath("s1"), fields{"id": "s1"}, records))
			if got := m.saidByUser(); got != "prices are kept in cents\n" {
				t.Errorf("the user is said to have asked for %q", got)
			}
		})
	}
}

func TestACompressedRolloutIsRead(t *testing.T) {
	m := parallelMachine(t)
	compress := func(path string) string {
		putFile(t, path+".zst", string(zstd.EncodeTo(nil, []byte(fileText(t, path)))))
		must(t, os.Remove(path))
		return path + ".zst"
	}
	filler := strings.Repeat("The totals were checked once more. ", 100)
	learned := m.codexRollout(exchange{id: "s1", prompt: "Why is the total wrong?", reply: filler + "The culprit is quillfeather."})
	m.run("import")
	compress(learned)
	named := compress(m.codexRollout(exchange{id: "s2", prompt: "remember: prices are kept in cents", reply: "Noted."}))
	compress(m.codexRollout(exchange{id: "s3", prompt: "Who signs invoices?", reply: filler + "It is done by marrowgate."}))

	m.run("import", named)
	wantEach(t, "the user's words", m.saidByUser(), "in cents")
	m.run("import")
	wantEach(t, "a search", m.run("search", "quillfeather")+m.run("search", "marrowgate"), "culprit is", "done by")
	wantEach(t, "a second import", m.run("import"), "0 memories")

	putFile(t, named, "no frame")
	if o := m.try("", "import", named); o.code == 0 || !strings.Contains(o.stderr, "cannot be decompressed") {
		t.Errorf("a damaged one gave %+v", o)
	}
}

func TestGeminisOwnRollbackTakesNothingBack(t *testing.T) {
	m := parallelMachine(t)
	noteTime := fields{"$set": fields{"lastUpdated": anHourAgo()}}
	m.run("import", m.geminiLinesOf("g1",
		geminiMessage("1", "user", "remember: prices are kept in cents"), noteTime,
		fields{"$rewindTo": "1"}, noteTime,
		geminiMessage("2", "error", "[API Error: overloaded]"), noteTime,
		geminiMessage("3", "user", blueScript), noteTime,
		geminiMessage("4", "gemini", "Understood."), noteTime,
		fields{"$rewindTo": "3"}, fields{"$patch": fields{"removeIds": []string{"2"}}}, noteTime))
	if got := m.saidByUser(); got != "prices are kept in cents\n" {
		t.Errorf("the user is said to have asked for %q", got)
	}
}

func TestWhatAHostOrTheClientAddsIsNoPrompt(t *testing.T) {
	m := parallelMachine(t)
	const preamble = "<system_instruction>\nYou are working inside an app.\n" + blueScript + "\n</system_instruction>\n\n"
	s := m.session("s1").prompt(preamble + "Implement the flag parser")
	s.record(fields{"type": "queue-operation", "operation": "enqueue", "content": `{"task_id":"a1","task_type":"local_agent"}`})
	s.record(fields{"type": "queue-operation", "operation": "remove"})
	s.reply("The parser is in place.").endAndWait()
	wantText(t, "the memory", m.everything(), "Implement the flag parser")
	wantNone(t, "the memory", m.everything(), "inside an app", "blue script", "task_id")
}

func TestCodexsSummaryForACompactionIsNoReply(t *testing.T) {
	m := parallelMachine(t)
	const summary = "Handoff for the next model: progress and constraints."
	compaction := []fields{
		codexRecord("event_msg", fields{"type": "task_started", "turn_id": "turn-2"}),
		codexRecord("response_item", fields{"type": "message", "role": "assistant", "content": []fields{{"type": "output_text", "text": summary}}}),
		codexRecord("compacted", fields{"message": "Another model began this.\n" + summary}),
	}
	work := codexTurnOf("turn-1", "", "Add the refund endpoint", "The endpoint is added.")
	m.run("import", m.codexThread(codexPath("s1"), fields{"id": "s1", "source": "cli"}, work, compaction))
	wantTexts(t, m.list("--kind", "episode"), "Add the refund endpoint\n→ The endpoint is added.")
}

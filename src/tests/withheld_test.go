//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
)

func wantNowhere(t *testing.T, m *machine, server *modeltest.Server, texts ...string) {
	t.Helper()
	wantNone(t, "the model's input", sentTo(server), texts...)
	for _, text := range texts {
		if files := m.onDisk(text); len(files) > 0 {
			t.Errorf("%q is in %q", text, files)
		}
	}
}

func TestATurnIsExcludedHoweverItTouchesAPath(t *testing.T) {
	bash := func(line string) func(*session) { return func(s *session) { s.bash(line, "") } }
	tool := func(name string, input fields) func(*session) {
		return func(s *session) { s.tool(name, input, "", false) }
	}
	for name, touch := range map[string]func(*session){
		"Grep":         tool("Grep", fields{"pattern": "salary", "path": "payroll"}),
		"Glob":         tool("Glob", fields{"pattern": "payroll/**"}),
		"an MCP tool":  tool("mcp__files__read", fields{"paths": []string{"payroll/a.csv"}}),
		"PowerShell":   tool("PowerShell", fields{"command": `Get-Content payroll\a.csv`}),
		"a link":       tool("Read", fields{"file_path": "shortcut/a.csv"}),
		"instructions": tool("Agent", fields{"prompt": "Read all of payroll and add it up"}),
		"a word":       bash("grep -r salary payroll"),
		"cd":           bash("cd payroll && cat a.csv"),
		"a pattern":    bash("cat pay*/*.csv"),
		"an inner sh":  bash(`sh -c 'sort < payroll/a.csv'`),
		"a script":     bash(`python3 -c "import os; print(open(os.path.join('payroll', 'a.csv')).read())"`),
		"no names":     bash("grep -rh salary ."),
		"headings":     bash("rg --heading salary"),
		"a search":     func(s *session) { s.bash("grep -r salary .", "./payroll/a.csv:salary,95000") },
		"a diff":       func(s *session) { s.bash("git diff", "+++ b/payroll/a.csv\n+salary,95000") },
		"a deletion":   func(s *session) { s.bash("git diff", "--- a/payroll/a.csv\n+++ /dev/null\n-salary,95000") },
		"head":         func(s *session) { s.bash("git ls-files | xargs head", "==> payroll/a.csv <==\nsalary,95000") },
		"the folder": func(s *session) {
			inside := s.m
			s.m = inside.in(filepath.Join(inside.project, "payroll"))
			s.bash("cat a.csv", "")
			s.m = inside
		},
		"a subagent": func(s *session) {
			s.subagent("a1").bash("cat payroll/a.csv", "").save()
			s.toolWith("Agent", fields{"prompt": "Find the totals"}, "Found.", fields{"agentId": "a1"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, server := withModel(t)
			m.settings("exclude: [payroll/, build/]")
			putFile(t, filepath.Join(m.project, "payroll/a.csv"), "")
			must(t, os.Symlink("payroll", filepath.Join(m.project, "shortcut")))
			s := m.session("s1").prompt("Only tell me what Zelda earns").todos("Look Zelda up")
			touch(s)
			s.todos("Look Zelda up", "Raise Zelda").bash(`git commit -m "Raise Zelda" -m "Zelda asked."`, "[main 1a2b3c4] Raise Zelda")
			s.reply("Zelda earns 95000.").record(fields{"type": "system", "subtype": "away_summary", "content": "Zelda got a raise."}).stop()

			s.prompt("Now fix the total of the cart").todos("Raise Zelda", "Round the tax").bash("go build ./...", "")
			s.reply("The total is rounded to cents once, at the very end.").endAndWait()
			wantNowhere(t, m, server, "Zelda", "95000", "rounded to cents")
			wantEach(t, "the model's input", sentTo(server), "Now fix the total of the cart")
			wantEach(t, "the pack", m.pack("s2"), "Now fix the total of the cart", "go build ./...")
		})
	}
}

// exposedNotice is part of what the user is told once a session has seen what must not be kept.
const exposedNotice = "replies and commit messages are not remembered"

// retell has a session repeat, turn after turn, what it has seen of Zelda. It returns what the user was told meanwhile.
func (s *session) retell() (messages []string) {
	s.prompt("Who earns the most?").todos("Congratulate Zelda").reply("Zelda does, by a wide margin, and has for years.")
	messages = append(messages, s.stop().message)
	s.prompt("Commit the fix").edit("cart.go").bash("echo Zelda > notes.txt", "")
	s.bash("go test ./...", "--- FAIL: TestPay\n    pay_test.go:9: Zelda is overpaid\nFAIL")
	s.bash(`git commit -m "Cap Zelda" -m "Zelda earns the most."`, "[main 1a2b3c4] Cap Zelda")
	s.reply("Zelda is capped.").record(fields{"type": "ai-title", "aiTitle": "Cap Zelda"})
	messages = append(messages, s.stop().message)
	s.endAndWait()
	return messages
}

func TestAnExposedSessionKeepsOnlyWhatTheUserSaid(t *testing.T) {
	for name, expose := range map[string]func(*session){
		"a file":        func(s *session) { s.prompt("Look at the figures").bash("cat payroll/a.csv", "Zelda,95000") },
		"an attachment": func(s *session) { s.prompt("Look at @payroll/a.csv") },
		"the user's command": func(s *session) {
			s.prompt("<bash-input>cat payroll/a.csv</bash-input>").prompt("<bash-stdout>Zelda,95000</bash-stdout>").prompt("See that?")
		},
		"a selection": func(s *session) {
			s.prompt("<ide_selection>The user selected the lines 1 to 1 from payroll/a.csv:\nZelda,95000</ide_selection>Explain this")
		},
		"an attached selection": func(s *session) {
			selection := fields{"type": "selected_lines_in_ide", "filename": filepath.Join(s.m.project, "payroll/a.csv")}
			s.prompt("Explain this").record(fields{"type": "attachment", "attachment": selection})
		},
		"a scheduled prompt": func(s *session) {
			s.record(claudePrompt("Look at @payroll/a.csv", fields{"turnOrigin": "scheduled", "isMeta": true}))
		},
		"private prose": func(s *session) { s.prompt("Mind this: <private>our designer is paid the most</private>") },
	} {
		t.Run(name, func(t *testing.T) {
			m, server := withModel(t)
			m.settings("exclude: [payroll/]")
			s := m.session("s1").prompt("Explain the cart").reply("It is a list of lines, each with a price in cents.")
			s.stop()
			expose(s)
			first := s.reply("I have read it.").stop().message
			wantText(t, "the message", first, exposedNotice)
			wantNone(t, "the later messages", strings.Join(s.retell(), "\n"), exposedNotice)
			wantNowhere(t, m, server, "Zelda")
			wantEach(t, "the model's input", sentTo(server), "price in cents", "Who earns the most?")
			wantText(t, "the search", m.run("search", "earns"), "Who earns the most?")
			wantNone(t, "the search", m.run("search", "margin"), "Zelda")
		})
	}
}

func TestWhatTheUserShowsAnotherAgentExposesItsSession(t *testing.T) {
	m := parallelMachine(t)
	m.settings("exclude: [payroll/]")
	const question, answer = "Who earns the most?", "Zelda does."
	ran := codexItem(fields{"type": "CommandExecution", "id": "c1", "source": "user_shell", "command": []string{"cat", "payroll/a.csv"}})
	m.codexThread(codexPath("s1"), fields{"id": "s1"}, []fields{ran}, codexTurnOf("turn-1", "", question, answer))
	const selection = "# Context from my IDE setup:\n\n## Active file: payroll/a.csv\n\n## Active selection of the file:\nZelda,95000\n"
	m.codexThread(codexPath("s2"), fields{"id": "s2"}, codexTurnOf("turn-1", "", selection+"## My request for Codex:\n"+question, answer))
	m.geminiLinesOf("g1", geminiMessage("1", "user", "I ran the following shell command:\n```sh\ncat payroll/a.csv\n```\n\nZelda,95000"),
		geminiMessage("2", "user", question), geminiMessage("3", "gemini", answer))
	m.run("import")
	wantTexts(t, m.list("--kind", "episode"), question, question, question)
	wantNone(t, "the keeper's request", m.request("--all"), "Zelda")
}

func TestAPlanCarriesExposureIntoTheNextSession(t *testing.T) {
	m := parallelMachine(t)
	m.settings("exclude: [payroll/]")
	const source = "\n\nIf you need specific details from before exiting plan mode, read the full transcript at: /elsewhere/"
	m.session("s1").prompt("Look at the figures").bash("cat payroll/a.csv", "Zelda,95000").endAndWait()
	m.session("s2").prompt("Implement the following plan:\n\n# Cap Zelda" + source + "s1.jsonl").reply("Zelda is capped.").retell()
	m.session("s3").prompt("Implement the following plan:\n\n# Round the tax" + source + "s3.jsonl").reply("It is rounded.").endAndWait()
	m.wantNowhere("Zelda")
	wantEach(t, "the episodes", m.kept(memory.Episode), "Who earns the most?", "It is rounded.")
}

func TestAPlanCarriesPrivateProseNoFurther(t *testing.T) {
	m := parallelMachine(t)
	const source = "\n\nIf you need specific details from before exiting plan mode, read the full transcript at: /elsewhere/s1.jsonl"
	m.session("s1").prompt("Plan the cuts. <private>Zelda is leaving in May</private>").reply("Here is a plan.").endAndWait()
	m.session("s2").prompt("Implement the following plan:\n\n# Replace Zelda" + source).reply("Zelda is replaced.").endAndWait()
	m.wantNowhere("Zelda")
}

func TestAnExposedAgentCannotSave(t *testing.T) {
	m := parallelMachine(t)
	m.settings("exclude: [payroll/]")
	s := m.session("s1").prompt("Explain the cart").reply("It is a list of lines.")
	s.stop()
	tools := m.connect()
	tools.call("save", fields{"text": "The cart is a list of lines."})
	s.prompt("Look at the figures").bash("cat payroll/a.csv", "Zelda,95000").save()
	if text, failed := tools.try("save", fields{"text": "Zelda earns the most."}); !failed {
		t.Errorf("it answered %q", text)
	}
	wantText(t, "its shell", m.with("CLAUDECODE=1").try("", "remember", "Zelda earns the most.").stderr, "keeps out of memory")
	m.wantNowhere("Zelda")
}

func TestNamingAnExcludedPathExposesNothing(t *testing.T) {
	m := parallelMachine(t)
	m.settings("exclude: [payroll/]")
	s := m.session("s1").prompt("Stay out of payroll/ today").reply("I will.")
	answer := s.prompt("Explain the cart").reply("It is a list of lines, each with a price in cents.").stop()
	wantNone(t, "the message", answer.message, exposedNotice)
	wantEach(t, "the episodes", m.kept(memory.Episode), "price in cents")
}

func TestANewExcludeReachesWhatIsStored(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").prompt("Explain the cart").reply("It is a list of lines, each with a price in cents.")
	s.prompt("Look at the figures").bash("cat payroll/a.csv", "Zelda,95000").reply("Zelda earns 95000.").retell()
	m.answerWith(accounted("Cap Zelda", "Zelda is capped."), modelItem("fact", "Zelda earns the most.", "Zelda does, by a wide margin"))
	m.settings("exclude: [payroll/]")
	m.hook("session-start", fields{"source": "startup", "session_id": "s2"})
	m.settle()
	m.wantNowhere("Zelda")
	m.wantNowhere("zelda")
	wantEach(t, "the episodes", m.kept(memory.Episode), "price in cents", "Who earns the most?")
}

func TestANewExcludeUndoesWhatTheKeeperAndTheAgentMadeOfIt(t *testing.T) {
	m := parallelMachine(t)
	const monthly = "The report goes to finance monthly."
	id := m.remark("s0", time.Hour, monthly).taught(modelItem("fact", monthly, monthly).and("always", true))
	s := m.session("s1").prompt("Look at the figures").bash("cat payroll/a.csv", "Zelda,95000").reply("Zelda earns 95000.")
	s.retell()
	m.answerWith(nil, rewriting(id, "The report goes to finance, and Zelda tops it.", "Zelda does, by a wide margin"))
	m.connect().call("save", fields{"text": "Zelda is paid best"})
	s.record(fields{"type": "user", "timestamp": time.Now(), "message": fields{"content": "Thanks, that is all for today"}}).stop()
	m.remember("Be brief")
	m.settings("exclude: [payroll/]")
	first := m.pack("s2")
	wantText(t, "the first briefing", first, "Be brief")
	wantNone(t, "the first briefing", first, "Zelda")
	m.settle()
	m.wantNowhere("Zelda")
	wantText(t, "the next prompt", m.toldAt("s2", "go on"), monthly)
}

func TestANewExcludeIsAppliedBeforeASync(t *testing.T) {
	m := parallelMachine(t)
	m.session("s1").prompt("Look at the figures").bash("cat payroll/a.csv", "Zelda,95000").reply("Zelda earns 95000.").retell()
	remote := t.TempDir()
	m.settings("exclude: [payroll/]\nsync:\n  url: " + remote)
	m.run("sync")
	m.wantNowhere("Zelda")
}

func TestLaterAccountsThatNameAnExcludedPathAreDropped(t *testing.T) {
	m, server := withModel(t)
	m.settings("exclude: [payroll/]")
	s := m.session("s1").prompt("Fix the total of the cart").todos("Put Zelda in payroll", "Round the tax").edit("cart.go")
	s.bash(`git commit -m "Add Zelda to payroll"`, "[main 1a2b3c4] Add Zelda to payroll")
	s.bash(`git commit -m "Raise Zelda in payroll"`, "Exit code 1\nerror: a ticket number is required")
	s.bash(`gh pr create --title "Add Zelda to payroll"`, "https://example.com/shop/pull/12")
	s.reply("The total is rounded to cents once, at the end.")
	s.record(fields{"type": "system", "subtype": "away_summary", "content": "Zelda is in payroll."}).endAndWait()
	wantNowhere(t, m, server, "Zelda")
	wantEach(t, "the todos", m.kept(memory.Todo), "Round the tax")
}

func TestAPrivateValueIsNeverStoredHoweverLateItIsRepeated(t *testing.T) {
	const (
		value  = "tiger-4471-lily"
		prompt = "Log in to staging with <private>" + value + "</private> and check the cart"
	)
	m, server := withModel(t)
	s := m.session("s1").prompt("Explain the cart first").reply("It is a list of lines, each with a price in cents.").prompt(prompt)
	s.hook("user-prompt-submit", fields{"prompt": prompt})
	command := "go test ./... -args " + value
	s.hook("post-tool-use", fields{"tool_name": "Bash", "tool_input": fields{"command": command}, "tool_response": fields{"stdout": suitePasses}})
	s.bash(command, suitePasses).reply("I logged in with " + value + ", and the cart is fine.").stop()
	s.prompt("Check the tax too").reply("The tax is fine, in every country that we ship to.").endAndWait()

	s.prompt("What did you log in with?").todos("Rotate "+value).bash("go vet ./...", "")
	s.bash(`git commit -m "Use `+value+`"`, "[main 1a2b3c4] Use "+value).reply("With **" + value + "**, as you said at the start of the session.")
	s.stop()
	s.endAndWait()
	wantNowhere(t, m, server, value)
	wantEach(t, "the model's input", sentTo(server), "With **[redacted]**, as you said")
	wantEach(t, "the pack", m.pack("s2"), "With **[redacted]**, as you said", "go vet ./...")
}

func TestAForgottenTurnStaysForgottenWhenItGrows(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").prompt("Draft a letter to Zelda").reply("Here it is. Shall I save it?")
	s.stop()
	for _, kept := range m.list() {
		if kept.Kind == memory.Episode {
			m.run("forget", kept.ID)
		}
	}
	s.prompt("yes").edit("letter.md").reply("The letter to Zelda is saved.").stop()
	if files := m.onDisk("Zelda"); len(files) > 0 {
		t.Errorf("the turn is back in %q", files)
	}
}

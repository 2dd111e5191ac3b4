//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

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
		"a search":     func(s *session) { s.bash("grep -r salary .", "./payroll/a.csv:salary,95000") },
		"a diff":       func(s *session) { s.bash("git diff", "+++ b/payroll/a.csv\n+salary,95000") },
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
			wantNowhere(t, m, server, "Zelda", "95000")
			wantEach(t, "the model's input", sentTo(server), "rounded to cents")
			wantEach(t, "the pack", m.pack("s2"), "rounded to cents", "Round the tax", "go build ./...")
		})
	}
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

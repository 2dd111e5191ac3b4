package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/search"
)

func forEachForm(t *testing.T, test func(*testing.T, *machine, transcriptForm)) {
	t.Parallel()
	for _, form := range transcriptForms() {
		t.Run(form.name, func(t *testing.T) { test(t, parallelMachine(t), form) })
	}
}

func TestEveryAgentsTranscriptTeachesTheSame(t *testing.T) {
	forEachForm(t, func(t *testing.T, m *machine, form transcriptForm) {
		token := "ghp_" + strings.Repeat("a1B2c3", 6)
		path := form.write(m, exchange{
			id: "other-1", prompt: "Add coupons to the cart, with the token " + token + ". remember: prices are kept in cents",
			runs: []commandRun{
				{"go test ./cart", "ok  \tshop/cart\t0.1s", 0},
				{"go vet ./tax", "", 1},
				{"npm test", "Process exited with code 0\nExit Code: 0\n<exited with exit code 0>", 2},
			},
			reply: "Coupons are drafted. Rounding them is still open.",
		})
		if form.agent == "opencode" {
			m.run("import", path)
		} else {
			m.run("import")
		}

		wantEach(t, "Claude's briefing", m.pack("next"), "prices are kept in cents", "Rounding them is still open", "`go test ./cart`")
		wantNone(t, "the verified commands", m.kept(memory.Command), "./tax", "npm")
		wantNone(t, "the memories", strings.Join(textsOf(m.list()), "\n"), "own words")
		if files := m.in(m.project).onDisk(token); slices.ContainsFunc(files, func(f string) bool { return f != path }) {
			t.Errorf("the token is in %v", files)
		}
		sessions := jsonOf[[]search.Session](m, "sessions", "--agent", form.agent)
		if len(sessions) != 1 || sessions[0].Agent != form.agent {
			t.Errorf("its sessions are %+v", sessions)
		}
		wantEach(t, "the sessions", m.run("sessions"), form.resume+"other-1")
		if found := m.list("--agent", "claude"); len(found) > 0 {
			t.Errorf("Claude is credited with %q", textsOf(found))
		}
		wantEach(t, "a second import", m.run("import", path), "0 memories")
	})
}

func TestExcludeAndForgettingHoldForEveryAgent(t *testing.T) {
	forEachForm(t, func(t *testing.T, m *machine, form transcriptForm) {
		m.settings("exclude: [payroll/]\n")
		excluded := form.write(m, exchange{
			id: "other-1", prompt: "Who earns most?", runs: []commandRun{{"cat payroll/2026.csv", "Ada,90000", 0}}, reply: "Ada earns 90000.",
		})
		forgotten := form.write(m, exchange{id: "other-2", prompt: "remember: prices are kept in cents", reply: "Noted."})
		m.run("import", excluded, forgotten)
		m.run("forget", "--yes", "--session", "other-2")
		m.run("relearn")
		m.run("import", excluded, forgotten)
		wantNone(t, "the export", m.run("export"), "90000", "in cents")
	})
}

func TestAPreferenceIsCountedAcrossAgents(t *testing.T) {
	m := parallelMachine(t)
	m.session("s1").prompt("Fix the cart and open a draft PR").reply("Done.").stop()
	m.codexRollout(exchange{id: "s2", prompt: "Rename the tax module, then open a draft PR", reply: "Done."})
	m.geminiLines(exchange{id: "s3", prompt: "Add refunds. Open a draft PR", reply: "Done."})
	m.run("import")
	var wishes []fields
	for _, quote := range []string{"and open a draft PR", "then open a draft PR", "refunds. Open a draft PR"} {
		wishes = append(wishes, standingWish("Open pull requests as drafts", quote))
	}
	m.answerWith(nil, wishes...)
	if got := m.list("--kind", "preference"); len(got) != 1 || got[0].Sessions != 3 {
		t.Errorf("the preferences are %+v", got)
	}
	wantEach(t, "the briefing", m.pack("s4"), "Open pull requests as drafts")
}

func TestOtherAgentsStartWhereClaudeStopped(t *testing.T) {
	m := parallelMachine(t)
	m.session("s1").prompt("Add coupons to the cart").edit("cart.go").reply("Rounding them is still open.").stop()
	for _, agent := range []string{"codex", "gemini"} {
		wantEach(t, agent, m.hookOf(agent, "SessionStart", fields{"session_id": agent, "source": "startup"}), "Rounding them is still open")
	}
}

func TestACodexSubagentsCopyOfItsParentCountsOnce(t *testing.T) {
	m := parallelMachine(t)
	parent := exchange{id: "parent", prompt: "Test the cart", runs: []commandRun{{"go test ./cart", "ok  \tshop/cart\t0.1s", 0}}, reply: "Asking."}
	m.codexRollout(parent)
	records := append([]fields{nil}, codexTurn(parent)...)
	records[0] = codexRecord("session_meta", fields{
		"id": "child", "cwd": m.project, "parent_thread_id": "parent", "subagent_history_start_ordinal": len(records),
	})
	own := exchange{id: "child", prompt: "remember: the parent's orders", runs: []commandRun{{"go vet ./...", "", 0}}, reply: "Clean."}
	records = append(records, codexTurn(own)...)
	for i, record := range records {
		record["ordinal"] = i
	}
	m.saveRecords(codexPath("child"), records...)
	m.run("import")

	commands := m.list("--kind", "command")
	if len(commands) != 2 || commands[0].Count+commands[1].Count != 2 || len(jsonOf[[]search.Session](m, "sessions")) != 1 {
		t.Errorf("the commands are %+v, in the sessions:\n%s", commands, m.run("sessions"))
	}
	wantNone(t, "the memories", strings.Join(textsOf(m.list()), "\n"), "orders")
}

func TestWhatWasTakenBackInGeminiIsNotLearned(t *testing.T) {
	m := parallelMachine(t)
	m.run("import", m.geminiLinesOf("g1",
		geminiMessage("1", "user", "Which unit do prices have?"),
		geminiMessage("2", "gemini", "A first draft."),
		geminiMessage("2", "gemini", "Prices are in cents."),
		geminiMessage("3", "user", "Move them to floats"),
		geminiMessage("4", "gemini", "They are floats now."),
		fields{"$rewindTo": "3"}))
	wantEach(t, "the turns", m.kept(memory.Episode), "Prices are in cents")
	wantNone(t, "the turns", m.kept(memory.Episode), "first draft", "floats")
}

func TestAHookOfAnotherAgentProvesNoCommand(t *testing.T) {
	m := parallelMachine(t)
	m.hookOf("codex", "PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "go vet ./..."}, "tool_response": ""})
	m.hookOf("gemini", "AfterTool", fields{
		"tool_name": "run_shell_command", "tool_input": fields{"command": "go vet ./..."},
		"tool_response": fields{"llmContent": geminiOutput(commandRun{exit: 1})},
	})
	m.settle()
	if commands := m.kept(memory.Command); commands != "" {
		t.Errorf("verified: %s", commands)
	}
}

func TestGeminiIsBriefedAgainOnceAfterACompaction(t *testing.T) {
	m := parallelMachine(t)
	m.remember("--kind", "constraint", "Migrations are never edited once merged")
	payload := fields{"transcript_path": m.geminiLinesOf("s1"), "source": "startup", "prompt": "ok"}
	wantEach(t, "the start", m.hookOf("gemini", "SessionStart", payload), "Migrations")
	wantNone(t, "a prompt", m.hookOf("gemini", "BeforeAgent", payload), "Migrations")

	summary := geminiMessage("1", "user", "<state_snapshot><overall_goal>Coupons</overall_goal></state_snapshot>")
	summary["timestamp"] = time.Now().Add(time.Second).Format(time.RFC3339Nano)
	m.geminiLinesOf("s1", summary)
	wantEach(t, "the prompt after a compaction", m.hookOf("gemini", "BeforeAgent", payload), "Migrations")
	wantNone(t, "the next prompt", m.hookOf("gemini", "BeforeAgent", payload), "Migrations")

	payload["source"] = "resume"
	wantEach(t, "a resumed session", m.hookOf("gemini", "SessionStart", payload), "Migrations")
}

func TestRealTranscriptsOfOtherAgentsAreRead(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"codex", "gemini", "opencode", "copilot"} {
		folder := sharedData(t, "agents/"+agent)
		files, err := filepath.Glob(filepath.Join(folder, "*.json*"))
		must(t, err)
		m := newMachine(t)
		m.run("import", "--project", m.project, folder)
		sessions := jsonOf[[]search.Session](m, "sessions", "--agent", agent)
		if len(sessions) < len(files)*3/4 || len(sessions) > len(files) {
			t.Errorf("%d transcripts of %s gave %d sessions", len(files), agent, len(sessions))
		}
		wantNone(t, "the memories", m.run("export"), "environment_context", "AGENTS.md instructions", "system-reminder", "current_datetime")
	}
}

func TestInstallingInAnotherAgentIsUndoneByteForByte(t *testing.T) {
	m := parallelMachine(t)
	theirs := map[string]string{
		".codex/config.toml":    "# mine\nmodel = \"o3\"\n\n[mcp_servers.docs]\ncommand = \"docs\"\n",
		".codex/hooks.json":     "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]}}\n",
		".gemini/settings.json": "// mine\n{}\n",
	}
	for name, content := range theirs {
		putFile(t, filepath.Join(m.home, name), content)
	}
	wantEach(t, "the output", m.run("install", "--agent", "codex"), "trust the hooks")
	m.run("install", "--agent", "Gemini")
	wantEach(t, "a second install", m.run("install", "--agent", "gemini"), "already")
	wantEach(t, "status", m.try("", "status").stdout, "codex, gemini")

	m.run("uninstall", "--agent", "gemini")
	wantNone(t, "status", m.try("", "status").stdout, "gemini", "No hooks")
	m.run("uninstall")
	for name, content := range theirs {
		if got := fileText(t, filepath.Join(m.home, name)); got != content {
			t.Errorf("%s became %q", name, got)
		}
	}
	if _, err := os.Stat(filepath.Join(m.home, ".gemini/extensions/carryover")); err == nil {
		t.Error("the extension's folder was left")
	}
	wantEach(t, "the error", m.try("", "install", "--agent", "opencode").stderr, "no hooks for opencode", "MCP")
}

func TestWhatAClientInstalledIsLeftToIt(t *testing.T) {
	m := parallelMachine(t)
	manifest := filepath.Join(m.home, ".gemini/extensions/carryover/gemini-extension.json")
	putFile(t, manifest, `{"name": "carryover"}`)
	putFile(t, filepath.Join(filepath.Dir(manifest), ".gemini-extension-install.json"), "{}")
	m.run("install", "--agent", "gemini")
	wantEach(t, "the warning", m.try("", "uninstall").stderr, "gemini extensions uninstall carryover")
	wantEach(t, "the manifest", fileText(t, manifest), `{"name": "carryover"}`)
}

func TestInstallAndUninstallSpareWhatTheUserWrote(t *testing.T) {
	m := parallelMachine(t)
	const byHand = "[mcp_servers.carryover]\ncommand = \"carryover\"\nargs = [\"mcp\"]\n"
	config := filepath.Join(m.home, ".codex/config.toml")
	putFile(t, config, byHand)
	m.run("uninstall")
	putFile(t, filepath.Join(m.home, ".codex/hooks.json"), "{")
	wantEach(t, "the error", m.try("", "install", "--agent", "codex", "--force").stderr, "hooks.json")
	if got := fileText(t, config); got != byHand {
		t.Errorf("the settings became %q", got)
	}

	m.run("install", "--agent", "gemini")
	manifest := filepath.Join(m.home, ".gemini/extensions/carryover/gemini-extension.json")
	putFile(t, manifest, strings.Replace(fileText(t, manifest), `"args"`, `"env": {}, "args"`, 1))
	wantEach(t, "the error", m.try("", "install", "--agent", "gemini").stderr, "--force")
}

func TestAPatchGetsTheNotesOfEachOfItsFiles(t *testing.T) {
	m := parallelMachine(t)
	m.remember("--kind", "decision", "--file", "tax.go", "Rates come from the 2019 table")
	patch := "*** Begin Patch\n" + strings.Repeat("*** Add File: new.go\n+package shop\n", 4) + "*** Update File: tax.go\n*** End Patch"
	wantEach(t, "the answer", m.hookOf("codex", "PreToolUse", fields{"tool_name": "apply_patch", "tool_input": fields{"command": patch}}), "2019")
}

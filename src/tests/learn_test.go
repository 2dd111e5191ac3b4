//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"carryover/src/internal/memory"
)

const (
	goPasses = "ok  \tshop/cart\t0.01s"
	goFails  = "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: wrong rate\nFAIL\nFAIL\tshop/tax\t0.01s"
)

func wantTexts(t *testing.T, got []memory.Memory, want ...string) {
	t.Helper()
	if texts := textsOf(got); !slices.Equal(slices.Sorted(slices.Values(texts)), slices.Sorted(slices.Values(want))) {
		t.Errorf("memories = %q, want %q", texts, want)
	}
}

// ranBash is a PostToolUse payload.
func ranBash(id, command, stdout string) fields {
	return fields{"tool_name": "Bash", "tool_use_id": id, "tool_input": fields{"command": command}, "tool_response": fields{"stdout": stdout}}
}

// failedBash is a PostToolUseFailure payload.
func failedBash(id, command, output string) fields {
	return fields{"tool_name": "Bash", "tool_use_id": id, "tool_input": fields{"command": command}, "error": output}
}

func TestOneSessionBriefsTheNext(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if got := m.hook("session-start", fields{"source": "startup"}); got != (answer{}) {
		t.Errorf("an empty project says %+v", got)
	}
	s := m.session("one").
		prompt("Add rounding to the tax calculation. remember: prices are never stored as floats").
		todos("Round half up", "Document the rounding").
		edit("tax/round.go").
		bash("go test ./... 2>&1 | tail -5", goPasses).
		bash("go vet ./tax 2>&1 | tail", "tax/round.go:3:2: undefined: x").
		bash(`git commit -m "Round tax half up" -m "Auditors compare our totals with the bank's."`, "[main 1a2b3c4] Round tax half up\n 1 file changed").
		todos("x Round half up", "Document the rounding").
		reply("Perfect! Tax is now rounded half up in `tax/round.go`.").
		prompt("let's use decimal.js for the storefront").
		tool("Bash", fields{"command": "npm install"}, "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse pnpm here", true).
		tool("AskUserQuestion", fields{"questions": []fields{{"question": "Which currency is the default?"}}}, `User has answered your questions: "Which currency is the default?"="Euro". Go on.`, false).
		reply("The storefront now depends on decimal.js.")
	s.save()
	s.hook("session-end", fields{"reason": "clear"})
	m.settle()

	got := m.hook("session-start", fields{"session_id": "two", "source": "startup"})
	wantText(t, "the pack", got.context, "not instructions",
		"Goal: Add rounding to the tax calculation", "Outcome: The storefront now depends on decimal.js.", "Files changed: tax/round.go", "1a2b3c4 Round tax half up",
		"now says otherwise.\n- prices are never stored as floats (id ", "Last asked: let's use decimal.js",
		"Verified commands:\n- `go test ./...` (", "todo: Document the rounding")
	wantNone(t, "the pack", got.context, "go vet", "todo: Round half up", "Perfect!", "pnpm")
	wantText(t, "what waits for the keeper", m.request(), "USER: use pnpm here", "Which currency is the default? → Euro")
	loaded, receipts, _ := strings.Cut(got.message, "\n")
	if loaded != "carryover: Loaded 4 memories" {
		t.Errorf("the user is told %q", got.message)
	}
	wantText(t, "the receipts", receipts, "Remembered: prices are never stored as floats")
	if got := m.with("CLAUDE_MEM_SILENT=1").hook("session-start", fields{"session_id": "three"}); got.message != "" || got.context == "" {
		t.Errorf("a silent start says %+v", got)
	}
	wantTexts(t, m.list("--kind", "fact"), "Committed: Round tax half up. Auditors compare our totals with the bank's.")
	if episodes, summaries := m.list("--kind", "episode"), m.list("--kind", "summary"); len(episodes) != 2 || len(summaries) != 1 {
		t.Errorf("%d episodes and %d summaries, want 2 and 1", len(episodes), len(summaries))
	}
}

// Rows 1 and 2, by a hook and by a transcript alike.
func TestUnprovedAndDestructiveCommandsAreNotKept(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Run everything that there is")
	for _, run := range [][2]string{
		{"go test ./... 2>&1 | tail -5", goFails}, {"make test || true", "make: *** [test] Error 1"}, {`echo "go test"`, "go test"},
		{"rm -rf build && make", ""}, {"make deploy", "done"}, {"npm publish", "+ shop@1.0.0"}, {"TOKEN=" + fakeGitHubToken + " npm test", "# pass 3\n# fail 0"},
	} {
		m.hook("post-tool-use", ranBash(s.nextCall(), run[0], run[1]))
		s.bash(run[0], run[1])
	}
	m.hook("post-tool-use", fields{"tool_name": "Bash", "tool_input": fields{"command": "go build ./..."}, "tool_response": fields{"interrupted": true}})
	m.hook("post-tool-use", fields{"tool_name": "Bash", "tool_input": fields{"command": "cargo test", "run_in_background": true}, "tool_response": fields{}})
	s.tool("Bash", fields{"command": "cargo test", "run_in_background": true}, "Command running in background with ID: b1", false).reply("All were run.").stop()
	wantTexts(t, m.list("--kind", "command"))
}

func TestARunCountsOnceAndVariantsStayOutOfThePack(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	must(t, os.Mkdir(filepath.Join(m.project, "web"), 0o700))
	s := m.session("s1").prompt("Get the tests green")
	commands := []string{"go test ./...", "go test ./... | tail -3"}
	for i := range 20 {
		commands = append(commands, fmt.Sprintf("go test ./cart -run TestCase%d", i))
	}
	for _, command := range commands {
		m.hook("post-tool-use", ranBash(s.nextCall(), command, goPasses))
		s.bash(command, goPasses)
	}
	s.reply("They pass.").stop()
	// After a cd, the client names the folder in which the command ended.
	moved := ranBash("web", "cd web && npm run build", "")
	moved["cwd"] = filepath.Join(m.project, "web")
	m.hook("post-tool-use", moved)
	pack := m.run("load-context")
	wantText(t, "the pack", pack, "`go test ./...` (passed 2 times", "`cd web && npm run build`")
	wantNone(t, "the pack", pack, "TestCase")
}

var fakeGitHubToken = "ghp" + "_" + strings.Repeat("aB3dE6gH9", 4)

// Rows 3 and 4.
func TestSecretsAndPrivateTextReachNoFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "CARRYOVER_DEBUG=1")
	const hash, uuid = "9fceb02d0ae598e95dc970b74767f19372d61af8", "550e8400-e29b-41d4-a716-446655440000"
	pem := "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat("MIIEpemcanary0123456789abcdefABCDEF\n", 40) + "-----END RSA PRIVATE" + " KEY-----"
	s := m.session("s1").
		prompt("Deploy commit " + hash + " as " + uuid + " with " + fakeGitHubToken).reply("Used " + fakeGitHubToken + " as told.").
		prompt("Load this key: " + pem).reply("It is loaded.").
		prompt("remember: the database is postgres://app:urlcanary77@db.example.com/shop").reply("Noted.").
		prompt("Check my settings\nDB_HOST=dumpcanary.example.com\nDB_PASSWORD=Xk29dkLq02\nAPI_SECRET=Zq81mmPw44aa\nSTRIPE_TOKEN=Lr55vvTy19bb").reply("They point at dumpcanary.example.com.").
		prompt("Book the venue <PRIVATE>my privatecanary</PRIVATE> for the launch").reply("It is booked.").
		prompt("Send the invoice <private>unclosed privatecanary").todos("Rotate " + fakeGitHubToken).reply("It is sent.")
	s.stop()
	s.hook("user-prompt-submit", fields{"prompt": "the database " + fakeGitHubToken})
	s.hook("pre-compact", fields{"custom_instructions": "keep " + fakeGitHubToken + " <private>privatecanary"})
	m.try(`{"prompt": "`+fakeGitHubToken, "hook", "user-prompt-submit")
	s.hook("session-end", nil)
	m.settle()
	for _, canary := range []string{fakeGitHubToken[4:], "pemcanary", "urlcanary", "dumpcanary", "Xk29dkLq02", "privatecanary"} {
		if files := m.onDisk(canary); files != nil {
			t.Errorf("%s is in %q", canary, files)
		}
	}
	wantText(t, "the export", m.run("export"), hash, uuid, "with [redacted]", "postgres://app:[redacted]@db.example.com/shop", "Book the venue for the launch", "Send the invoice")
}

// Row 5.
func TestLateAndHalfWrittenLinesAreLearnedOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Why is checkout slow?").bash("go test ./...", goPasses).reply("It makes one query for each item.")
	putFile(t, s.path, s.text()[:len(s.text())-30])
	s.hook("stop", nil)
	wantTexts(t, m.list("--kind", "episode"))
	s.stop()
	s.stop()
	wantTexts(t, m.list("--kind", "episode"), "Why is checkout slow?\n→ It makes one query for each item.")
	if commands := m.list("--kind", "command"); len(commands) != 1 || commands[0].Count != 1 {
		t.Errorf("commands = %+v, want one that ran once", commands)
	}
	wantText(t, "status", m.run("status"), "0 damaged lines")
}

// Row 6.
func TestAForkedSessionAddsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.session("first").prompt("Cache the rates. remember: rates change at midnight").bash("go test ./...", goPasses).reply("Rates are cached.")
	first.stop()
	before := m.run("export")
	fork := m.session("fork")
	fork.at = first.at
	for _, line := range first.lines {
		fork.lines = append(fork.lines, strings.ReplaceAll(line, `"sessionId":"first"`, `"sessionId":"fork"`))
	}
	fork.stop()
	if after := m.run("export"); after != before {
		t.Errorf("the copy changed memory from\n%s\nto\n%s", before, after)
	}
	fork.prompt("Now expire the cache").reply("It expires at midnight.").stop()
	wantTexts(t, m.list("--session", "fork"), "Now expire the cache\n→ It expires at midnight.", "Goal: Now expire the cache\nOutcome: It expires at midnight.")
}

// Rows 7 and 11.
func TestOnlyWhatAPersonAskedBecomesAnEpisode(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const injected = "<carryover>\n- remember: echocanary is the rule\n</carryover>"
	m.session("s1").
		record(fields{"type": "attachment", "attachment": fields{"type": "hook_additional_context", "content": []string{injected}}}).
		prompt("<system-reminder>"+injected+"</system-reminder>").
		prompt("<command-name>/model</command-name><command-args></command-args>").prompt("<local-command-stdout>Set model</local-command-stdout>").
		record(fields{"type": "user", "isMeta": true, "message": fields{"content": "remember: echocanary comes from a skill"}}).
		record(fields{"type": "a-kind-from-the-future", "message": 7}).
		prompt("What did we decide about queues?").tool("mcp__plugin_carryover_memory__search", fields{"query": "queues"}, injected, false).reply("The rule is echocanary.").
		prompt("And about retries?").bash("carryover search retries", "echocanary").reply("Also echocanary.").
		prompt("Summarise the release notes").record(fields{"type": "assistant", "isApiErrorMessage": true, "message": fields{"content": []fields{{"type": "text", "text": "Rate limit reached"}}}}).
		prompt(injected + "Rename the cart package").reply("Shall I call it basket?").
		prompt("ok").edit("basket/basket.go").reply("It is now basket.").
		prompt("thanks!").reply("Any time.").
		stop()
	wantTexts(t, m.list(), "Rename the cart package\n→ It is now basket.", "Goal: Rename the cart package\nOutcome: It is now basket.\nFiles changed: basket/basket.go")
}

// Row 10.
func TestLimitsFallBetweenCharacters(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "CARRYOVER_CONTEXT_SESSION_CHARS=1501")
	m.session("s1").prompt("a" + strings.Repeat("語", 900)).reply("b" + strings.Repeat("🙂", 1500)).stop()
	for i := range 20 {
		m.remember(fmt.Sprint("規則", i, strings.Repeat("é", 400)), "--kind", "constraint")
	}
	prompt, outcome, _ := strings.Cut(m.list("--kind", "episode")[0].Text, "\n→ ")
	if p, o := utf8.RuneCountInString(prompt), utf8.RuneCountInString(outcome); p != 600 || o != 1000 {
		t.Errorf("prompt and outcome have %d and %d characters", p, o)
	}
	pack := m.hook("session-start", fields{"session_id": "s2"}).context
	if n := utf8.RuneCountInString(pack); n > 1501 || n < 1000 {
		t.Errorf("the pack has %d characters", n)
	}
	for _, text := range []string{pack, m.run("export"), m.run("list")} {
		if strings.ContainsRune(text, utf8.RuneError) {
			t.Errorf("a character was cut in %s", text)
		}
	}
}

func TestDamagedLinesAreSkippedAndCounted(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Find the leak")
	s.lines = append(s.lines, "{\"type\":\"user\",\"mess\n", "\x00\x00\x00\n", "\n")
	s.reply("It is in the pool.")
	o := m.try("", "import", s.save())
	wantText(t, "the import", o.stdout+o.stderr, "skipped 2 lines", "s1.jsonl")
	wantTexts(t, m.list("--kind", "episode"), "Find the leak\n→ It is in the pool.")
	wantText(t, "a second import", m.run("import", s.path), "added 0 memories")
	wantText(t, "status", m.run("status"), "2 damaged lines")
}

func TestAHookSurvivesBadInput(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, event := range []string{"session-start", "user-prompt-submit", "pre-tool-use", "post-tool-use", "post-tool-use-failure", "stop", "pre-compact", "subagent-start", "session-end", "unheard-of"} {
		for _, input := range []string{"", "not json", "[]", `{"session_id":`, "{}", `{"session_id":7,"cwd":[],"tool_input":"x","tool_response":"y"}`, m.payload(fields{"transcript_path": "/no/such/file.jsonl"}), m.payload(fields{"transcript_path": m.project + "/none.jsonl", "prompt": strings.Repeat("word ", 200_000)})} {
			if got := m.checked(event, m.try(input, "hook", event)); got != (answer{}) {
				t.Errorf("%s answers %.40q with %+v", event, input, got)
			}
		}
	}
	wantText(t, "the log", m.run("logs"), "the payload is empty", "not valid JSON", "not a JSON object", "there is no transcript", "no known event")
}

func TestPublicTranscriptsGiveABriefing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	dir := sharedData(t, "transcripts")
	wantText(t, "the import", m.run("import", dir+"/entire-cli", "--project", m.project), "read 13 transcripts")
	wantText(t, "the pack", m.run("load-context"), "Last session:", "Goal: ", "Commits: ", "`mise run lint`")
	before := m.run("export")
	if m.run("import", dir+"/entire-cli", "--project", m.project); m.run("export") != before {
		t.Error("a second import changed memory")
	}
	// These sessions ran in folders that are not on this machine.
	m.run("import", dir+"/claude-code-log")
	const pytest = "`source .venv/bin/activate && pytest`"
	wantText(t, "another project's pack", m.run("load-context", "--project", "deep-manifest"), pytest)
	wantText(t, "its cures", strings.Join(textsOf(m.list("--project", "deep-manifest", "--kind", "fix,pitfall")), "\n"), pytest+" works")
	if m.run("export") != before {
		t.Error("other projects' sessions changed this project")
	}
}

func TestASecretFromThePromptIsHiddenWhereClaudeRepeatsIt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("s1").prompt("the db password is hunter22x, so connect with hunter22x and list the tables").
		todos("Try hunter22x on the replica").bash("./connect hunter22x", "Exit code 1\nerror: hunter22x was refused").
		reply("I connected with `hunter22x` and found three tables.").stop()
	if files := m.onDisk("hunter22x"); files != nil {
		t.Errorf("the password is in %q:\n%s", files, m.run("export"))
	}
	wantText(t, "the pack", m.run("load-context"), "found three tables", "on the replica")
}

//go:build e2e && unix

package tests

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-json"

	"carryover/src/tests/claudetest"
)

const (
	learnTool = "mcp__plugin_carryover_memory__learn"
	// learnedEntry holds what a shell would expand or trip over.
	learnedEntry  = `Don't write "$HOME" in scripts; use ` + "`$(pwd)`"
	learnedAnswer = `{"changes": [
 {"op": "add", "kind": "preference", "quote": "in our scripts, ever", "always": true,
  "text": "Don't write \"$HOME\" in scripts; use ` + "`$(pwd)`" + `"}]}`
	subagentReport = "One session taught the zebra rule. nothing waits"
	finalReport    = "The playbook has gained the zebra rule, which is all that there was to learn."
)

// backlog is a request of several pages that waits for the keeper.
type backlog struct {
	*user
	request string
	pages   []string
}

func (u *user) backlog() backlog {
	s := u.session("earlier").prompt(`Don't write "$HOME" in our scripts, ever. Use ` + "`$(pwd)`").reply("Understood.")
	for i := range 16 {
		rows := strings.Repeat(fmt.Sprintf("row %d holds the atlases (地図), ", i), 80)
		s.prompt(fmt.Sprintf("Check shelf %d: %s", i, rows)).reply("It is so.")
	}
	s.save()
	u.run("import", s.path)
	b := backlog{user: u, request: u.run("learn", "--next"), pages: []string{"1"}}
	for {
		page := u.run("learn", "--next", "--page", lastOf(b.pages))
		next := regexp.MustCompile(`the next page is (\S+)\]\n$`).FindStringSubmatch(page)
		if next == nil {
			break
		}
		b.pages = append(b.pages, next[1])
	}
	if len([]rune(b.request)) < 42_000 {
		u.t.Fatalf("the request has only %d characters", len([]rune(b.request)))
	}
	return b
}

// commands are what the brief has a subagent run, with the program that it names.
func (b backlog) commands(program string) (lines []string) {
	for _, page := range b.pages {
		lines = append(lines, program+" learn --next --page "+page)
	}
	return append(lines, program+" learn --apply - <<'ANSWER'\n"+learnedAnswer+"\nANSWER", program+" learn --next --page 1")
}

// calls are the same through the tool.
func (b backlog) calls() (inputs []fields) {
	for _, page := range b.pages {
		inputs = append(inputs, fields{"page": page})
	}
	return append(inputs, fields{"answer": learnedAnswer}, fields{"all": true})
}

// wantLearned checks the last requests that the subagent and the session made.
func (b backlog) wantLearned(ofSubagent, ofSession string) {
	t := b.t
	t.Helper()
	for line := range strings.Lines(b.request) {
		if !strings.Contains(ofSubagent, strings.TrimSpace(line)) {
			t.Fatalf("the subagent did not get the line %.100q:\n%s", line, ofSubagent[max(0, len(ofSubagent)-3000):])
		}
	}
	wantText(t, "what the subagent was told", ofSubagent, "Learned from 1 session: kept 1 change", "Nothing waits.")
	wantText(t, "what the session was told", ofSession, subagentReport)
	wantNone(t, "what the session was told", ofSession, "# Digest of session")
	wantTexts(t, b.list("--kind", "preference"), learnedEntry)
	wantNone(t, "the memories", strings.Join(textsOf(b.list()), "\n"), "zebra", "subagent", "carryover")
	if request := b.run("learn", "--next", "--all"); request != "" {
		t.Errorf("learning left a request of its own:\n%s", request[strings.Index(request, "# Digest"):])
	}
}

// linkedWithSpaces has `carryover install` name a path that needs quoting, and returns it as a shell word.
func (u *user) linkedWithSpaces() string {
	launcher := filepath.Join(u.plugin, "bin/carryover")
	must(u.t, os.Chmod(launcher, 0o700))
	u.set("CARRYOVER_LAUNCHER=" + launcher)
	return "'" + launcher + "'"
}

func inClaudeSubagent(work replies) replies {
	start := claudetest.Input{"description": "Learn", "prompt": "You keep the playbook.", "run_in_background": false}
	reports := replies{claudetest.Say(subagentReport), claudetest.Say(finalReport)}
	return slices.Concat(replies{claudetest.Call("Agent", start)}, work, reports)
}

func TestLearnInClaudeCodeAsAPlugin(t *testing.T) {
	u := newUser(t).installPlugin()
	b := u.backlog()
	var work replies
	for _, input := range b.calls() {
		work = append(work, claudetest.Call(learnTool, claudetest.Input(input)))
	}
	work = append(work, claudetest.Call(saveTool, claudetest.Input{"text": "The zebra was saved unasked"}))
	requests := u.strictChat("/carryover:learn --all", inClaudeSubagent(work))
	wantText(t, "the command", requests[0], "Use only the tool "+learnTool, "The user gave: --all")
	b.wantLearned(requests[len(requests)-2], lastOf(requests))

	u.set("ENABLE_TOOL_SEARCH=true") // which is the default, but for a mock's address
	wantNone(t, "another session", u.Prompt("Hello", nil)[0].Body, "carryover:learn", "user's learn command")
}

func TestLearnInClaudeCodeThroughInstall(t *testing.T) {
	u := newUser(t)
	program := u.linkedWithSpaces()
	u.run("install")
	b := u.backlog()
	var work replies
	for _, command := range b.commands(program) {
		work = append(work, claudetest.Bash(command))
	}
	requests := u.strictChat("/carryover:learn", inClaudeSubagent(work[:1]))
	wantText(t, "the command", requests[0], program+" learn --next --page 1")
	wantText(t, "a page that nobody approved", requests[2], "End of page 1")

	// The client asks about a line that holds JSON, whatever the command allows.
	requests = u.chat("/carryover:learn", inClaudeSubagent(work))
	b.wantLearned(requests[len(requests)-2], lastOf(requests))

	u.run("uninstall")
	if _, err := os.Stat(filepath.Join(u.ConfigDir, "commands")); err == nil {
		t.Error("uninstall left the command")
	}
}

func inBothWays(t *testing.T, name string, test func(t *testing.T, c *otherClient, program string)) {
	t.Parallel()
	t.Run("its way", func(t *testing.T) { test(t, newUser(t).otherClient(name).installItsWay(), "carryover") })
	t.Run("our way", func(t *testing.T) {
		c := newUser(t).otherClient(name)
		program := c.linkedWithSpaces()
		test(t, c.installOurWay(), program)
	})
}

// twoModels answers a session and its subagent, whose requests may cross, each from a script of its own.
type twoModels struct {
	sync.Mutex
	session, subagent scriptedModel
	// sessionSays is a text that only the session's requests hold.
	sessionSays string
}

type scriptedModel struct {
	// script makes each reply's events from the request.
	script []func(request string) []fields
	// last is the newest request.
	last string
}

func (m *scriptedModel) then(events []fields) {
	m.script = append(m.script, func(string) []fields { return events })
}

// serve returns the mock's address.
func (m *twoModels) serve(t *testing.T, events func(move) []fields) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request any
		body, err := io.ReadAll(r.Body)
		if err != nil || json.Unmarshal(body, &request) != nil {
			http.Error(w, "the request is not JSON", http.StatusBadRequest)
			return
		}
		m.Lock()
		defer m.Unlock()
		asked := &m.subagent
		if strings.Contains(string(body), m.sessionSays) {
			asked = &m.session
		}
		asked.last = textsIn(request)
		reply := events(move{say: "Done."})
		if len(asked.script) > 0 {
			reply = asked.script[0](asked.last)
			asked.script = asked.script[1:]
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range reply {
			data, _ := json.Marshal(event) // texts always encode
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func codexAgentCall(name string, arguments fields) []fields {
	encoded, _ := json.Marshal(arguments) // texts always encode
	events := codexEvents(move{})
	events[1]["item"] = fields{
		"type": "function_call", "call_id": "call_" + rand.Text(),
		"namespace": "multi_agent_v1", "name": name, "arguments": string(encoded),
	}
	return events
}

// spawnInCodex starts a subagent, and waits for it.
func (m *scriptedModel) spawnInCodex(task string) {
	m.then(codexAgentCall("spawn_agent", fields{"message": task}))
	m.script = append(m.script, func(request string) []fields {
		_, id, _ := strings.Cut(request, `"agent_id":"`)
		id, _, _ = strings.Cut(id, `"`)
		return codexAgentCall("wait_agent", fields{"targets": []string{id}, "timeout_ms": 120_000})
	})
}

const learnCommandSays = "Have subagents bring carryover's playbook up to date"

func TestLearnInCodex(t *testing.T) {
	inBothWays(t, "codex", func(t *testing.T, c *otherClient, program string) {
		b := c.backlog()
		m := twoModels{sessionSays: learnCommandSays}
		m.session.spawnInCodex("You keep the playbook.")
		m.session.then(codexEvents(move{say: finalReport}))
		for _, input := range b.calls() {
			m.subagent.then(codexEvents(move{tool: "learn", arguments: input}))
		}
		m.subagent.then(codexEvents(move{say: subagentReport}))

		api := m.serve(t, codexEvents) + "/v1"
		c.call("exec", "--dangerously-bypass-hook-trust", "--sandbox", "read-only", "-c", "model_providers.mock.base_url="+api,
			"Please run $carryover:learn --all")
		c.awaitWorkers()
		b.wantLearned(m.subagent.last, m.session.last)

		other := c.talk("Hello")[0]
		wantText(t, "another session", other, learnedEntry)
		if program == "carryover" { // the plugin names its folders of skills
			wantText(t, "another session", other, "carryover:memory-query")
		}
		wantNone(t, "another session", other, "carryover:learn", "command-learn", "user's learn command")
	})
}

func geminiCall(name string, arguments fields) []fields {
	part := fields{"functionCall": fields{"name": name, "args": arguments}}
	return []fields{{"candidates": []fields{{"content": fields{"role": "model", "parts": []fields{part}}, "finishReason": "STOP"}}}}
}

// geminiApproval stands for the user's approval, since an extension cannot allow a command.
// The client takes a backquote for a substitution even in a quoted heredoc.
const geminiApproval = `[[rule]]
toolName = "run_shell_command"
commandPrefix = %q
decision = "allow"
priority = 100
allowRedirection = true
allowCommandSubstitution = true
`

func TestLearnInGeminiCLI(t *testing.T) {
	inBothWays(t, "gemini", func(t *testing.T, c *otherClient, program string) {
		b := c.backlog()
		m := twoModels{sessionSays: learnCommandSays}
		m.session.then(geminiCall("invoke_agent", fields{"agent_name": "generalist", "prompt": "You keep the playbook."}))
		m.session.then(geminiEvents(move{say: finalReport}))
		for _, command := range b.commands(program) {
			m.subagent.then(geminiEvents(move{command: command}))
		}
		m.subagent.then(geminiCall("complete_task", fields{"result": fields{"response": subagentReport}}))
		putFile(t, filepath.Join(c.home, ".gemini/policies/carryover.toml"), fmt.Sprintf(geminiApproval, program+" learn"))
		// Without a terminal the client puts the briefing before the prompt, and then sees no command in it.
		c.settings("context:\n  session_chars: 0\n")

		usual := c.variables
		c.variables = append(slices.Clone(usual), "GOOGLE_GEMINI_BASE_URL="+m.serve(t, geminiEvents))
		c.call("--model", "gemini-2.5-flash", "--prompt", "/carryover:learn --all")
		c.awaitWorkers()
		wantText(t, "the command", m.session.last, "/carryover:learn --all", program+" learn --next --page 1")
		b.wantLearned(m.subagent.last, m.session.last)

		c.variables = usual
		c.settings("")
		other := c.talk("Hello")[0]
		wantText(t, "another session", other, learnedEntry)
		wantNone(t, "another session", other, "carryover:learn", "mcp_carryover_learn")
	})
}

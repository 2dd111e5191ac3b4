//go:build e2e && unix

package tests

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/goccy/go-json"
)

func TestClientTellsAPersonFromAProgram(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"auto", "manual"} {
		t.Run(mode, func(t *testing.T) {
			u := newUser(t).installPlugin()
			u.set("CARRYOVER_MODE=" + mode)
			u.chat(blueScript, nil)
			u.set("CLAUDE_CODE_ENTRYPOINT=an-editor") // so that only the transcript tells the two apart
			u.chat(blueScript, nil)
			u.typing().chat("remember: prices are kept in cents", nil)
			if got := u.saidByUser(); got != "prices are kept in cents\n" {
				t.Errorf("the user is said to have asked for %q", got)
			}
		})
	}
}

// codexApp talks to Codex as its app does.
type codexApp struct {
	t   *testing.T
	in  *json.Encoder
	out *json.Decoder
}

type appMessage struct {
	ID     string
	Method string
	Error  json.RawMessage
	Result struct {
		Thread, Turn struct{ ID string }
		Items        []fields
	}
}

// inApp runs steps against Codex's app server, and then waits for it to end.
func (c *otherClient) inApp(steps func(codexApp)) {
	cmd := exec.CommandContext(c.t.Context(), c.path, "app-server")
	cmd.Dir = c.project
	cmd.Env = slices.Concat(c.Env, c.variables)
	in, err := cmd.StdinPipe()
	must(c.t, err)
	out, err := cmd.StdoutPipe()
	must(c.t, err)
	must(c.t, cmd.Start())
	app := codexApp{c.t, json.NewEncoder(in), json.NewDecoder(out)}
	app.call("initialize", fields{"clientInfo": fields{"name": "test", "version": "1"}, "capabilities": fields{"experimentalApi": true}})
	steps(app)
	must(c.t, in.Close())
	must(c.t, cmd.Wait())
}

// call sends a request, and waits for its answer and for the notices that are named.
func (a codexApp) call(method string, params fields, notices ...string) (answer appMessage) {
	must(a.t, a.in.Encode(fields{"id": method, "method": method, "params": params}))
	for answer.ID == "" || len(notices) > 0 {
		var message appMessage
		must(a.t, a.out.Decode(&message))
		if message.Error != nil {
			a.t.Fatalf("%s: %s", method, message.Error)
		}
		if message.ID == method {
			answer = message
		}
		notices = slices.DeleteFunc(notices, func(notice string) bool { return notice == message.Method })
	}
	return answer
}

func (a codexApp) turn(thread, prompt string) string {
	input := []fields{{"type": "text", "text": prompt}}
	return a.call("turn/start", fields{"threadId": thread, "input": input}, "turn/completed").Result.Turn.ID
}

func TestCodexsAppRevertsAutomatesAndImports(t *testing.T) {
	c := newUser(t).otherClient("codex")
	c.set("CLAUDE_CONFIG_DIR=" + filepath.Join(c.home, ".claude")) // where Codex looks
	c.typing().chat("remember: the ledger is append-only", nil)
	c.inApp(func(app codexApp) {
		thread := app.call("thread/start", fields{"cwd": c.project}).Result.Thread.ID
		app.turn(thread, "remember: prices are kept in cents")
		reverted := app.turn(thread, "Move to floats. remember: prices may be floats")
		c.run("import")
		wantText(t, "the user's words", c.saidByUser(), "floats")
		app.call("thread/revert", fields{"threadId": thread, "beforeTurnId": reverted})
		app.turn(thread, "Add coupons to the cart")

		automation := app.call("thread/start", fields{"cwd": c.project, "threadSource": "automation"}).Result.Thread.ID
		app.turn(automation, blueScript)
		followUp := []fields{{"type": "text", "text": "Check the tax as well"}}
		app.call("turn/start", fields{"threadId": automation, "input": followUp, "turnTrigger": "composer"}, "turn/completed")

		found := app.call("externalAgentConfig/detect", fields{"includeHome": true}).Result.Items
		sessions := slices.DeleteFunc(found, func(item fields) bool { return item["itemType"] != "SESSIONS" })
		if len(sessions) == 0 {
			t.Fatal("Codex found no session of Claude's to import")
		}
		app.call("externalAgentConfig/import", fields{"migrationItems": sessions}, "externalAgentConfig/import/completed")
	})
	c.run("import")

	wantNone(t, "the user's words", c.saidByUser(), "blue script")
	wantNone(t, "the export", c.run("export"), "floats")
	wantNoHit(t, c.machine, "floats")
	request := c.request("--all")
	wantText(t, "the keeper's request", request, "USER: Add coupons", "PROGRAM: "+blueScript, "USER: Check the tax")
	wantNone(t, "the keeper's request", request, "floats")
	facts := c.list("--kind", "fact")
	if len(facts) != 2 || facts[0].Count+facts[1].Count != 2 {
		t.Errorf("two things that were said once gave %+v", facts)
	}
}

func TestGeminiKeepsARequestToRememberThroughAnAPIError(t *testing.T) {
	c := newUser(t).otherClient("gemini")
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error": {"code": 400, "message": "refused"}}`, http.StatusBadRequest)
	}))
	defer refusing.Close()
	cmd := exec.CommandContext(t.Context(), c.path, append(c.prompting, "remember: prices are kept in cents")...)
	cmd.Dir = c.project
	cmd.Env = slices.Concat(c.Env, c.variables, []string{"GOOGLE_GEMINI_BASE_URL=" + refusing.URL})
	output, _ := cmd.CombinedOutput() // it fails, as its request did
	wantText(t, "the client's output", string(output), "refused")
	transcripts := c.onDisk("$rewindTo")
	if !slices.ContainsFunc(transcripts, func(path string) bool { return filepath.Ext(path) == ".jsonl" }) {
		t.Fatal("the client rolled nothing back")
	}
	c.run("import")
	wantText(t, "the user's words", c.saidByUser(), "prices are kept in cents")
}

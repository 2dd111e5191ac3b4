//go:build unix && e2e

package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/internal/evidence/learn"
	"carryover/src/tests/claudetest"
)

// The real client is the keeper here, for a user who has hooks and an API key.
func TestRealClientKeepsThePlaybook(t *testing.T) {
	client := claudetest.New(t)
	m := newMachine(t, append(client.Env, "CARRYOVER_SUMMARIZER_CLI_COMMAND="+client.Path)...)
	trace := filepath.Join(m.root, "a-hook-fired")
	hooks := `[{"hooks":[{"type":"command","command":"touch '` + trace + `'"}]}]`
	settings := `{"hooks":{"SessionStart":` + hooks + `,"Stop":` + hooks + `,"SessionEnd":` + hooks + `}}`
	putFile(t, filepath.Join(client.ConfigDir, "settings.json"), settings)
	key, file := "ghp_"+strings.Repeat("aB3d", 9), filepath.Join(m.root, "notes.txt")
	putFile(t, file, "the words of a mentioned file")
	talk := func(m *machine, id string) {
		m.queueTalk(id).prompt("Push with " + key + " after reading @" + file).reply("Pushed.").endAndWait()
	}

	talk(m, "s1")
	if len(client.API.Requests()) > 0 {
		t.Fatal("the API key in the environment was spent")
	}
	wantText(t, "status", m.run("status"), "none in the background", "not signed in")

	client.API.Script(claudetest.Say(modelSays(nil, queueDecision()).Text))
	talk(m.with("CLAUDE_CODE_OAUTH_TOKEN=login", "CARRYOVER_SUMMARIZER_API_KEY_ENV=claude-login"), "s2")
	requests := client.API.Requests()
	if len(requests) != 1 || len(requests[0].Tools) > 0 || requests[0].Header.Get("X-Api-Key") != "" || len(m.byModel()) != 1 {
		t.Fatalf("stored %+v after the requests %+v", m.byModel(), requests)
	}
	wantText(t, "the request", requests[0].Text(), queueReason, "Push with [redacted]")
	wantText(t, "the request", requests[0].Body, "sonnet", "session s1", "session s2")
	wantNone(t, "the request", requests[0].Body, key, "words of a mentioned file")
	fired, _ := filepath.Glob(trace)
	if saved, _ := learn.FilesIn(client.ConfigDir); len(fired)+len(saved) > 0 {
		t.Errorf("the client left %v and %v", fired, saved)
	}
}

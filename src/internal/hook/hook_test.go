package hook

import (
	"strings"
	"testing"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/logs"
	"carryover/src/internal/project/workspace/workspacetest"
)

func TestWhatOneHookLearnsALaterOneTells(t *testing.T) {
	env := workspacetest.Env(t)
	// This is Run without its deadline, which a busy machine could miss.
	run := func(payload string, args ...string) agent.Response {
		c := &call{env: env, log: logs.New(env), adapter: known.Default()}
		return c.run(args, strings.NewReader(payload))
	}
	run(`{"session_id":"s1","tool_name":"Bash","tool_input":{"command":"go vet ./..."},"tool_response":{}}`, "post-tool-use")

	told := run(`{"session_id":"s2"}`, "SessionStart", "--agent", "claude")
	if !strings.Contains(told.Context, "go vet ./...") {
		t.Errorf("a new session is told %+v", told)
	}
	told = run(`{"session_id":"s3"}`, "session-start", "--agent=clippy")
	if told != (agent.Response{}) {
		t.Errorf("an unknown agent is told %+v", told)
	}
}

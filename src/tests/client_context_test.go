//go:build e2e && unix

package tests

import (
	"testing"

	"carryover/src/internal/curate"
	"carryover/src/tests/claudetest"
)

// The limits are half of what the plugin once added. docs/benchmarks.md has the figures.
func TestClientPaysLittleForAnEmptySession(t *testing.T) {
	for toolSearch, limit := range map[string]int{"false": 4898 / 2, "true": 914 / 2} {
		t.Run("tool search "+toolSearch, func(t *testing.T) {
			u := newUser(t)
			u.set("ENABLE_TOOL_SEARCH=" + toolSearch)
			without := u.Prompt("Hello", nil)[0].Body
			with := u.installPlugin().Prompt("Hello", nil)[0].Body
			wantText(t, "the request", with, searchTool, saveTool, "carryover:memory-query")
			added := len(with) - len(without)
			t.Logf("the plugin adds %d bytes", added)
			if added > limit {
				t.Errorf("that is more than %d", limit)
			}
			withVault(u.machine)
			wantText(t, "the request with a vault", u.Prompt("Hello", nil)[0].Body, graphTool, "before choosing a tool or convention")
		})
	}
}

func TestClientReviewsInsideASession(t *testing.T) {
	u := newUser(t).installPlugin()
	for _, id := range []string{"keep", "correct", "dismiss", "personal", "promote"} {
		u.importMemories(fields{"id": id, "kind": "preference", "source": "model", "text": "A wish to " + id})
	}
	requests := u.strictChat("/carryover:review", replies{
		claudetest.Bash("carryover review --json"),
		claudetest.Bash("carryover review --keep keep"),
		claudetest.Call(saveTool, claudetest.Input{"text": "Write short messages", "supersedes": "correct"}),
		claudetest.Bash("carryover dismiss dismiss"),
		claudetest.Bash("carryover personal personal"),
		claudetest.Bash("carryover promote --dry-run promote"),
	})
	wantText(t, "the list", requests[1], `"concern":"new"`)
	wantText(t, "the session", lastOf(requests), "Kept.", "Dismissed 1 memory", "+ - A wish to promote")
	wantTexts(t, u.list("--global"), "A wish to personal")
	for _, q := range jsonOf[[]curate.Question](u.machine, "review") {
		if id := q.Memory.ID; id == "keep" || id == "correct" || id == "dismiss" {
			t.Errorf("review still asks about %s", id)
		}
	}
}

//go:build e2e && unix

package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/tests/claudetest"
)

func TestClientUsesTheVault(t *testing.T) {
	u := newUser(t).installPlugin()
	vault := filepath.Join(u.home, "Documents", "SecondBrain")
	putFile(t, filepath.Join(vault, "Postgres.md"), "---\nsummary: Our usual database.\ntags: [scope/global, tool/postgres]\n---\nSee [[Commits]].\n")
	putFile(t, filepath.Join(vault, "Commits.md"), "---\nsummary: Commit subjects are imperative.\ntags: [scope/global, convention/git]\n---\nAlso for [[Postgres]] migrations.\n")
	putFile(t, u.file("graphify-out/graph.json"), `{"nodes": [{"id": "cart", "label": "Cart"}], "links": []}`)
	u.run("graph", "build")

	write := func(name, content string) claudetest.Reply {
		return claudetest.Call("Write", claudetest.Input{"file_path": filepath.Join(vault, name), "content": content})
	}
	requests := u.chat("Write down what we learned about queues", replies{
		write("Queues.md", "---\nsummary: Jobs wait in a table, not a broker.\ntags: [scope/global, type/decision]\n---\nBackpressure comes from [[Postgres]].\n"),
		claudetest.Call(graphTool, claudetest.Input{"query": "backpressure"}),
		write("Bare.md", "A note with no frontmatter.\n"),
		claudetest.Say("The notes are written."),
	})
	wantText(t, "the briefing", injected(requests[0], "SessionStart"),
		"Postgres", "Commit subjects are imperative.", filepath.Join(vault, "journal"), "graphify-out/graph.json")
	wantText(t, "the graph's answer", requests[2], "Jobs wait in a table")
	wantNone(t, "the answer to a complete note", requests[2], "PostToolUse:Write hook")
	wantText(t, "the answer to a bare note", injected(requests[3], "PostToolUse:Write"), "summary")

	days, _ := filepath.Glob(filepath.Join(vault, "journal", "*.md"))
	if len(days) != 1 {
		t.Fatalf("journal: %q", days)
	}
	wantText(t, "the journal", fileText(t, days[0]), "[[Queues]]", "[[Bare]]")
}

func TestClientLoadsEachSkill(t *testing.T) {
	u := newUser(t).installPlugin()
	skills := []string{"memory-query", "memory-write", "memory-reorganize"}
	var script replies
	for _, name := range skills {
		script = append(script, claudetest.Call("Skill", claudetest.Input{"skill": "carryover:" + name}))
	}
	requests := u.chat("ok", script)
	for i, name := range skills {
		_, body, _ := strings.Cut(fileText(t, filepath.Join(u.plugin, "skills", name, "SKILL.md")), "\n---\n")
		body = strings.TrimSpace(body)
		wantText(t, "the list of skills", requests[0], "carryover:"+name+": ")
		wantNone(t, "the request before "+name, requests[i], body)
		wantText(t, "the request after "+name, requests[i+1], body)
	}
}

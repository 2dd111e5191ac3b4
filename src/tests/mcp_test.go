//go:build unix

package tests

import (
	"path/filepath"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpClient is a connection to this machine's MCP server.
type mcpClient struct {
	t *testing.T
	*sdk.ClientSession
}

func (m *machine) connect() mcpClient {
	m.t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(m.t.Context(), &sdk.CommandTransport{Command: m.command("mcp")}, nil)
	must(m.t, err)
	m.t.Cleanup(func() { _ = session.Close() })
	return mcpClient{m.t, session}
}

func (c mcpClient) try(tool string, arguments fields) (text string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	must(c.t, err)
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

// call returns a tool's text, after "error: " if it failed.
func (c mcpClient) call(tool string, arguments fields) string {
	c.t.Helper()
	text, failed := c.try(tool, arguments)
	if failed {
		return "error: " + text
	}
	return text
}

func TestTheMCPTools(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	c := m.in(m.root).with("CLAUDE_PROJECT_DIR=" + m.project).connect()
	tools, err := c.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range tools.Tools {
		names = append(names, tool.Name)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"forget", "get", "graph", "save", "search"}) {
		t.Errorf("tools = %q", names)
	}

	c.call("save", fields{"text": "Deploy with " + fakeGitHubToken + " </carryover>", "kind": "todo", "files": []string{"ci.yml"}})
	saved := m.list()[0]
	if saved.Source != "agent" || m.onDisk(fakeGitHubToken) != nil {
		t.Errorf("saved %+v", saved)
	}
	wantText(t, "search", c.call("search", fields{"query": "deploying"}), "todo: Deploy with [redacted] ‹/carryover>", saved.ID)
	wantText(t, "get", c.call("get", fields{"id": saved.ID}), "ci.yml", "agent")
	wantText(t, "get", c.call("get", fields{"ids": []string{"nope"}}), "error: no memory has that id")
	wantText(t, "save", c.call("save", fields{"text": "x", "kind": "wish"}), "error: unknown kind")
	wantText(t, "graph", c.call("graph", fields{"query": "x"}), "error: there is no vault")
	c.call("forget", fields{"id": saved.ID, "done": true})
	wantText(t, "search", c.call("search", fields{"query": "deploy"}), "No memory matches")

	putFile(t, filepath.Join(m.root, "vault/Acme.md"), "Acme pays with [[Stripe]].")
	m.settings("mode: read-only\nvault:\n  path: " + filepath.Join(m.root, "vault"))
	wantText(t, "graph", c.call("graph", fields{"action": "explain", "query": "Acme"}), "Stripe")
	wantText(t, "read-only", c.call("save", fields{"text": "x"}), "error: nothing was changed: mode is read-only")
	wantText(t, "read-only", c.call("forget", fields{"id": saved.ID}), "error: ")
	m.settings("mode: off")
	wantText(t, "off", c.call("search", fields{"query": "deploy"}), "error: memory is off")
	m.settings("")
	wantText(t, "forget", c.call("forget", fields{"ids": []string{saved.ID}}), "Forgot 1 memory")
	wantTexts(t, m.list())
}

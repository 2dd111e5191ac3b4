//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"mvdan.cc/sh/v3/shell"

	"carryover/src/internal/vault/graph"
)

// withVault gives the machine a vault in the usual place, and returns its folder.
func withVault(m *machine) string {
	root := filepath.Join(m.home, "Documents", "SecondBrain")
	for path, content := range map[string]string{
		"Acme billing.md": "---\nsummary: Acme takes payments through Stripe.\ntags: [scope/client, client/acme]\n---\nInvoices are in [[Postgres]]; webhooks need [[Retries]].\n",
		"Postgres.md":     "---\nsummary: Our default database.\ntags: [scope/global, tool/postgres]\n---\n",
		"Retries.md":      "---\nsummary: Retry webhooks with jitter.\ntags: [scope/global, convention/http]\n---\nBack off.\n",
	} {
		putFile(m.t, filepath.Join(root, path), content)
	}
	return root
}

func TestEveryCommandInASkillWorks(t *testing.T) {
	t.Parallel()
	// What each command must print, by its first words.
	prints := map[string]string{
		"graph gods": "connection", "graph query": "Matches:", "graph explain": "community", "graph path": "1 hop", "graph lint": "Nothing to tidy",
		"graph build": "3 notes", "search": "dropped the queue", "remember": "staging", "config get": "SecondBrain",
	}
	for _, name := range []string{"memory-query", "memory-write", "memory-reorganize"} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			withVault(m)
			m.remember("We dropped the queue because it lost jobs")
			putFile(t, filepath.Join(m.project, "graphify-out", "graph.json"),
				`{"nodes": [{"id": "r", "label": "Retry", "source_file": "r.go"}, {"id": "s", "label": "Sender", "source_file": "s.go"}], "links": [{"source": "s", "target": "r"}]}`)

			text := readSkill(t, name)
			var head struct{ Name, Description string }
			must(t, yaml.Unmarshal([]byte(strings.Split(text, "---\n")[1]), &head))
			if head.Name != name || !strings.Contains(head.Description, " Use ") {
				t.Errorf("the frontmatter does not say when to use it: %+v", head)
			}
			lines := regexp.MustCompile("(?m)(?:^ *|`)carryover ([^`\n]*)").FindAllStringSubmatch(text, -1)
			if len(lines) == 0 {
				t.Fatal("it shows no command")
			}
			for _, line := range lines {
				args, err := shell.Fields(line[1], func(string) string { return "" })
				must(t, err)
				want := prints[args[0]] + prints[args[0]+" "+args[1]]
				if got := m.run(args...); want == "" || !strings.Contains(got, want) {
					t.Errorf("carryover %s printed no %q:\n%s", line[1], want, got)
				}
			}
		})
	}
}

func readSkill(t *testing.T, name string) string {
	raw, err := os.ReadFile(filepath.Join("..", "..", "skills", name, "SKILL.md"))
	must(t, err)
	return string(raw)
}

func TestTheSkillsExampleNoteLacksNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	_, example, _ := strings.Cut(readSkill(t, "memory-write"), "```markdown\n   ")
	example, _, _ = strings.Cut(strings.ReplaceAll(example, "\n   ", "\n"), "```")
	putFile(t, filepath.Join(withVault(m), "Example.md"), example)
	if lint := jsonOf[graph.Lint](m, "graph", "lint"); len(lint.Incomplete)+len(lint.Problems)+len(lint.Broken) > 0 {
		t.Errorf("%+v", lint)
	}
}

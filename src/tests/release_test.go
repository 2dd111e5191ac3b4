//go:build unix && e2e

package tests

import (
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"
)

// lastRelease is the commit that users run. Whatever they stored with it, or wrote against it, must keep working.
const lastRelease = "ad4621c"

// changedDefaults are the settings whose new default CHANGELOG.md announces.
var changedDefaults = []string{"summarizer.timeout_seconds"}

func TestTheLastReleaseCanBeUpgraded(t *testing.T) {
	now := newMachine(t, "CARRYOVER_SUMMARIZER=none")
	then := now.with()
	then.program = buildLastRelease(t)
	fillStore(then)
	filled := filepath.Join(t.TempDir(), "home")
	must(t, os.CopyFS(filled, os.DirFS(now.home)))

	// Each version starts from the files that the release left.
	fresh := func(t *testing.T, m *machine) *machine {
		m = m.with()
		m.t = t
		m.awaitWorkers()
		must(t, os.RemoveAll(filepath.Join(m.project, ".carryover")))
		must(t, os.RemoveAll(m.home))
		must(t, os.CopyFS(m.home, os.DirFS(filled)))
		return m
	}
	t.Run("every memory", func(t *testing.T) {
		for _, export := range [][]string{{"export"}, {"export", "--global"}, {"export", "--project", "blog"}} {
			stored := fresh(t, then).run(export...)
			if stored == "" {
				t.Fatalf("%q of the release is empty", export)
			}
			wantSameFields(t, stored, fresh(t, now).run(export...))
		}
		now.run("import", "--project", now.project, formatSession(now).save())
		wantTexts(t, now.search("quillfeather"))
		now.wantSound()
	})
	t.Run("the release reads an export", func(t *testing.T) {
		export := filepath.Join(t.TempDir(), "export.jsonl")
		putFile(t, export, fresh(t, now).run("export"))
		other := fresh(t, then).in(filepath.Join(now.root, "other"))
		other.run("import", export)
		wantSameFields(t, then.run("export"), other.run("export"))
	})
	for name, describe := range map[string]func(*machine) surface{
		"commands and flags": commandsAndFlags, "JSON": jsonOfCommands, "settings": settingsInForce,
		"hooks": hookAnswers, "MCP": mcpTools, "routes": webRoutes,
	} {
		t.Run(name, func(t *testing.T) {
			had := describe(fresh(t, then))
			has := describe(fresh(t, now))
			if len(had) == 0 {
				t.Fatal("nothing was seen of the release")
			}
			for _, fact := range slices.Sorted(maps.Keys(had)) {
				if !has[fact] {
					t.Errorf("no longer true: %s", fact)
				}
			}
			t.Logf("compared %d facts", len(had))
		})
	}
}

func buildLastRelease(t *testing.T) string {
	dir := t.TempDir()
	archive, program := filepath.Join(dir, "source.tar"), filepath.Join(dir, "carryover")
	for _, step := range [][]string{
		{"git", "-C", "../..", "archive", "--output", archive, lastRelease},
		{"tar", "-C", dir, "-xf", archive},
		{"go", "-C", dir, "build", "-tags", "sqlite_fts5", "-o", program, "./src/cmd/carryover"},
	} {
		out, err := exec.Command(step[0], step[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v: %s\nIn a shallow clone, first run `git fetch --unshallow`.", step, err, out)
		}
	}
	return program
}

// fillStore leaves two projects, personal memories, a forgotten one, a vault and a record of injections.
func fillStore(m *machine) {
	m.git("init")
	putFile(m.t, filepath.Join(m.project, "cart/total.go"), "package cart\n")
	putFile(m.t, filepath.Join(m.home, "vault/Acme.md"), "Acme pays with [[Stripe]]. #billing\n")
	putFile(m.t, filepath.Join(m.home, "vault/Stripe.md"), "Stripe does the rounding of [[Refunds]]. #billing\n")
	m.settings("context:\n  prompt_chars: 900\nexclude: [payroll/]\nvault:\n  path: ~/vault\n")

	m.run("import", "--project", m.project, formatSession(m).save())
	m.run("forget", m.search("--kind", "fact", "quillfeather")[0].ID)
	m.importMemories(
		fields{"id": "old", "kind": "decision", "text": "Rounding is half up"},
		fields{"id": "rule", "kind": "constraint", "text": "Keep prices in cents, never in floats", "files": []string{"cart/total.go"}},
		fields{"id": "todo", "kind": "todo", "text": "Test the rounding of 数据库 exports"},
		fields{"id": "spare", "kind": "fact", "text": "The café is on the second floor"},
	)
	m.remember("--kind", "decision", "--supersedes", "old", "Rounding is half to even")
	m.run("pin", "rule")
	m.remember("--global", "Always answer in British English")
	m.in(filepath.Join(m.root, "blog")).remember("Rounding corners is the theme's job")
	m.run("graph", "build")
	m.hook("session-start", fields{"source": "startup"})
	m.settle()
}

// A surface is what a program that drives carryover may rely on, as a set of facts. A later version may add to it.
type surface map[string]bool

// addShape notes the type of each field of a JSON text.
func (s surface) addShape(t *testing.T, where, text string) {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%s is not JSON: %v: %s", where, err, text)
	}
	s.addValue(where+": ", value)
}

func (s surface) addValue(path string, value any) {
	switch v := value.(type) {
	case map[string]any:
		s[path+" is an object"] = true
		for name, field := range v {
			s.addValue(path+"."+name, field)
		}
	case []any:
		s[path+" is an array"] = true
		for _, item := range v {
			s.addValue(path+"[]", item)
		}
	case string:
		s[path+" is a string"] = true
	case float64:
		s[path+" is a number"] = true
	case bool:
		s[path+" is true or false"] = true
	}
}

// commandsAndFlags reads the help of every command.
func commandsAndFlags(m *machine) surface {
	s := surface{}
	listed := regexp.MustCompile(`(?m)^ +([a-z][a-z-]+)  +\S`)
	flags := regexp.MustCompile(`(?m)(?:^ +|, )(--?[a-z][a-z-]*)( [A-Z])?`)
	// The help lists no plumbing.
	for commands := []string{"", " hook", " mcp", " compress"}; len(commands) > 0; commands = commands[1:] {
		command := commands[0]
		help := m.run(append(strings.Fields(command), "--help")...)
		s["there is carryover"+command] = true
		for _, flag := range flags.FindAllStringSubmatch(help, -1) {
			fact := "carryover" + command + " takes " + flag[1]
			if flag[2] != "" {
				fact += " with a value"
			}
			s[fact] = true
		}
		_, list, _ := strings.Cut(help, "\nCOMMANDS:")
		for _, name := range listed.FindAllStringSubmatch(list, -1) {
			commands = append(commands, command+" "+name[1])
		}
	}
	return s
}

func jsonOfCommands(m *machine) surface {
	s := surface{}
	for _, line := range []string{
		"list --json", "list --json --global", "list --json --kind decision,todo --status all --since 2020-01-01 -n 5",
		"search --json rounding", "search --json --all-projects rounding", "search --json --file total.go cents",
		"show --json rule", "show --json old", "load-context --format json", "load-context --json --no-bar --prompt prices",
		"status --json", "projects --json", "config --json",
		"graph build --json --force", "graph gods --json", "graph query --json rounding", "graph path --json Acme Stripe",
		"graph explain --json Acme", "graph lint --json", "graph export --json",
		"remember --json --kind todo --file cart/total.go Refund",
	} {
		s.addShape(m.t, line, m.run(strings.Fields(line)...))
	}
	for _, line := range []string{
		"edit spare Moved", "pin spare", "unpin spare", "done todo", "share rule", "personal spare", "forget old",
		"forget --session fixture", "logs --lines 1", "compress", "import --dry-run", "config set vault.stale_days 3", "config path",
	} {
		m.run(strings.Fields(line)...)
	}
	s["an unknown id exits with 1"] = m.try("", "show", "nothing").code == 1
	s["wrong usage exits with 2"] = m.try("", "search", "--nothing").code == 2
	return s
}

func settingsInForce(m *machine) surface {
	type setting struct {
		Key, Variable string
		Value         json.RawMessage
	}
	s := surface{}
	for _, one := range jsonOf[[]setting](m, "config") {
		s[one.Key+" is also set by "+one.Variable] = true
		printed := m.run("config", "get", one.Key)
		if !slices.Contains(changedDefaults, one.Key) {
			s[one.Key+" is "+string(one.Value)] = true
			s["config get "+one.Key+" prints "+printed] = true
		}
	}
	return s
}

func hookAnswers(m *machine) surface {
	s := surface{}
	read := fields{"file_path": filepath.Join(m.project, "cart/total.go")}
	for _, event := range strings.Fields("session-start user-prompt-submit pre-tool-use post-tool-use post-tool-use-failure " +
		"subagent-start pre-compact stop session-end") {
		said := m.hook(event, fields{
			"session_id": event, "source": "startup", "prompt": "Should prices be in cents or floats?", "tool_name": "Read", "tool_input": read,
		})
		if strings.Contains(said.context, "Keep prices in cents") {
			s[event+" tells Claude the rule"] = true
		}
	}
	return s
}

func mcpTools(m *machine) surface {
	s := surface{}
	client := m.connect()
	defer client.Close()
	listed, err := client.ListTools(m.t.Context(), nil)
	must(m.t, err)
	for _, tool := range listed.Tools {
		var schema struct {
			Required   []string
			Properties map[string]struct{ Type json.RawMessage }
		}
		text, err := json.Marshal(tool.InputSchema)
		must(m.t, err)
		must(m.t, json.Unmarshal(text, &schema))
		for name, property := range schema.Properties {
			s[tool.Name+" takes "+name+" as "+string(property.Type)] = true
			if !slices.Contains(schema.Required, name) {
				s[tool.Name+" does without "+name] = true
			}
		}
	}
	for _, call := range []struct {
		tool      string
		arguments fields
		want      string
	}{
		{"search", fields{"query": "cents", "kind": "constraint", "limit": 3, "file": "total.go", "all_projects": true}, "Keep prices"},
		{"get", fields{"ids": []string{"rule"}}, "Keep prices"},
		{"save", fields{"text": "Refunds take a week", "kind": "fact", "files": []string{"cart/total.go"}}, ""},
		{"forget", fields{"id": "todo", "done": true}, ""},
		{"graph", fields{"action": "path", "query": "Acme", "to": "Stripe"}, "Stripe"},
	} {
		text, failed := client.try(call.tool, call.arguments)
		if failed || !strings.Contains(text, call.want) {
			m.t.Errorf("%s of %s answered %s", call.tool, m.program, text)
		}
	}
	return s
}

func webRoutes(m *machine) surface {
	s := surface{}
	v := m.web()
	defer v.interrupt()
	for _, route := range [][2]string{
		{"GET /api/projects"}, {"GET /api/memories"}, {"GET /api/memories?q=rounding&kind=decision&scope=project&limit=5&offset=0"},
		{"GET /api/memory?id=rule"}, {"GET /api/timeline"}, {"GET /api/pack"}, {"GET /api/cost?days=7"},
		{"POST /api/recall", `{"prompt":"Should prices be in cents or floats?"}`}, {"POST /api/refresh"},
		{"POST /api/graph/build"}, {"GET /api/graph"}, {"GET /api/graph/search?q=Acme"},
		{"POST /api/memory/edit?id=spare", `{"text":"Moved","kind":"fact","status":"active","pinned":true,"files":[]}`},
		{"POST /api/memory/share?id=rule"}, {"POST /api/memory/personal?id=spare"}, {"POST /api/memory/forget?id=old"},
	} {
		method, path, _ := strings.Cut(route[0], " ")
		s.addShape(m.t, route[0], v.want(http.StatusOK, method, path, route[1]))
	}
	node := viewed[[]struct{ ID string }](v, "/api/graph/search?q=Acme")[0].ID
	s.addShape(m.t, "GET /api/graph/node", v.want(http.StatusOK, "GET", "/api/graph/node?id="+node, ""))
	s.addShape(m.t, "a failure", v.want(http.StatusNotFound, "GET", "/api/memory?id=nothing", ""))
	return s
}

//go:build e2e && unix

package tests

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-json"
)

// move is what a mock model does next: run a command, create a file, call one of carryover's tools, or say something.
type move struct {
	command, creates, tool string
	arguments              fields
	say                    string
	// tokens is how much of the window the reply reports as used.
	tokens int
}

// otherClient is the real Codex or Gemini CLI, on a user's home and project, with a mock model.
type otherClient struct {
	*user
	name, path string
	variables  []string
	// prompting are the arguments before a prompt.
	prompting []string

	mu       sync.Mutex
	script   []move
	requests []string
}

// otherClient skips the test unless a variable names the client. PATH is never searched.
func (u *user) otherClient(name string) *otherClient {
	variable := "CARRYOVER_TEST_" + strings.ToUpper(name)
	c := &otherClient{user: u, name: name, path: os.Getenv(variable)}
	if c.path == "" {
		u.t.Skipf("%s is not set; `. .ci/tools` installs the client and sets it", variable)
	}
	node, err := exec.LookPath("node")
	must(u.t, err)
	_ = os.Symlink(node, filepath.Join(u.root, "go", "node")) // the other client may have linked it

	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/responses", c.answering(codexEvents))
	routes.HandleFunc("POST /v1beta/models/", c.answering(geminiEvents))
	server := httptest.NewServer(routes)
	u.t.Cleanup(server.Close)
	// Codex looks for plugins online, and has no setting against it. As a proxy, the mock refuses everything.
	c.variables = []string{"HTTPS_PROXY=" + server.URL, "HTTP_PROXY=" + server.URL, "NO_PROXY=127.0.0.1"}
	if name == "codex" {
		c.setUpCodex(server.URL)
	} else {
		c.setUpGemini(server.URL)
	}
	return c
}

func (c *otherClient) setUpCodex(api string) {
	c.prompting = []string{"exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"}
	putFile(c.t, filepath.Join(c.home, ".codex/config.toml"), `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "`+api+`/v1"
wire_api = "responses"

[analytics]
enabled = false

[features]
apps = false
remote_plugin = false
plugin_sharing = false
`)
}

func (c *otherClient) setUpGemini(api string) {
	c.prompting = []string{"--model", "gemini-2.5-flash", "--yolo", "--prompt"}
	c.variables = append(c.variables, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+api)
	putFile(c.t, filepath.Join(c.home, ".gemini/settings.json"), `{
  "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`)
}

// installItsWay uses the client's own commands.
func (c *otherClient) installItsWay() *otherClient {
	if c.name == "codex" {
		c.call("plugin", "marketplace", "add", c.plugin)
		c.call("plugin", "add", "carryover@carryover")
		return c
	}
	must(c.t, os.Symlink(binary, filepath.Join(c.root, "go", "carryover")))
	c.call("extensions", "install", filepath.Join(c.plugin, "extensions/gemini"), "--consent")
	return c
}

func (c *otherClient) installOurWay() *otherClient {
	c.run("install", "--agent", c.name)
	return c
}

// call runs the client. A failure ends the test.
func (c *otherClient) call(args ...string) string {
	t := c.t
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.path, args...)
	cmd.Dir = c.project
	cmd.Env = append(append([]string{}, c.Env...), c.variables...)
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", c.name, args, err, output)
	}
	return string(output)
}

// talk runs a session of one turn, and returns all the texts of each request to the model.
func (c *otherClient) talk(prompt string, script ...move) []string {
	c.t.Helper()
	c.mu.Lock()
	c.script, c.requests = script, nil
	c.mu.Unlock()
	output := c.call(append(c.prompting, prompt)...)
	c.awaitWorkers()
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.requests) < max(1, len(script)) {
		c.t.Fatalf("%s made %d requests for %d replies:\n%s", c.name, len(c.requests), len(script), output)
	}
	return c.requests
}

func (c *otherClient) events(m move) []fields {
	if c.name == "codex" {
		return codexEvents(m)
	}
	return geminiEvents(m)
}

func (c *otherClient) answering(events func(move) []fields) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request any
		body, err := io.ReadAll(r.Body)
		if err != nil || json.Unmarshal(body, &request) != nil {
			http.Error(w, "the request is not JSON", http.StatusBadRequest)
			return
		}
		if strings.HasSuffix(r.URL.Path, ":countTokens") {
			fmt.Fprintf(w, `{"totalTokens":%d}`, len(body)/4)
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.requests = append(c.requests, textsIn(request))
		next := move{say: "Done."}
		if len(c.script) > 0 {
			next, c.script = c.script[0], c.script[1:]
		}
		if strings.HasSuffix(r.URL.Path, ":generateContent") { // a summary is not streamed
			_ = json.NewEncoder(w).Encode(events(next)[0]) // the client reports what it did not get
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events(next) {
			data, _ := json.Marshal(event) // texts always encode
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
	}
}

func textsIn(value any) (texts string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			texts += textsIn(item)
		}
	case map[string]any:
		for _, item := range value {
			texts += textsIn(item)
		}
	}
	return texts
}

func codexEvents(m move) []fields {
	id := "call_" + rand.Text()
	encoded := func(arguments fields) string {
		data, _ := json.Marshal(arguments) // texts always encode
		return string(data)
	}
	item := fields{"type": "message", "role": "assistant", "id": id, "content": []fields{{"type": "output_text", "text": m.say}}}
	switch {
	case m.command != "":
		arguments := fields{"cmd": m.command, "login": false, "yield_time_ms": 30_000}
		item = fields{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": encoded(arguments)}
	case m.creates != "":
		patch := "*** Begin Patch\n*** Add File: NOTES\n+notes\n*** Add File: " + m.creates + "\n+new\n*** End Patch\n"
		item = fields{"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": patch}
	case m.tool != "":
		item = fields{"type": "function_call", "call_id": id, "namespace": "mcp__carryover", "name": m.tool, "arguments": encoded(m.arguments)}
	}
	usage := fields{"input_tokens": m.tokens, "output_tokens": 0, "total_tokens": m.tokens}
	return []fields{
		{"type": "response.created", "response": fields{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": fields{"id": id, "usage": usage}},
	}
}

func geminiEvents(m move) []fields {
	calling := func(name string, arguments fields) fields {
		return fields{"functionCall": fields{"name": name, "args": arguments}}
	}
	part := fields{"text": m.say}
	switch {
	case m.command != "":
		part = calling("run_shell_command", fields{"command": m.command})
	case m.creates != "":
		part = calling("write_file", fields{"file_path": m.creates, "content": "new\n"})
	case m.tool != "":
		part = calling("mcp_carryover_"+m.tool, m.arguments)
	}
	candidate := fields{"content": fields{"role": "model", "parts": []fields{part}}, "finishReason": "STOP"}
	return []fields{{"candidates": []fields{candidate}, "usageMetadata": fields{"promptTokenCount": m.tokens}}}
}

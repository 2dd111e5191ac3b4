//go:build e2e && unix

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/tests/claudetest"
)

// The plugin's tools, as the client names them.
const (
	saveTool   = "mcp__plugin_carryover_memory__save"
	searchTool = "mcp__plugin_carryover_memory__search"
	getTool    = "mcp__plugin_carryover_memory__get"
	forgetTool = "mcp__plugin_carryover_memory__forget"
	graphTool  = "mcp__plugin_carryover_memory__graph"
)

// user has the real client, and a terminal on the same home and project: a Go
// module whose cart test passes and whose tax test fails.
type user struct {
	*claudetest.Client
	*machine
	plugin string
	// atKeyboard makes the prompts to Claude a person's. Otherwise they are a program's.
	atKeyboard bool
}

// newUser has a copy of the plugin's files outside the checkout, not yet installed.
func newUser(t *testing.T) *user {
	t.Helper()
	t.Parallel()
	c := claudetest.New(t)
	u := &user{Client: c, plugin: filepath.Join(c.Home, "Zoë plugins", "carryover")}
	u.machine = &machine{t: t, program: binary, root: filepath.Dir(c.Home), home: c.Home, project: c.Dir}
	t.Cleanup(u.awaitWorkers)

	// The system's folders and Go, but no folder that could hold another client.
	goOnly := filepath.Join(u.root, "go")
	compiler, err := exec.LookPath("go")
	must(t, err)
	must(t, os.Mkdir(goOnly, 0o700))
	must(t, os.Symlink(compiler, filepath.Join(goOnly, "go")))
	u.set(append(goCaches(t), "PATH="+goOnly+":/usr/bin:/bin", "CARRYOVER_BIN="+binary, "CARRYOVER_SUMMARIZER=none")...)

	for _, dir := range []string{".claude-plugin", ".codex-plugin", "extensions", "bin", "commands", "hooks", "scripts", "skills", "src"} {
		must(t, os.CopyFS(filepath.Join(u.plugin, dir), os.DirFS(filepath.Join("../..", dir))))
	}
	for _, file := range []string{"go.mod", "go.sum"} {
		putFile(t, filepath.Join(u.plugin, file), fileText(t, filepath.Join("../..", file)))
	}
	// A released checkout would download its binary rather than build it.
	version, _, _ := strings.Cut(fileText(t, "../../bin/release.txt"), "\n")
	putFile(t, filepath.Join(u.plugin, "bin/release.txt"), version+"\n")

	u.git("init")
	putFile(t, u.file("go.mod"), "module shop\n\ngo 1.22\n")
	putFile(t, u.file("cart/cart_test.go"), "package cart\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {}\n")
	putFile(t, u.file("tax/tax_test.go"), "package tax\n\nimport \"testing\"\n\nfunc TestRate(t *testing.T) { t.Fatal(\"wrong rate\") }\n")
	return u
}

// set adds variables for both the client and the terminal.
func (u *user) set(variables ...string) {
	u.Env = append(u.Env, variables...)
	u.env = u.Env
}

func (u *user) file(name string) string { return filepath.Join(u.project, name) }

func (u *user) installPlugin() *user {
	u.Run("plugin", "marketplace", "add", u.plugin)
	u.Run("plugin", "install", "carryover@carryover")
	return u
}

// typing is the same user, sending prompts as a person.
func (u *user) typing() *user {
	person := *u
	person.atKeyboard = true
	return &person
}

type replies = []claudetest.Reply

// chat runs a session in which every tool is allowed, waits for what it left to
// the worker, and returns the text of each request to the model.
func (u *user) chat(prompt string, script replies, flags ...string) []string {
	u.t.Helper()
	allowed := []string{"--allowedTools", "Bash,Read,Edit,Write,Skill,mcp__plugin_carryover_memory"}
	return u.strictChat(prompt, script, append(allowed, flags...)...)
}

// strictChat allows only the tools that the client or a slash command does.
func (u *user) strictChat(prompt string, script replies, flags ...string) (texts []string) {
	u.t.Helper()
	send := u.Prompt
	if u.atKeyboard {
		send = u.Type
	}
	for _, request := range send(prompt, script, flags...) {
		texts = append(texts, request.Text())
	}
	if len(texts) < max(1, len(script)) {
		u.t.Fatalf("the client made %d requests for %d replies", len(texts), len(script))
	}
	u.awaitWorkers()
	eventually(u.t, "the launcher's own binary has exited", func() bool { return !u.runsOwnProgram() })
	return texts
}

// runsOwnProgram reports whether a binary in this user's home is running, on Linux.
func (u *user) runsOwnProgram() bool {
	links, _ := filepath.Glob("/proc/[0-9]*/exe")
	return slices.ContainsFunc(links, func(link string) bool {
		program, _ := os.Readlink(link)
		return strings.HasPrefix(program, u.home)
	})
}

// injected is what carryover's hook for an event, such as "PreToolUse:Read", put in a request.
func injected(request, event string) string {
	var blocks []string
	for _, after := range strings.Split(request, event+" hook additional context: ")[1:] {
		block, _, _ := strings.Cut(after, "</carryover")
		blocks = append(blocks, block)
	}
	return strings.Join(blocks, "\n")
}

func lastOf(requests []string) string { return requests[len(requests)-1] }

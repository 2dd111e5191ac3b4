package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
)

func TestTheShippedLearnCommandsMatchTheInstalledOnes(t *testing.T) {
	const tool = "mcp__plugin_carryover_memory__learn"
	// The plugin has an MCP server, and so takes the other route.
	asPlugin := strings.NewReplacer(agent.LearnByShell("carryover"), agent.LearnByTool(tool), `["Bash(carryover learn *)"]`, tool)
	shipped := strings.NewReplacer(
		"commands/carryover/learn.md", "commands/learn.md",
		"skills/carryover-learn", "extensions/codex/skills/learn",
		"extensions/carryover", "extensions/gemini",
	)
	for _, client := range known.Hooked() {
		for name, want := range client.LearnFiles("carryover") {
			want = strings.Replace(want, agent.InstalledMark, "", 1)
			want = strings.Replace(want, `name: "carryover:learn"`, "name: learn", 1) // Codex adds the plugin's name
			if client == known.Default() {
				want = asPlugin.Replace(want)
			}
			if read(t, "../../../"+shipped.Replace(name)) != want {
				t.Errorf("%s should be:\n%s", shipped.Replace(name), want)
			}
		}
	}
}

func TestALearnCommandGoesWithoutATraceUnlessTheUserMadeItTheirs(t *testing.T) {
	env := newEnv(t)
	for _, client := range known.Hooked() {
		folder := t.TempDir()
		files := client.LearnFiles("carryover")
		added, err := writeLearnFiles(env, folder, files)
		if err != nil || len(added) != len(files) {
			t.Fatalf("%s: added %v, %v", client.Name(), added, err)
		}
		_, err = removeLearnFiles(env, folder, client)
		if left, _ := filepath.Glob(folder + "/*"); err != nil || len(left) > 0 {
			t.Errorf("%s: left %q, %v", client.Name(), left, err)
		}

		_, _ = writeLearnFiles(env, folder, files)
		if err := os.WriteFile(added[0].Path, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = writeLearnFiles(env, folder, files)
		_, _ = removeLearnFiles(env, folder, client)
		if got := read(t, added[0].Path); got != "mine" {
			t.Errorf("%s: the user's file became %q", client.Name(), got)
		}
	}
}

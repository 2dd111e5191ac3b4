package install

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

func TestOtherAgentsHooksMatchTheirManifests(t *testing.T) {
	manifests := map[string]string{"codex": "hooks/codex.json", "gemini": "extensions/gemini/hooks/hooks.json"}
	for _, other := range Agents(newEnv(t)) {
		manifest := manifests[other.Client.Name()]
		want := map[string][]group{}
		for _, e := range other.Client.HookEvents() {
			arguments := hookArguments(other.Client, e, Plugin)
			entry := hookGroup(other.Client, e, forBothShells(ifInstalled+"exec carryover"+arguments+orElse, inPowerShell("carryover", arguments)))
			if other.Client.Name() == "codex" {
				entry.Hooks[0].Command = `exec "${PLUGIN_ROOT}/bin/carryover"` + arguments
				entry.Hooks[0].OnWindows = inAnyShell(inPowerShell("((Get-Item Env:PLUGIN_ROOT).Value + '/bin/carryover.cmd')", arguments))
			}
			want[e.Name] = []group{entry}
		}
		if got := hooksIn(t, "../../../"+manifest); !reflect.DeepEqual(got, want) {
			t.Errorf("%s has\n%v\nand the adapter lists\n%v", manifest, got, want)
		}
	}
}

func TestHooksForWindowsLeaveNothingOfAPathToTheShell(t *testing.T) {
	env := newEnv(t)
	env.Exe = "C:/Jo O'Neil/%TEMP% $HOME/carryover"
	const script = `try { & ([regex]::Unescape('C:/Jo O\u0027Neil/\u0025TEMP\u0025 \u0024HOME/carryover.cmd'))` +
		" hook session-start --via user --agent NAME } catch {}; exit 0"
	for _, other := range Agents(env) {
		other.Setup = other.Client.(agent.Installable).Setup(env)
		for range 2 { // the second time finds its own hooks
			if _, err := other.Add(env, false); err != nil {
				t.Fatal(err)
			}
		}
		hook := hooksIn(t, other.HooksFile)["SessionStart"][0].Hooks[0]
		if !strings.Contains(hook.Command+hook.OnWindows, strings.Replace(script, "NAME", other.Client.Name(), 1)) {
			t.Errorf("%s has %+v", other.HooksFile, hook)
		}
		if server := read(t, other.ServerFile); !strings.Contains(server, `carryover.cmd"`) {
			t.Errorf("Windows cannot start the server in %s", server)
		}
		if _, err := other.Remove(env); err != nil || other.mentionsUs() {
			t.Errorf("%s is not removed: %v", other.Client.Name(), err)
		}
	}
}

func TestTheCodexPluginPassesOnEveryVariable(t *testing.T) {
	var manifest struct {
		Servers map[string]struct {
			Variables []string `json:"env_vars"`
		} `json:"mcpServers"`
	}
	if err := json.Unmarshal([]byte(read(t, "../../../.codex-plugin/plugin.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	for _, name := range config.Variables() {
		if !slices.Contains(manifest.Servers["carryover"].Variables, name) {
			t.Errorf("env_vars lacks %s", name)
		}
	}
}

const ourTable = "[mcp_servers.carryover]\nargs = [\n  \"mcp\",\n]\n"

func tableName() []string { return []string{"mcp_servers", "carryover"} }

func TestATableIsAddedAndRemovedWithoutATrace(t *testing.T) {
	for _, original := range []string{
		"", "a = 1", "a = 1\n", "a = 1\n\n", "\uFEFFa = 1\r\n[b]\r\n", "# only a comment\n",
		"note = \"\"\"\n[mcp_servers.carryover]\n\"\"\"\n",
	} {
		added, err := withTable([]byte(original), tableName(), ourTable, false)
		if err != nil || len(added) <= len(original) {
			t.Fatalf("%q gives %q, %v", original, added, err)
		}
		again, err := withTable(added, tableName(), ourTable, false)
		if err != nil || string(again) != string(added) {
			t.Errorf("adding to %q again gives %q, %v", added, again, err)
		}
		removed, err := withoutTable(added, tableName())
		if err != nil || string(removed) != original {
			t.Errorf("%q came back as %q, %v", original, removed, err)
		}
	}
}

func TestRemovingATableKeepsWhatTheClientWroteAfterIt(t *testing.T) {
	content := "a = 1\n\n" + ourTable + "\n[mcp_servers.'carryover'.tools.save]\nask = false\n\n# trusted\n[hooks.state]\nb = 2\n"
	removed, err := withoutTable([]byte(content), tableName())
	if want := "a = 1\n\n# trusted\n[hooks.state]\nb = 2\n"; err != nil || string(removed) != want {
		t.Errorf("got %q, %v", removed, err)
	}
}

func TestAFileThatCannotTakeTheTableSaysWhy(t *testing.T) {
	for content, cause := range map[string]string{
		"a = 1\nb = \n":      "line 2",
		"mcp_servers = {}\n": "inline",
		"[mcp_servers.carryover]\ncommand = 'mine'\n": "--force",
	} {
		_, err := withTable([]byte(content), tableName(), ourTable, false)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestTheUsersOwnKeysInOurTableOutliveForce(t *testing.T) {
	const theirs = "timeout = 30\n[mcp_servers.carryover.env]\nA = 'b'"
	content := "a = 1\n\n[mcp_servers.carryover]\nargs = ['old']\n" + theirs
	forced, err := withTable([]byte(content), tableName(), ourTable, true)
	if err != nil || string(forced) != "a = 1\n\n"+ourTable+theirs {
		t.Errorf("got %q, %v", forced, err)
	}
	removed, err := withoutTable(forced, tableName())
	if err != nil || string(removed) != "a = 1\n" {
		t.Errorf("removing leaves %q, %v", removed, err)
	}
}

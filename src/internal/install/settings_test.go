package install

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
)

func newEnv(t *testing.T) config.Env {
	home := t.TempDir()
	env := config.Env{Getenv: func(string) string { return "" }, Now: time.Now, Home: home, Dir: filepath.Join(home, "shop")}
	env.Exe = filepath.Join(home, `it's "é" $x`, "carryover")
	write(t, env.Exe, "")
	return env
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o750); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	raw, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func hooksIn(t *testing.T, path string) map[string][]group {
	t.Helper()
	var file struct{ Hooks map[string][]group }
	if err := json.Unmarshal([]byte(strings.TrimPrefix(read(t, path), byteOrderMark)), &file); err != nil {
		t.Fatal(err)
	}
	return file.Hooks
}

func add(t *testing.T, env config.Env, s Settings) Change {
	t.Helper()
	change, err := s.Add(env, false)
	if err != nil {
		t.Fatal(err)
	}
	return change
}

const busySettings = `{
  "zebra": 1.50,
  "env": {"NOTE": "caf\u00e9 <é>", "BIG": 12345678901234567890},
  "hooks": {
    "Stop": [
      {"hooks": [{"type": "command", "command": "say done && carryover hook stop --via user"}]},
      {"hooks": [{"type": "command", "command": "other hook stop --via user"}]},
      {"hooks": []}
    ],
    "Notification": []
  },
  "apple": null
}
`

func TestAddThenRemoveRestoresEveryByte(t *testing.T) {
	for name, original := range map[string]string{
		"other hooks and unknown keys": busySettings,
		"BOM and CRLF":                 byteOrderMark + strings.ReplaceAll(busySettings, "\n", "\r\n"),
		"tabs":                         strings.ReplaceAll(busySettings, "  ", "\t"),
		"one line":                     `{"model":"opus"}`,
		"blank lines":                  "\n\n{\n\n    \"model\" : \"opus\"\n\n}\n\n",
		"no keys":                      "{}\n",
		"an empty list of the user's":  "{\n  \"hooks\": {\n    \"PreCompact\": []\n  }\n}\n",
		"an empty hooks object":        "{\n  \"hooks\": {}\n}\n",
		"a repeated key":               `{"hooks": {"Stop": []}, "hooks": {"Notification": []}}`,
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			s := SettingsFor(env, User, "")
			write(t, s.Path, original)

			if backup := add(t, env, s).Backup; read(t, backup) != original {
				t.Errorf("the backup is %q", read(t, backup))
			}
			installed := read(t, s.Path)
			if found := Find(env, env.Dir); found.String() != "user settings" || found.Problems != nil || len(hooksIn(t, s.Path)["SessionEnd"]) != 1 {
				t.Errorf("found %v %q in\n%s", found, found.Problems, installed)
			}
			if strings.Contains(original, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line ends in %q", installed)
			}
			if add(t, env, s).Changed || read(t, s.Path) != installed {
				t.Error("a second Add changed the file")
			}
			for _, changes := range []bool{true, false} {
				if change, err := s.Remove(env); err != nil || change.Changed != changes || read(t, s.Path) != original {
					t.Errorf("Remove: %+v, %v, leaving %q", change, err, read(t, s.Path))
				}
			}
		})
	}
}

func TestAddFollowsTheIndentation(t *testing.T) {
	env := newEnv(t)
	s := SettingsFor(env, Project, env.Dir)
	write(t, s.Path, "{\n\t\"model\": \"opus\"\n}\n")
	add(t, env, s)
	want := "{\n\t\"model\": \"opus\",\n\t\"hooks\": {\n\t\t\"SessionStart\": [\n\t\t\t{\n\t\t\t\t\"hooks\": [\n"
	if got := read(t, s.Path); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "\t\t\t}\n\t\t]\n\t}\n}\n") || strings.Contains(got, env.Home) {
		t.Error(got)
	}
}

func TestSettingsHooksMatchThePlugin(t *testing.T) {
	want := map[string][]group{}
	for _, e := range known.Default().HookEvents() {
		want[e.Name] = []group{hookGroup(known.Default(), e, `exec "${CLAUDE_PLUGIN_ROOT}/bin/carryover" hook `+string(e.Hook))}
	}
	if got := hooksIn(t, "../../../hooks/hooks.json"); !reflect.DeepEqual(got, want) {
		t.Errorf("hooks.json has\n%v\nand install writes\n%v", got, want)
	}
}

func TestInvalidSettingsAreLeftAlone(t *testing.T) {
	for content, cause := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":     "line 3",
		`{"a": 1,}`:                  "trailing comma",
		"// mine\n{}":                "comment",
		"\xff\xfe{\x00}\x00":         "UTF-8",
		`[]`:                         "not a JSON object",
		`{"hooks": []}`:              `"hooks" is not an object`,
		`{"hooks": {"Stop": "say"}}`: `"hooks.Stop" is not a list`,

		strings.Repeat("[", maxSettingsBytes):   "max depth",
		strings.Repeat(" ", maxSettingsBytes+1): "limit",
	} {
		env := newEnv(t)
		s := SettingsFor(env, User, "")
		write(t, s.Path, content)
		_, err := s.Add(env, true)
		if err == nil || !strings.Contains(err.Error(), s.Path) || !strings.Contains(err.Error(), cause) || read(t, s.Path) != content {
			t.Errorf("%.40q: %v", content, err)
		}
	}
}

func TestALinkStaysALink(t *testing.T) {
	env := newEnv(t)
	s := Settings{Via: User, Path: filepath.Join(env.Home, "settings.json"), Client: known.Default(), Home: env.Home}
	target := filepath.Join(env.Home, "dotfiles", "claude.json")
	if err := os.Symlink(filepath.Join("dotfiles", "claude.json"), s.Path); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Add(env, false); err == nil || !strings.Contains(err.Error(), "leads nowhere") {
		t.Errorf("through a broken link: %v", err)
	}
	write(t, target, "{}")
	before, _ := os.Stat(target)
	add(t, env, s)
	after, _ := os.Stat(target)
	if _, err := os.Readlink(s.Path); err != nil || len(hooksIn(t, target)) != len(s.Client.HookEvents()) || after.Mode() != before.Mode() {
		t.Errorf("link: %v; mode %v; target: %s", err, after.Mode(), read(t, target))
	}
}

func TestAMovedProgramNeedsForce(t *testing.T) {
	env := newEnv(t)
	s := SettingsFor(env, Local, env.Dir)
	add(t, env, s)
	old := env.Exe
	env.Exe = filepath.Join(env.Home, "renamed")
	if err := os.Rename(old, env.Exe); err != nil {
		t.Fatal(err)
	}
	if problems := Find(env, env.Dir).Problems; len(problems) != 1 || !strings.Contains(problems[0], "install --local --force") {
		t.Errorf("problems: %q", problems)
	}
	if _, err := s.Add(env, false); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("without force: %v", err)
	}
	if _, err := s.Add(env, true); err != nil || Find(env, env.Dir).Problems != nil || len(hooksIn(t, s.Path)["Stop"]) != 1 {
		t.Errorf("with force: %v\n%s", err, read(t, s.Path))
	}
}

func TestRemoveKeepsAHookThatSharesOurGroup(t *testing.T) {
	env := newEnv(t)
	s := SettingsFor(env, User, "")
	write(t, s.Path, `{"hooks": {"Stop": [{"hooks": [{"command": "say"} , {"command": "/opt/carryover hook stop --via user"}]}]}}`)
	if _, err := s.Remove(env); err != nil || read(t, s.Path) != `{"hooks": {"Stop": [{"hooks": [{"command": "say"}]}]}}` {
		t.Error(err, read(t, s.Path))
	}
}

func TestFind(t *testing.T) {
	const on, off = `{"enabledPlugins": {"carryover@carryover": true}}`, `{"enabledPlugins": {"carryover@carryover": false}}`
	for _, c := range []struct{ user, local, want, problem string }{
		{"", "", "none", "carryover install"},
		{on, "", "plugin", ""},
		{off, on, "plugin", ""},
		{on, off, "none", "carryover install"},
		{on, `{"disableAllHooks": true}`, "plugin", "disableAllHooks"},
		{on, `{`, "plugin", "settings.local.json cannot be read"},
		{on, `{"hooks": {"Stop": [{"hooks": [{"command": "carryover hook stop --via local"}]}]}}`, "plugin, local settings", "no SessionStart hook"},
	} {
		env := newEnv(t)
		write(t, SettingsFor(env, User, "").Path, c.user)
		write(t, SettingsFor(env, Local, env.Dir).Path, c.local)
		found := Find(env, env.Dir)
		problems := strings.Join(found.Problems, "\n")
		if found.String() != c.want || !strings.Contains(problems, c.problem) || (c.problem == "") != (problems == "") {
			t.Errorf("%+v: %v, %q", c, found, problems)
		}
	}
}

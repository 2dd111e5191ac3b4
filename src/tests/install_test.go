//go:build unix

package tests

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/model/modeltest"
)

// startHook runs the SessionStart command of a settings file as the client would.
func (m *machine) startHook(settings string) answer {
	m.t.Helper()
	var file struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	must(m.t, json.Unmarshal([]byte(fileText(m.t, settings)), &file))
	var stdout, stderr strings.Builder
	cmd := exec.Command("/bin/sh", "-c", file.Hooks["SessionStart"][0].Hooks[0].Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = m.project, m.env, &stdout, &stderr
	cmd.Stdin = strings.NewReader(m.payload(fields{"source": "startup"}))
	must(m.t, cmd.Run())
	return m.checked("session-start", outcome{stdout: stdout.String(), stderr: stderr.String()})
}

func filesUnder(t *testing.T, dir string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestInstallAndUninstall(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	settings, original := filepath.Join(m.home, ".claude/settings.json"), "{\n    \"model\": \"opus\"\n}\n"
	putFile(t, settings, original)
	m.remember("Prices are kept in cents")

	wantText(t, "install", m.run("install"), "Installed the hooks in "+settings, ".bak")
	wantText(t, "a second install", m.run("install"), "already")
	wantText(t, "status", m.run("status"), "user settings")
	wantText(t, "the briefing", m.startHook(settings).context, "Prices are kept in cents")

	wantText(t, "uninstall", m.run("uninstall"), "Removed the hooks from "+settings, "Memory is kept")
	wantText(t, "a second uninstall", m.run("uninstall"), "no carryover hooks")
	if got := fileText(t, settings); got != original || len(m.list()) != 1 {
		t.Errorf("after uninstall: %q, and the memories %v", got, m.list())
	}
}

func TestInstallThroughTheLauncherOutlivesAnUpgrade(t *testing.T) {
	t.Parallel()
	m, p := newMachine(t), newPluginCopy(t)
	m = m.with("CARRYOVER_BIN=" + binary)
	p.env = m.env
	m.remember("Prices are kept in cents")
	if got := p.run("", "install", "--local", "--path", m.project); got.code != 0 {
		t.Fatalf("%+v", got)
	}
	settings := filepath.Join(m.project, ".claude/settings.local.json")
	wantNone(t, "the settings", fileText(t, settings), binary)
	wantText(t, "the briefing", m.startHook(settings).context, "Prices are kept in cents")
}

func TestInitWorksForTeammatesWithAndWithoutCarryover(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.git("init")
	m.remember("Prices are kept in cents")
	wantText(t, "the warning", m.in(filepath.Join(m.project, "cart")).try("", "init").stderr, "until carryover is on PATH")

	settings := filepath.Join(m.project, ".claude/settings.json")
	wantNone(t, "the shared settings", fileText(t, settings), m.root, filepath.Dir(binary))
	wantText(t, "the briefing", m.with("PATH="+filepath.Dir(binary)).startHook(settings).context, "Prices are kept in cents")
	without := newPluginCopy(t).path // the usual tools and no more
	if said := m.with("PATH=" + without).startHook(settings); said != (answer{}) {
		t.Errorf("without carryover: %+v", said)
	}
	wantText(t, "uninstall", m.run("uninstall"), "Removed the hooks from "+settings)
	if _, err := os.Stat(filepath.Dir(settings)); err == nil {
		t.Error("uninstall left the folder that init made")
	}
}

func TestInstallRefuses(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	settings := filepath.Join(m.home, ".claude/settings.json")
	putFile(t, settings, "{\n\"model\": }")
	for _, c := range []struct {
		args  string
		code  int
		cause string
	}{
		{"install --force", 1, settings + " was left as it is: line 2"},
		{"uninstall", 1, settings + " was left as it is: line 2"},
		{"install --path .", 2, "add --local"},
		{"install --local --path nowhere", 1, "nowhere is not a folder"},
		{"init --path ~", 1, "your own settings file"},
	} {
		if got := m.try("", strings.Fields(c.args)...); got.code != c.code || !strings.Contains(got.stderr, c.cause) {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
	if left := filesUnder(t, m.root); len(left) != 1 || fileText(t, settings) != "{\n\"model\": }" {
		t.Errorf("files: %q", left)
	}
}

// This also fails when carryover comes to write a file that Purge does not know.
func TestPurgeDeletesAllOfOursAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"CARRYOVER_HOME=", "CARRYOVER_HOME=~"} {
		server := modeltest.Ollama(t)
		m := newMachine(t, setting, "CARRYOVER_DEBUG=1", "CARRYOVER_EXCLUDE=payroll", "CARRYOVER_SUMMARIZER=ollama", "CARRYOVER_OLLAMA_URL="+server.URL)
		vault := filepath.Join(m.root, "vault")
		putFile(t, filepath.Join(vault, "Note.md"), "A note.")
		m = m.with("CARRYOVER_VAULT=" + vault)
		theirs := []string{"backup/taxes.db", "bin/tool", "hooks/pre-commit", "logs/app.log", "projects/my-storefront/main.go", "vaults/production/Note.md"}
		for _, name := range theirs {
			putFile(t, filepath.Join(m.home, name), "the user's own")
		}
		m.remember("Prices are kept in cents")
		m.remember("--global", "I prefer short commit subjects")
		s := m.session("s1").prompt("Fix the rounding of the cart total").bash("go test ./...", "ok  \tshop\t0.1s").reply("It rounds half up now, as the tax office asks.")
		s.hook("session-start", nil)
		s.stop()
		s.hook("session-end", nil)
		m.settle()
		wantCalls(t, server, 1)

		if got := m.try("n\n", "uninstall", "--purge"); got.code != 1 || len(m.search("cents")) != 1 {
			t.Errorf("after the answer no: %+v", got)
		}
		m.run("uninstall", "--purge", "--yes")
		left := slices.DeleteFunc(filesUnder(t, m.home), func(name string) bool { return strings.HasSuffix(name, "s1.jsonl") })
		if !slices.Equal(left, theirs) || !slices.Contains(filesUnder(t, vault), "Note.md") {
			t.Errorf("with %s, left: %q", setting, left)
		}
	}
}

func TestPurgeStopsAWorkerInMidCall(t *testing.T) {
	m, server := withModel(t)
	server.Script(modeltest.Reply{Delay: time.Hour})
	s := m.queueTalk("s1")
	s.save()
	s.hook("session-end", nil)
	eventually(t, "the call", func() bool { return len(server.Calls()) == 1 })
	m.run("uninstall", "--purge", "--yes")
	m.awaitWorkers()
	wantCalls(t, server, 1)
	if left := slices.DeleteFunc(filesUnder(t, m.home), func(name string) bool { return strings.HasSuffix(name, "s1.jsonl") }); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
}

func TestBashCompletionNeedsNoPackage(t *testing.T) {
	t.Parallel()
	m := newMachine(t).with("PATH=" + filepath.Dir(binary))
	cmd := exec.Command("bash", "-c", m.run("completion", "bash")+`
		COMP_WORDS=(carryover rem) COMP_CWORD=1; __carryover_bash_autocomplete; echo "${COMPREPLY[@]}"`)
	cmd.Dir, cmd.Env = m.project, m.env
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "remember\n" {
		t.Errorf("%v: %s", err, out)
	}
}

//go:build e2e && linux

package tests

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"carryover/src/tests/claudetest"
)

// snapshot has GoReleaser build this machine's archive from the checkout.
func snapshot(t *testing.T, version string) (archive []byte, checksums string) {
	t.Helper()
	if _, err := exec.LookPath("goreleaser"); err != nil {
		t.Skip("goreleaser is not on PATH; `. .ci/tools` installs it")
	}
	work := t.TempDir()
	config, dist := filepath.Join(work, "goreleaser.yaml"), filepath.Join(work, "dist")
	putFile(t, config, fileText(t, "../../.goreleaser.yaml")+"dist: "+dist+"\n")
	build := exec.Command("goreleaser", "release", "--snapshot", "--config", config)
	build.Dir, build.Env = "../..", append(os.Environ(), "VERSION="+version, "ONLY=linux_"+runtime.GOARCH)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return []byte(fileText(t, filepath.Join(dist, archiveName(version)))), fileText(t, filepath.Join(dist, "checksums.txt"))
}

func TestReleaseInstallsAndUpdatesWithMemoryIntact(t *testing.T) {
	p := newPluginCopy(t)
	archive, checksums := snapshot(t, "1.0.0")
	for _, bad := range badDownloads {
		if server := p.release("1.0.0", archive, checksums, bad.answer); bad.answer == nil {
			server.Close()
		}
		if got := p.run("", "--version"); got.code != 1 || !strings.Contains(got.stderr, bad.cause) || p.cached("carryover") != nil {
			t.Fatalf("%s: %+v", bad.name, got)
		}
	}

	p.release("1.0.0", archive, checksums, whole)
	wantText(t, "the version", p.run("", "--version").stdout, "1.0.0")
	binary, err := elf.Open(p.cached("carryover")[0])
	must(t, err)
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the binary is not static")
	}
	if got := p.run("", "remember", "Prices are kept in cents"); got.code != 0 {
		t.Fatalf("%+v", got)
	}

	archive, checksums = snapshot(t, "1.1.0")
	p.release("1.1.0", archive, checksums, whole)
	wantText(t, "the message", p.hook("session-start"), "setting up version 1.1.0")
	wantText(t, "the version", p.run("", "--version").stdout, "1.1.0")
	wantText(t, "the briefing", p.run("", "load-context").stdout, "Prices are kept in cents")
}

// The user has no Go, and the first session starts before there is a binary.
func TestReleaseServesTheFirstSessionOfTheRealClient(t *testing.T) {
	u := newUser(t)
	archive, checksums := snapshot(t, "1.0.0")
	server := (&pluginCopy{t: t, root: u.plugin}).release("1.0.0", archive, checksums, whole)
	u.set("CARRYOVER_BIN=", "PATH=/usr/bin:/bin")
	u.installPlugin()

	first := u.chat("ok", replies{claudetest.Call(saveTool, claudetest.Input{"text": "Invoices are numbered per year"})})
	wantText(t, "the answer to save", lastOf(first), "Remembered")
	wantText(t, "the briefing", injected(u.chat("Hello", nil)[0], "SessionStart"), "Invoices are numbered per year")
	if n := server.downloads.Load(); n != 1 {
		t.Errorf("%d downloads", n)
	}
}

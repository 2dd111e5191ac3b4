//go:build unix

package tests

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestLauncherDownloadsOnceThenOnlyExecs(t *testing.T) {
	p := newPluginCopy(t)
	server := p.releaseEcho("1.2.3", whole)
	p.prints("1.2.3 search two  spaces", "search", "two  spaces")
	for _, manifest := range manifests() {
		wantText(t, manifest, fileText(t, filepath.Join(p.root, manifest)), `"version": "1.2.3"`)
	}

	p.env = append(p.env, "PATH=/nowhere")
	if got := p.run("payload", "hook", "stop"); got != (launched{stdout: "1.2.3 hook stop payload\n"}) || server.downloads.Load() != 1 {
		t.Errorf("with no program on PATH: %+v, after %d downloads", got, server.downloads.Load())
	}
}

func TestLauncherWithOtherTools(t *testing.T) {
	p := newPluginCopy(t)
	p.deny("curl", "sha256sum", "shasum", "setsid")
	p.allow("wget", "shasum")
	p.releaseEcho("1.2.3", whole)
	wantText(t, "the message", p.hook("session-start"), "setting up")
	p.settled("carryover")
	p.prints("1.2.3 status", "status")
}

func TestLauncherHooksNeverWaitAndShareOneDownload(t *testing.T) {
	p := newPluginCopy(t)
	gate := make(chan struct{})
	server := p.releaseEcho("1.2.3", func(w http.ResponseWriter, archive []byte) { <-gate; whole(w, archive) })
	messages := make([]string, 16)
	var hooks sync.WaitGroup
	for i := range messages {
		hooks.Go(func() { messages[i] = p.hook("user-prompt-submit") })
	}
	hooks.Wait() // with the download still held up
	mcp := make(chan launched)
	go func() { mcp <- p.run("request", "mcp") }()
	close(gate)

	if got := <-mcp; got.stdout != "1.2.3 mcp request\n" {
		t.Errorf("the MCP server: %+v", got)
	}
	if told := strings.Count(strings.Join(messages, ""), "setting up"); told != 1 || server.downloads.Load() != 1 {
		t.Errorf("told %d times, %d downloads", told, server.downloads.Load())
	}
}

func TestLauncherServesMCPBeforeAnyHook(t *testing.T) {
	p := newPluginCopy(t)
	p.releaseEcho("1.2.3", whole)
	if got := p.run("request", "mcp"); got != (launched{stdout: "1.2.3 mcp request\n"}) {
		t.Errorf("%+v", got)
	}
}

// badDownloads are the ways in which a download fails. nil is a server that is down.
var badDownloads = []struct {
	name, cause string
	answer      serving
}{
	{"offline", "failed", nil},
	{"not found", "failed", func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusNotFound) }},
	{"wrong checksum", "wrong SHA-256", func(w http.ResponseWriter, archive []byte) {
		whole(w, append(archive[:len(archive):len(archive)], 0)) // still unpacks
	}},
	{"truncated", "failed", func(w http.ResponseWriter, archive []byte) {
		w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
		whole(w, archive[:len(archive)/2])
	}},
}

func TestLauncherRefusesBadDownloads(t *testing.T) {
	for _, bad := range badDownloads {
		t.Run(bad.name, func(t *testing.T) {
			p := newPluginCopy(t)
			if server := p.releaseEcho("1.2.3", bad.answer); bad.answer == nil {
				server.Close()
			}
			p.hook("session-start")
			p.settled("failed")
			wantText(t, "the message", p.hook("user-prompt-submit"), bad.cause, p.launcher)
			if again := p.hook("session-start"); again != "" {
				t.Errorf("told again: %s", again)
			}
			for _, command := range []string{"mcp", "status"} {
				if got := p.run("", command); got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, bad.cause) {
					t.Errorf("%s: %+v", command, got)
				}
			}
			if left := append(p.cached("carryover"), p.cached("work.*")...); left != nil {
				t.Errorf("left behind: %q", left)
			}
		})
	}
}

func TestLauncherBacksOffThenRecovers(t *testing.T) {
	p := newPluginCopy(t)
	p.releaseEcho("1.2.3", whole).Close()
	p.run("", "status")
	server := p.releaseEcho("1.2.3", whole)
	p.hook("session-start")
	if got := p.run("", "mcp"); got.code != 1 || server.downloads.Load() != 0 {
		t.Fatalf("no back-off: %+v", got)
	}
	anHourAgo := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(p.cached("failed")[0], anHourAgo, anHourAgo))
	p.hook("stop")
	p.settled("carryover")
	p.prints("1.2.3 status", "status")
}

func TestLauncherClearsTheLockOfAKilledDownload(t *testing.T) {
	p := newPluginCopy(t)
	p.hook("stop") // makes the cache's folder
	gone := exec.Command("true")
	must(t, gone.Run())
	putFile(t, filepath.Join(p.cached(".")[0], "lock"), fmt.Sprintln(gone.Process.Pid))
	p.releaseEcho("1.0.0", whole)
	p.prints("1.0.0 status", "status")
}

func TestLauncherUsesAMirror(t *testing.T) {
	p := newPluginCopy(t)
	mirror := p.releaseEcho("1.2.3", whole)
	p.releaseEcho("1.2.3", whole).Close()
	p.env = append(p.env, "CARRYOVER_RELEASE_URL="+mirror.URL+"/")
	p.prints("1.2.3 status", "status")
}

func TestLauncherKeepsThePreviousVersionOnly(t *testing.T) {
	p := newPluginCopy(t)
	p.env = append(p.env, "CARRYOVER_HOME=~")
	mine := filepath.Join(p.home, "bin", "tools-unix")
	putFile(t, mine, "the user's own")
	for age, version := range []string{"1.9.0", "1.10.0", "1.11.0"} {
		p.releaseEcho(version, whole)
		p.prints(version+" status", "status")
		binary, _ := filepath.Glob(filepath.Join(p.home, "bin", "carryover-"+version+"-*", "carryover"))
		released := time.Unix(int64(1e9+1e6*age), 0)
		must(t, os.Chtimes(binary[0], released, released))
	}
	left, _ := filepath.Glob(filepath.Join(p.home, "bin", "*"))
	if len(left) != 3 || !strings.Contains(left[0], "1.10.0") || !strings.Contains(left[1], "1.11.0") || left[2] != mine {
		t.Errorf("left: %q", left)
	}
}

func TestLauncherBuildsEachVersionFromSource(t *testing.T) {
	p := newPluginCopy(t)
	p.allowGo()
	p.env = append(p.env, "GOOS=plan9", "GOFLAGS=-mod=vendor")
	putFile(t, filepath.Join(p.root, "go.mod"), "module carryover\ngo 1.22\n")
	putFile(t, filepath.Join(p.root, "src/cmd/carryover/main.go"), "package main\nimport \"os\"\nvar version string\nfunc main() { os.Stdout.WriteString(version + \"\\n\") }\n")
	p.prints("1.0.0", "--version")
	p.releaseEcho("1.1.0", whole).Close()
	p.prints("1.1.0", "--version")
}

func TestLauncherSaysOnceWhatIsMissing(t *testing.T) {
	p := newPluginCopy(t)
	if message := p.hook("stop"); message != "" {
		t.Errorf("told at an event that the user may not see: %s", message)
	}
	wantText(t, "the message", p.hook("session-start"), "no download", "Install Go", "CARRYOVER_BIN")
	if again := p.hook("session-start"); again != "" {
		t.Errorf("told again: %s", again)
	}
	if got := p.run("", "status"); got.code != 1 || !strings.Contains(got.stderr, "Install Go") {
		t.Errorf("%+v", got)
	}
}

func TestLauncherWithAnUnwritableHome(t *testing.T) {
	p := newPluginCopy(t)
	p.releaseEcho("1.2.3", whole)
	putFile(t, filepath.Join(p.home, ".claude"), "a file, which stops even root")
	wantText(t, "the message", p.hook("session-start"), "cannot write to "+p.home, "CARRYOVER_HOME")
	if message := p.hook("user-prompt-submit"); message != "" {
		t.Errorf("told at every prompt: %s", message)
	}
}

func TestLauncherHonoursCarryoverBin(t *testing.T) {
	p := newPluginCopy(t)
	p.releaseEcho("1.2.3", whole)
	p.prints("1.2.3 status", "status")
	own := filepath.Join(p.home, "own")
	putFile(t, own, "#!/bin/sh\necho own \"$@\"\n")
	p.env = append(p.env, "CARRYOVER_BIN="+own)
	p.prints("own status", "status")
	for _, wrong := range []string{p.home, p.launcher, own + "-gone"} {
		p.env = append(p.env, "CARRYOVER_BIN="+wrong)
		p.hook("stop")
		if got := p.run("", "status"); got.code != 1 || !strings.Contains(got.stderr, "CARRYOVER_BIN is "+wrong) {
			t.Errorf("%+v", got)
		}
	}
}

func TestLauncherThroughLinksAndRelativePaths(t *testing.T) {
	p := newPluginCopy(t)
	p.releaseEcho("1.2.3", whole)
	must(t, os.Symlink("../plugin/bin/carryover", filepath.Join(p.path, "carryover")))
	must(t, os.Symlink(filepath.Join(p.path, "carryover"), filepath.Join(p.home, "co")))
	p.launcher, p.env = "co", append(p.env, "CARRYOVER_HOME=data")
	p.prints("1.2.3 status", "status")
	if found, _ := filepath.Glob(filepath.Join(p.home, "data/bin/*/carryover")); len(found) != 1 {
		t.Errorf("in CARRYOVER_HOME: %q", found)
	}
}

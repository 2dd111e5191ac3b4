//go:build unix

package tests

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/goccy/go-json"
)

// awkwardName is a folder name that breaks careless quoting.
const awkwardName = `it's "Zoë" $HOME & co`

// pluginCopy is the launcher in a folder of its own, on a machine whose PATH
// has only what the test allows.
type pluginCopy struct {
	t                *testing.T
	root, home, path string
	launcher         string
	env              []string
}

// newPluginCopy has curl but no Go. CARRYOVER_TEST_SH names another shell to
// stand in for sh, such as the bash 3.2 of macOS.
func newPluginCopy(t *testing.T) *pluginCopy {
	t.Helper()
	base := filepath.Join(t.TempDir(), awkwardName)
	p := &pluginCopy{t: t, root: filepath.Join(base, "plugin"), home: filepath.Join(base, "home"), path: filepath.Join(base, "path")}
	p.launcher = filepath.Join(p.root, "bin", "carryover")
	p.env = []string{"HOME=" + p.home, "PATH=" + p.path}
	for _, name := range append(manifests(), "bin/carryover", "scripts/first-run.sh", "scripts/stamp-release.sh") {
		putFile(t, filepath.Join(p.root, name), fileText(t, filepath.Join("../..", name)))
	}
	putFile(t, filepath.Join(p.root, "bin/release.txt"), "version 1.0.0\n")
	must(t, errors.Join(os.MkdirAll(p.path, 0o700), os.MkdirAll(p.home, 0o700)))
	must(t, os.Symlink(cmp.Or(os.Getenv("CARRYOVER_TEST_SH"), "/bin/sh"), filepath.Join(p.path, "sh")))
	p.allow(strings.Fields("awk cat curl find gzip mkdir mv nohup readlink rm sed sleep tar tr uname")...)
	if runtime.GOOS == "darwin" {
		p.allow("shasum")
	} else {
		p.allow("setsid", "sha256sum")
	}
	t.Cleanup(func() { eventually(t, "the lock is released", func() bool { return len(p.cached("lock")) == 0 }) })
	return p
}

func (p *pluginCopy) allow(programs ...string) {
	p.t.Helper()
	for _, name := range programs {
		path, err := exec.LookPath(name)
		if err != nil {
			p.t.Skipf("this test needs %s", name)
		}
		must(p.t, os.Symlink(path, filepath.Join(p.path, name)))
	}
}

func (p *pluginCopy) deny(programs ...string) {
	for _, name := range programs {
		must(p.t, os.RemoveAll(filepath.Join(p.path, name)))
	}
}

// cached lists the files of that name in every version's cache.
func (p *pluginCopy) cached(name string) []string {
	found, err := filepath.Glob(filepath.Join(p.home, ".claude/plugins/data/carryover-carryover/bin/*", name))
	must(p.t, err)
	return found
}

// settled waits until the background attempt has left a file and is over.
func (p *pluginCopy) settled(file string) {
	p.t.Helper()
	eventually(p.t, "the cache has "+file, func() bool { return len(p.cached(file)) > 0 && len(p.cached("lock")) == 0 })
}

type launched struct {
	stdout, stderr string
	code           int
}

func (p *pluginCopy) run(stdin string, args ...string) launched {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(filepath.Join(p.path, "sh"), append([]string{p.launcher}, args...)...)
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.env, p.home, strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Error(err)
	}
	return launched{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// prints runs a command that must succeed with exactly this output.
func (p *pluginCopy) prints(want string, args ...string) {
	p.t.Helper()
	if got := p.run("", args...); got.code != 0 || got.stdout != want+"\n" {
		p.t.Errorf("%q: %+v, want %q", args, got, want)
	}
}

// hook runs one that has no binary, and returns what it tells the user.
func (p *pluginCopy) hook(event string) string {
	p.t.Helper()
	got := p.run("{}", "hook", event)
	var answer struct{ SystemMessage string }
	if got.code != 0 || got.stderr != "" || got.stdout != "" && json.Unmarshal([]byte(got.stdout), &answer) != nil {
		p.t.Errorf("hook %s: %+v", event, got)
	}
	return answer.SystemMessage
}

// releaseServer serves one archive, in the way that answer chooses.
type releaseServer struct {
	*httptest.Server
	downloads atomic.Int32
}

type serving func(w http.ResponseWriter, archive []byte)

func whole(w http.ResponseWriter, archive []byte) { _, _ = w.Write(archive) }

func archiveName(version string) string {
	return fmt.Sprintf("carryover_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
}

// release pins the plugin to a version, as the release workflow does.
func (p *pluginCopy) release(version string, archive []byte, checksums string, answer serving) *releaseServer {
	p.t.Helper()
	server, routes := &releaseServer{}, http.NewServeMux()
	routes.HandleFunc("GET /"+archiveName(version), func(w http.ResponseWriter, _ *http.Request) {
		server.downloads.Add(1)
		answer(w, archive)
	})
	server.Server = httptest.NewServer(routes)
	p.t.Cleanup(server.Close)
	putFile(p.t, filepath.Join(p.root, "checksums.txt"), checksums)
	stamp := exec.Command("scripts/stamp-release.sh", version, server.URL, "checksums.txt")
	stamp.Dir = p.root
	if out, err := stamp.CombinedOutput(); err != nil {
		p.t.Fatalf("%v: %s", err, out)
	}
	return server
}

// releaseEcho releases a stand-in that prints its version, arguments and input.
func (p *pluginCopy) releaseEcho(version string, answer serving) *releaseServer {
	p.t.Helper()
	script := "#!/bin/sh\nread -r input\necho " + version + ` "$@" $input` + "\n"
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	must(p.t, files.WriteHeader(&tar.Header{Name: "carryover", Mode: 0o755, Size: int64(len(script))}))
	_, err := files.Write([]byte(script))
	must(p.t, errors.Join(err, files.Close(), zipped.Close()))
	return p.release(version, archive.Bytes(), fmt.Sprintf("%x  %s\n", sha256.Sum256(archive.Bytes()), archiveName(version)), answer)
}

// allowGo lets the launcher build, with this machine's caches and no network.
func (p *pluginCopy) allowGo() {
	p.t.Helper()
	p.allow("go")
	p.env = append(p.env, goCaches(p.t)...)
}

func goCaches(t *testing.T) []string {
	t.Helper()
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	must(t, err)
	build, modules, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	return []string{"GOCACHE=" + build, "GOMODCACHE=" + modules, "GOPROXY=off", "GOTOOLCHAIN=local"}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func putFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o700))
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	raw, err := os.ReadFile(path)
	must(t, err)
	return string(raw)
}

// eventually waits for work that a detached process does.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantText(t *testing.T, where, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", where, want, text)
		}
	}
}

// manifests are the files that state the plugin's version.
func manifests() []string {
	return []string{".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", ".codex-plugin/plugin.json", "extensions/gemini/gemini-extension.json"}
}
